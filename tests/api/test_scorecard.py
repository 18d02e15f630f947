"""A scorecard's verdicts follow from the leaderboard's figures, and claim no more than is fair."""

import csv
import io
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import massbench
from massbench.api import scorecard_choices
from massbench.output.scorecard.latex import portable

OLD = "rms:split=1995:2020"
MEASURED = massbench.load_dataset().masses.measured()
DZ28 = massbench.tabulate_model(
    massbench.catalogue_model(massbench.table_entries()["dz28"]), MEASURED
)

PLUGIN = """
import massbench

def pose(settings):
    data = massbench.load_dataset()
    masses = data.masses.measured()
    split = massbench.hold_out(data, masses.where(masses.z == 50))
    curve = {0.5: (massbench.Split(masses.where(masses.z > 50), split.test),)}
    return massbench.Trial("tin & no more", (split,), in_sample=True, curve=curve, by_distance=True)

@massbench.hookimpl
def massbench_benchmarks():
    return [massbench.Benchmark("tin", pose, default=False)]

@massbench.hookimpl
def massbench_metrics():
    return [massbench.Metric("worst", lambda e: abs(e.error).max(), help="the largest error")]

@massbench.hookimpl
def massbench_models():
    return [massbench.formula("drop", lambda z, a, volume=8.0, c=0.1: volume * a - c * z * z / a)]
"""


@pytest.fixture(autouse=True)
def cheap_rivals(monkeypatch):
    """The author's guide runs the real ones."""
    monkeypatch.setattr(scorecard_choices, "METHODS", ("rbf",))
    monkeypatch.setattr(scorecard_choices, "BLEND", "mean")


def score(model, learner="none", benchmarks=OLD, **options):
    return massbench.scorecard(model, learner, benchmarks=benchmarks, jobs=1, **options)


def by_role(card):
    return card.comparisons.set_index("role")


def words(card):
    return " ".join(massbench.format_scorecard(card).split())


def frame_of(masses):
    return pd.DataFrame({"Z": masses.z, "N": masses.n, "binding_energy": masses.binding_energy})


def table(masses, name="mine", **options):
    return massbench.table(frame_of(masses), name, **options)


def improved(share=0.3, **options):
    """DZ28 with a share of its errors taken away, too small to be taken for a leak."""
    errors = np.nan_to_num(DZ28.binding_energy - MEASURED.at(DZ28.z, DZ28.n))
    return table(massbench.Masses(DZ28.z, DZ28.n, DZ28.binding_energy - share * errors), **options)


def test_the_rivals_are_the_best_of_the_leaderboard_and_the_figures_are_its():
    rows = by_role(score("bw2", "rbf"))
    board = massbench.compare(["bw2", "dz28", "frdm95", "mean"], ["none", "rbf"], OLD, jobs=1)
    methods = board[(board.learner == "rbf") & board.model.isin(["dz28", "frdm95"])]
    assert rows.rival.to_dict() == {
        "table": "dz28",
        "method": f"{methods.model.iloc[0]} + rbf",
        "blend": "mean",
        "uncorrected": "bw2",
    }
    assert rows.rival_rms["table"] == pytest.approx(0.578, abs=5e-4)
    assert rows.outcome["uncorrected"] == "wins"
    for row in rows.itertuples():
        test = massbench.paired_test(board, "bw2 + rbf", row.rival).iloc[0]
        assert (row.n, row.rms, row.rival_rms, row.p_value) == pytest.approx(tuple(test[1:]))
        expected = "ties" if row.p_value >= 0.05 else "wins" if row.rms < row.rival_rms else "loses"
        assert row.outcome == expected


def test_a_model_is_never_its_own_rival():
    rows = by_role(score("dz28"))
    assert (rows.rival["table"], rows.outcome["table"], rows.place["table"]) == (
        "frdm95",
        "wins",
        1,
    )
    assert "blend" not in by_role(score("mean")).index


