import csv
import io
import json
import re
from dataclasses import replace

import pandas as pd
import pytest

import massbench

CONTRACT = {"benchmark", "model", "learner", "status", "note", "rank", "seen_test", "n_train"}
CONTRACT |= {"n_test", "rms_train", "rms_test", "rms_all", "n_ranked", "rms_ranked"}
CONTRACT |= {"coverage_68", "coverage_95", "by_distance"}
NAMES = ["=SUM(A1)", r"a_b&c\input{x}%", "<script>|*x*", "[red]\x1b[2J\n", "1e5"]


@pytest.fixture(scope="module")
def named():
    model = massbench.table(massbench.predict(models="dz28")[["Z", "N", "mass_excess"]])
    return massbench.compare([replace(model, name=name) for name in NAMES], "none", "rms")


@pytest.fixture(scope="module")
def wide():
    models = [*massbench.table_entries(), "bw2"]
    return massbench.compare(models, ["none", "xgboost:n_estimators=2"], seeds=2, jobs=1)


def test_names_stay_text_in_a_spreadsheet(named):
    rows = csv.DictReader(io.StringIO(massbench.format_leaderboard(named, "csv")))
    assert [row["model"] for row in rows][:2] == ["'=SUM(A1)", NAMES[1]]


def test_names_stay_text_in_latex(named):
    text = massbench.format_leaderboard(named, "latex")
    assert r"a\_b\&c\textbackslash{}input\{x\}\%" in text
    table = [line for line in text.splitlines() if line.endswith(r"\\")]
    assert len({len(re.findall(r"(?<!\\)&", line)) for line in table}) == 1


def test_names_stay_text_in_markdown(named):
    text = massbench.format_leaderboard(named, "markdown")
    assert r"\<script\>\|\*x\*" in text
    assert not re.search(r"(?<!\\)<", text)


def test_names_stay_text_on_a_terminal(named):
    text = massbench.format_leaderboard(named)
    assert "\x1b" not in text
    assert r"[red]\x1b[2J\n" in text
    assert re.search(r"1\?  1e5 ", text)


@pytest.mark.parametrize("width", [100, 60])
def test_the_table_fits_and_names_every_model(wide, width):
    text = massbench.format_leaderboard(wide, width=width)
    assert max(map(len, text.splitlines())) <= width
    assert all(name in text for name in wide.model)
    assert " ".join(text.split()).count("massbench fetch") == text.count("hfb31") == 1


def test_the_figure_beside_a_rank_is_the_one_it_was_ranked_by(wide):
    text = massbench.format_leaderboard(wide)
    for row in wide.dropna(subset="rank").itertuples():
        assert re.search(rf"{row.rms_ranked:.3f} +\(=?{row.rank}\)", text)


def test_json_keeps_the_contract(cli):
    document = cli("compare --model bw2 --model hfb26 --learner none --format json").json
    assert document["format"] == 1
    assert {"versions", "split", "truth", "seeds", "checksums"} <= document["run"].keys()
    assert (
        document["run"]["checksums"]["hfb26"] == massbench.table_entries()["hfb26"].bundled.sha256
    )
    assert all(row.keys() >= CONTRACT for row in document["rows"])
    assert document["rows"][-1]["by_distance"][0].keys() == {"distance", "n", "rms", "coverage_95"}


def recognise(text):
    """Which format the text is in, by what only that one has."""
    if text.startswith("{"):
        return "json" if json.loads(text)["rows"] else None
    if r"\begin{tabular}" in text:
        return "latex"
    if re.search(r"^\|[-:|]+\|$", text, re.MULTILINE):
        return "markdown"
    if re.search(r"^-{10,}$", text, re.MULTILINE):
        return "table"
    (width,) = {len(row) for row in csv.reader(io.StringIO(text))}
    return "csv" if width > 2 else None


@pytest.mark.parametrize("format", ["table", "markdown", "latex", "csv", "json"])
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("compare --model bw2 --learner none", "1.80"),
        ("predict 132Sn --model ame2020", "12.55"),
        ("predict --chain Sn --model ame2020", "-76.54"),
        ("driplines O --model ame2020", "24O"),
        ("list", "only when named"),
    ],
)
def test_every_format(cli, command, expected, format):
    result = cli(f"{command} --format {format}")
    assert result.status == 0
    assert expected in result.out
    assert recognise(result.out) == format


def test_csv_keeps_its_first_columns_in_order(wide):
    header = massbench.format_leaderboard(wide, "csv").splitlines()[0]
    assert header.startswith("benchmark,model,learner,status,note,rank,seen_test,n_train,n_test,")


def test_latex_has_real_headers(wide):
    text = massbench.format_leaderboard(wide, "latex")
    assert r"$S_{2n}$ &" in re.sub(" +", " ", text)


def test_a_notebook_shows_the_rank_and_the_rms(wide):
    with pd.option_context("display.max_columns", 20):
        html = wide._repr_html_()
    assert {"rank", "rms_scored"} <= set(re.findall(r"<th>(\w+)</th>", html))


def test_a_long_board_reads_at_a_glance():
    dz28 = massbench.catalogue_model(massbench.table_entries()["dz28"])
    models = [replace(dz28, name=f"model-{i}", edition=2003) for i in range(32)]
    learners = [
        massbench.Learner(f"learner-{i}", lambda data, context, i=i: lambda z, n: 0.1 * i + 0 * z)
        for i in range(5)
    ]
    board = massbench.compare(models, learners, "rms", jobs=1)
    lines = massbench.format_leaderboard(board).splitlines()
    assert max(map(len, lines)) <= 100
    assert sum(line.startswith("model-") for line in lines) == 32
    assert len(lines) < 60


@pytest.mark.parametrize(
    ("sigma", "text"),
    [(2e-5, "28.31400(2)"), (0.002, "28.314(2)"), (0.055, "28.314(55)"), (2.7, "28.3(27)")],
)
def test_errors_stand_in_the_last_digits(sigma, text):
    row = massbench.predict("132Sn", "dz28").assign(mass_excess=28.314, sigma=sigma)
    assert f" {text} " in massbench.format_predictions(row)


def test_a_row_that_predicts_no_test_nucleus_is_not_dropped_in_silence():
    blank = massbench.Learner("blank", lambda data, context: lambda z, n: z * float("nan"))
    board = massbench.compare("dz28", ["none", blank], "rms", jobs=1)
    assert "dz28 + blank: skipped, covers no test nucleus." in massbench.format_leaderboard(board)


def test_a_lead_too_small_to_print_is_called_level():
    zero = massbench.Learner("zero", lambda data, context: lambda z, n: 0.0 * z)
    board = massbench.compare("dz28", ["none", zero], "rms", jobs=1)
    assert "71 test nuclei, level with dz28" in massbench.format_leaderboard(board)
