from pathlib import Path

import massbench

PLUGIN = """
import massbench

@massbench.hookimpl
def massbench_metrics():
    return [massbench.Metric("worst", lambda errors: 0.0, help="the largest error")]

@massbench.hookimpl
def massbench_benchmarks():
    return [massbench.Benchmark("tin", lambda settings, z=50: None, "one chain")]
"""


def test_every_kind_is_listed_with_its_provider_and_parameters(cli):
    Path("mine.py").write_text(PLUGIN)
    rows = {
        (r["kind"], r["name"]): r for r in cli("list --plugin mine.py --format json").json["rows"]
    }
    assert rows["benchmark", "tin"]["parameters"] == "z=50"
    assert rows["metric", "worst"]["provider"] == "mine.py"
    assert rows["model", "nl3s"]["title"] == "NL3*"
    assert {("observable", "d2n"), ("metric", "chi2"), ("exporter", "talys")} < set(rows)
    assert "worst mine.py the largest error" in " ".join(cli("list --plugin mine.py").out.split())


def test_the_text_fits_with_every_table_at_hand(downloads):
    text = massbench.format_listing(massbench.listing(), width=100)
    assert max(map(len, text.splitlines())) <= 100
    assert "sigma=2.38" in text


def test_a_stored_list_with_fewer_columns_is_formatted():
    items = massbench.listing().drop(columns=["description", "parameters"])
    assert "dz28" in massbench.format_listing(items)