def test_rounding_wins_nothing():
    row = by_role(score(improved(1e-4, edition=1993))).loc["table"]
    assert (row.p_value < 0.001, row.outcome) == (True, "ties")


def test_a_win_needs_a_known_edition():
    assert by_role(score(improved(edition=1993))).outcome["table"] == "wins"
    card = score(improved())
    assert by_role(card).outcome["table"] == "unproven"
    assert "wins" not in words(card)
    assert "edition=2016" in words(card)


@pytest.mark.parametrize(
    ("model", "benchmark", "why"),
    [
        ("hfb26", OLD, "it has seen the test nuclei (edition 2012)"),
        ("ws-rbf", "rim", "its local correction has learned these nuclei"),
        ("frdm95", "distance", "it is of the same family as frdm95"),
        (table(DZ28.where(DZ28.z < 20), edition=1993), "alpha", "covers no test nucleus"),
        (massbench.Model("cheat", lambda *_: MEASURED.at, refits=True), OLD, "only a leak"),
    ],
)
def test_a_bar_is_given_with_its_reason_and_no_score(model, benchmark, why, tmp_path):
    card = score(model, benchmarks=benchmark, out=tmp_path)
    (row,) = card.comparisons.itertuples()
    assert (row.outcome, pd.isna(row.rms)) == ("barred", True)
    assert why in words(card)
    assert why in (tmp_path / "methods.tex").read_text()
    assert not card.board.attrs["run"]["problems"]


def test_a_partial_table_meets_its_rivals_on_its_own_nuclei():
    card = score(table(DZ28.where(DZ28.z % 2 == 0), edition=1993))
    test = massbench.time_split("1995:2020").test
    even = test.where(test.z % 2 == 0)
    rms = np.sqrt(np.mean((DZ28.at(even.z, even.n) - even.binding_energy) ** 2))
    row = by_role(card).loc["table"]
    assert (row.n, row.rms, row.rival_rms) == pytest.approx((len(even), rms, rms))
    assert f"covers only {len(even)} of the 695" in words(card)


def test_a_tie_that_no_errors_could_break_is_called_so():
    card = score(table(DZ28.where(DZ28.z == 50), edition=1993), benchmarks="rim")
    assert set(card.comparisons.outcome) == {"ties"}
    assert "too few elements" in words(card)


def test_a_test_that_guided_a_design_is_marked():
    zero = massbench.Learner("zero", lambda data, context: lambda z, n: 0.0 * z)
    card = score("dz28", replace(zero, guided_by=("1995:2020",)), [OLD, "alpha"])
    assert card.comparisons.groupby("benchmark").guided.all().to_dict() == {OLD: 1, "alpha": 0}
    assert "AME1995 to 2020†" in words(card)
    assert "guided the design of DZ28 + zero" in words(card)


def test_the_model_is_fitted_once_and_the_rivals_come_from_the_cache(monkeypatch):
    score("dz28")
    fitted, evaluate = [], massbench.scoring.evaluation.evaluate
    monkeypatch.setattr(
        "massbench.scoring.evaluation.evaluate",
        lambda method, *rest: fitted.append(method.model.name) or evaluate(method, *rest),
    )
    score(massbench.Model("own", lambda *_: DZ28.at, edition=1993))
    assert fitted == ["own"]


def test_a_plugin_s_file_brings_its_model_benchmark_and_metric(cli, monkeypatch):
    monkeypatch.setattr(scorecard_choices, "TESTS", {"rms:split=2020:2026": ("Next", "")})
    Path("mine.py").write_text(PLUGIN)
    result = cli("scorecard mine.py --jobs 1")
    text = " ".join(result.out.split())
    assert result.status == 0
    assert "best published table, it loses on tin*" in text
    assert "Not run on Next: AME2026: not downloaded" in text
    assert "worst: the largest error" in text


def test_every_format_has_the_same_figures(cli):
    frame_of(DZ28).to_csv("mine.csv", index=False)
    command = f"scorecard mine.csv:edition=1993 --benchmark {OLD} --jobs 1 --format"
    for format in ("table", "markdown", "latex"):
        assert "0.578" in cli(command, format).out
    lines = list(csv.DictReader(io.StringIO(cli(command, "csv").out)))
    result = cli(command, "json")
    rms = [float(line["rival_rms"]) for line in lines]
    assert rms == pytest.approx([row["rival_rms"] for row in result.json["comparisons"]])
    Path("card.json").write_text(result.out)
    assert "mine" in massbench.format_leaderboard(massbench.load_result("card.json"))


@pytest.mark.parametrize("model", ["mine", "mine.csv"])
def test_a_table_keeps_the_edition_that_its_option_states(cli, model):
    frame_of(DZ28).to_csv("mine.csv", index=False)
    result = cli(f"scorecard {model} --table mine.csv:edition=2020 --benchmark rms")
    assert result.out.startswith("Scorecard of mine (edition 2020).\n\nBarred from")


def test_a_failure_is_reported_and_scores_nothing(cli):
    Path("mine.py").write_text(PLUGIN.replace("volume * a - c * z * z / a", "1 / 0"))
    result = cli("scorecard drop --plugin mine.py --benchmark rms --jobs 1")
    assert result.status == 1
    assert "Failed on AME2016 to 2020: " in result.out
    assert "ZeroDivisionError" in result.out


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("dz82", 2, "the nearest is 'dz28'"),
        ("''", 2, "one model"),
        ("krr", 2, "massbench scorecard dz28 --learner krr"),
        ("absent.csv", 2, "absent.csv"),
        ("blend --learner rbf", 2, "takes no further learner"),
        ("lzu", 1, "massbench fetch"),
        ("learner.py", 2, "--plugin learner.py --learner own"),
        ("dz28 --out taken", 2, "--force"),
        ("dz28 --seeds 0", 2, "seeds"),
    ],
)
def test_bad_input_is_refused_before_any_work(cli, arguments, status, message):
    hook = "@massbench.hookimpl\ndef massbench_learners():\n return [massbench.Learner('own', max)]"
    Path("learner.py").write_text(f"import massbench\n{hook}")
    Path("taken").mkdir()
    Path("taken/methods.tex").write_text("mine")
    result = cli(f"scorecard {arguments}")
    assert (result.status, result.out) == (status, "")
    assert message in result.err
    assert "computing" not in result.err


def test_latex_is_ascii():
    assert portable("Möβ 模") == r"M{\"o}{\ensuremath{\beta}} {[U+6A21]}"


@pytest.mark.slow
def test_the_paper_cites_what_it_names_and_a_name_stays_text(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    name, out = r"[a]_$x^2$ & 5% {\bad} #~ βé", tmp_path / "out"
    model = improved(name=name, edition=1993, reference="Our table, 100% & more")
    score(model, "rbf", [OLD, "tin", "regularity"], plugins=tmp_path / "mine.py", out=out)

    figures = {path.stem for path in out.glob("*.pdf")}
    assert figures == {"scores", "distance", "learning_curve", "errors"}
    cited = re.findall(r"\\cite\{(.*?)\}", (out / "methods.tex").read_text())
    keys = set(re.findall(r"@\w+\{(.*),", (out / "references.bib").read_text()))
    assert {"massbench", "ame1995", "dz28", "rbf"} <= set(",".join(cited).split(",")) <= keys
    for path in out.glob("*.tex"):
        assert r"\bad" not in path.read_text("ascii")
    assert "FRDM95 + RBF" in (out / "scorecard.tex").read_text()
    if shutil.which("pdflatex") and shutil.which("bibtex"):
        latex = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper"]
        for command in (latex, ["bibtex", "paper"], latex, latex):
            subprocess.run(command, cwd=out, check=True, capture_output=True)
        assert not re.search("undefined|Overfull", (out / "paper.log").read_text("latin-1"))
