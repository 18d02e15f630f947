"""No test value reaches a model or learner, and ranks compare like with like."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import massbench
from massbench import Learner, Masses, Model, Split, Trial
from massbench.discovery.choosing import members_of
from massbench.discovery.registry import discover
from massbench.scoring.evaluation import Method, evaluate
from massbench.scoring.exposure import editions_at_hand, seen_share
from massbench.scoring.workload import Workload


def dz28(keep=None):
    masses = massbench.predict(models="dz28")[["Z", "N", "mass_excess"]]
    return masses.query(keep) if keep else masses


def rows(*arguments, **options):
    return massbench.compare(*arguments, **options).set_index("model")


@pytest.mark.parametrize(
    ("model", "learner"),
    [
        ("bw2", "xgboost"),
        ("dz28", "gp"),
        pytest.param("bw2", "xgboost-tuned", marks=pytest.mark.slow),
        pytest.param("blend", "none", marks=pytest.mark.slow),
    ],
)
def test_changing_the_test_masses_changes_no_prediction(model, learner):
    registry = discover()
    model, learner = registry.models[model], registry.learners[learner]
    (split,) = massbench.time_split("paper").folds
    train, test = (masses.where(masses.z < 35) for masses in (split.train, split.test))
    shift = np.random.default_rng(0).normal(0, 3, len(test))
    changed = Masses(test.z, test.n, test.binding_energy + shift, test.sigma * 2)

    def predictions(test):
        trial = Trial("", (Split(train, test),), known=train.updated(test))
        method = Method(model, learner, tuple(members_of(registry, model)))
        found = evaluate(method, Workload.of(trial), 1)
        return found["error"] + test.binding_energy, np.nan_to_num(found["sigma"])

    for before, after in zip(predictions(test), predictions(changed), strict=True):
        np.testing.assert_allclose(before, after, atol=1e-11, rtol=0, equal_nan=False)


@pytest.mark.parametrize("benchmark", ["rms", "distance"])
def test_fit_is_handed_the_training_nuclei_alone(benchmark):
    handed = []

    def memorise(train, context):
        handed.append(train)
        return train.at

    row = massbench.compare(Model("memory", memorise), "none", benchmark, jobs=1).iloc[0]
    assert [len(train) for train in handed] == [{"rms": 2386, "distance": 2457}[benchmark]]
    assert (row.status, row.note) == ("skipped", "covers no test nucleus")


def test_a_row_that_misses_nuclei_has_no_rank():
    board = rows(["dz28", "ktuy"], "none", "rms")
    assert pd.isna(board["rank"]["ktuy"])
    assert "covers 61 of 71" in board.note["ktuy"]
    assert "bundled part" in board.note["ktuy"]


def test_common_ranks_on_shared_nuclei():
    board = rows(["dz28", "ktuy"], "none", "rms", common=True)
    assert board.n_ranked.tolist() == [61, 61]
    cut = rows("cut", "none", "rms", tables={"cut": dz28("Z <= 100")})
    assert board.rms_ranked["dz28"] == pytest.approx(cut.rms_test["cut"])
    assert board.n_test["dz28"] == 71


def test_a_model_that_has_seen_the_test_nuclei_has_no_rank():
    board = rows(["dz28", "hfb26", "bskg1"], "none", "rms", split="2012:2016")
    assert board.seen_test.to_dict() == {"dz28": False, "hfb26": False, "bskg1": True}
    assert board["rank"].isna().to_dict() == {"dz28": False, "hfb26": False, "bskg1": True}


def test_stated_and_unstated_editions():
    tables = [massbench.table(dz28(), str(year), edition=year) for year in (None, 2016, 2020, 2026)]
    board = rows(tables, "none", "rms")
    assert "edition unknown" in board.note["None"]
    assert pd.isna(board.seen_test["None"])
    assert board["rank"].notna().to_dict() == {"None": 1, "2016": 1, "2020": 0, "2026": 0}


def test_distance_ranks_wide_rows_on_what_they_share():
    tables = {"wide": dz28("Z <= 95"), "narrow": dz28("Z <= 60")}
    board = rows(["bw2", "frdm95"], "none", "distance", tables=tables)
    assert board["rank"].notna().to_dict() == {"wide": 1, "bw2": 1, "frdm95": 0, "narrow": 0}
    assert board.n_ranked["bw2"] == board.n_test["wide"] < board.n_test["bw2"]
    assert "truth's family" in board.note["frdm95"]


@pytest.mark.parametrize(
    ("benchmark", "options", "allowed"),
    [
        ("rms", {"split": "2003:2012"}, {"dz28", "frdm95", "ws-rbf"}),
        ("distance", {"truth": "hfb26"}, {"dz28", "frdm95", "ws-rbf", "bskg1"}),
        ("cv", {"folds": 2}, {"dz28", "frdm95", "hfb26", "bskg1"}),
    ],
)
def test_the_context_holds_only_the_models_that_the_split_allows(benchmark, options, allowed):
    handed = set()

    def fit(train, context, members="dz28+frdm95+hfb26+bskg1+ws-rbf"):
        handed.update(context.models)
        return context.models["dz28"].fit(train, context)

    model = Model("mine", fit, combines=True, refits=True)
    row = massbench.compare(model, "none", benchmark, jobs=1, **options).iloc[0]
    assert handed == allowed
    assert row.seen_test == (benchmark == "cv")


def test_scores_and_not_predictions_are_averaged_over_seeds():
    def swing(data, context):
        return lambda z, n: np.full(len(z), 100.0 * (-1) ** context.seed)

    learner = Learner("swing", swing, random=True)
    row = massbench.compare("dz28", learner, "rms", seeds=2, jobs=1).iloc[0]
    assert row.rms_test == pytest.approx(100, abs=0.01)


def test_differences_are_scored_on_pairs_with_a_test_nucleus():
    row = massbench.compare("dz28", "none", "rms").iloc[0]
    test = massbench.time_split("paper").test
    chart = massbench.predict(models="dz28")
    z, n = chart.Z.to_numpy(), chart.N.to_numpy()
    for name, dz, dn in [("sn", 0, 1), ("s2n", 0, 2), ("qalpha", 2, 2)]:
        pairs = chart[test.holds(z, n) | test.holds(z - dz, n - dn)]
        errors = (pairs[name] - pairs[f"measured_{name}"]).dropna()
        assert row[f"n_{name}"] == len(errors)
        assert row[f"rms_{name}"] == pytest.approx(np.sqrt((errors**2).mean()))


def test_coverage_adds_the_experimental_error_and_a_learner_replaces_it():
    test = massbench.time_split("paper").test
    truth = massbench.load_dataset().masses

    class Off:
        def predict(self, z, n):
            return truth.at(z, n) + 0.2

        def sigma(self, z, n):
            return np.full(len(z), 0.05)

    model = Model("off", lambda train, context: Off())
    board = massbench.compare(model, ["none", "xgboost"], "rms", seeds=1, jobs=1).set_index(
        "learner"
    )
    total = np.hypot(0.05, test.sigma)
    assert board.coverage_68["none"] == np.mean(total >= 0.2)
    assert board.coverage_95["none"] == np.mean(1.959964 * total >= 0.2)
    assert board.chi2["none"] == pytest.approx(np.mean(0.04 / total**2))
    assert board.mean_error["none"] == pytest.approx(0.2)
    assert pd.isna(board.coverage_95["xgboost"])


def shifted(name, shift, keep=lambda z, n: z > 0, **about):
    def fit(train, context):
        return lambda z, n: np.where(keep(z, n), DZ28.at(z, n) + shift, np.nan)

    return Model(name, fit, **about)


DZ28 = massbench.tabulate_model(discover().models["dz28"], massbench.load_dataset().masses)
FIELD = [
    shifted("plain", 0, edition=1993),
    shifted("twin", 0, edition=2003),
    shifted("unknown", -0.06),
    shifted("worse", 0.5, edition=2012),
    shifted("later", 0.1, edition=2020),
    shifted("short", 0, lambda z, n: z < 90, edition=1993),
]


@settings(max_examples=10, deadline=None, derandomize=True, database=None)
@given(st.permutations(FIELD), st.booleans())
def test_ranks_do_not_depend_on_the_order_of_rows(models, common):
    boards = (rows(field, "none", "rms", common=common, jobs=1) for field in (FIELD, models))
    pd.testing.assert_frame_equal(*(board.sort_index() for board in boards))


def test_a_row_of_unknown_edition_is_ranked_but_never_leads():
    board = massbench.compare([FIELD[2], FIELD[0], FIELD[3]], "none", "rms", jobs=1)
    assert board.model.tolist() == ["unknown", "plain", "worse"]
    assert board["rank"].tolist() == [1, 2, 3]
    assert board.p_value.isna().tolist() == [False, True, False]
    text = " ".join(massbench.format_leaderboard(board).split())
    assert "Best: plain, 0.633" in text
    assert "unknown scores 0.630, but cannot lead" in text


def test_rows_of_unknown_edition_alone_have_no_leader():
    board = massbench.compare([FIELD[2], shifted("other", 1)], "none", "rms", jobs=1)
    assert board.tied_with_leader.isna().all()
    assert "Best" not in massbench.format_leaderboard(board)


def test_a_stated_edition_counts_for_a_formula_with_free_parameters():
    def offset(z, n, shift=0.0):
        return DZ28.at(z, n) + shift

    models = [massbench.formula(str(year), offset, edition=year) for year in (None, 2016, 2020)]
    board = rows(models, "none", "rms", jobs=1)
    assert board.seen_test.to_dict() == {"None": False, "2016": False, "2020": True}
    assert pd.isna(board["rank"]["2020"])


@pytest.mark.parametrize(
    ("split", "seen"),
    [
        ("1983:1993", {1989, 1993, 1995, 2003}),
        ("1983:2020", {1993, 1995, 2003}),
        ("1993:1995", {1995, 2003}),
        ("1995:2020", {2003}),
    ],
)
def test_who_has_seen_the_nuclei_of_the_early_editions(split, seen):
    years = (1977, 1983, 1989, 1993, 1995, 2003)
    models = [shifted(str(year), 0, edition=year) for year in years]
    board = rows(models, "none", "rms", split=split, jobs=1)
    assert board.seen_test.to_dict() == {str(year): year in seen for year in years}


def test_a_small_share_of_seen_nuclei_is_stated():
    row = rows("frdm95", "none", "rms", split="1983:2020").iloc[0]
    assert (row["rank"], row.note) == (1, "fitted to about 15% of the test nuclei")


def test_a_withdrawn_value_was_not_seen():
    assert massbench.load_dataset(2012).masses.measured().holds([40], [40]).all()
    new = pd.DataFrame({"nuclide": ["80Zr"], "ME (keV)": [-55000], "err (keV)": [80]})
    board = rows(["hfb26", "ws3-rbf"], "none", "rms", split=(2020, new))
    assert not board.seen_test.any()
    assert board["rank"].notna().all()


def test_a_value_is_seen_while_it_is_the_one_tested_against():
    old, new = (massbench.load_dataset(year).masses.measured() for year in (2016, 2020))
    withdrawn = old.where(~new.holds(old.z, old.n))
    assert seen_share(2016, withdrawn, editions_at_hand()) == 1


def test_a_combination_is_refitted_for_each_seed_of_a_random_member(tmp_path):
    plugin = tmp_path / "noisy.py"
    plugin.write_text("""
import massbench

def noisy(train, context):
    dz28 = massbench.catalogue_model(massbench.table_entries()["dz28"])
    masses = massbench.tabulate_model(dz28, train)
    return lambda z, n: masses.at(z, n) + context.seed

def wrap(train, context, members="noisy"):
    return context.models["noisy"].fit(train, context)

@massbench.hookimpl
def massbench_models():
    return [massbench.Model("noisy", noisy, random=True, refits=True),
            massbench.Model("wrap", wrap, combines=True, refits=True)]
""")
    board = rows(["noisy", "wrap", "mean:members=noisy"], "none", "rms", plugins=plugin, jobs=1)
    assert board.rms_spread["wrap"] == board.rms_spread["noisy"] > 1
    assert board.rms_test["wrap"] == board.rms_test["noisy"]
    scores = board[["rms_test", "rms_spread"]]
    assert scores.loc["mean:members=noisy"].tolist() == pytest.approx(scores.loc["noisy"].tolist())


@pytest.mark.parametrize(
    ("benchmark", "guided"),
    [
        ("rms", True),
        ("rms:split=2016:2020", True),
        ("rms:split=2012:2016", False),
        ("cv", True),
        ("distance:truth=hfb26", True),
        ("distance", False),
    ],
)
def test_the_board_says_where_a_test_guided_a_design(benchmark, guided):
    guides = ("paper", "cv", "truth hfb26")
    tuned = Learner("tuned", lambda data, context: lambda z, n: 0.0 * z, guided_by=guides)
    text = massbench.format_leaderboard(massbench.compare("bw2", tuned, benchmark, jobs=1))
    assert ("tuned: this test guided its design" in text) == guided


def test_a_failure_is_put_down_to_the_learners_that_it_hits():
    def fail(data, context):
        raise ValueError("no")

    learners = ["none", Learner("a", fail), Learner("b", fail), Learner("c", lambda *_: None)]
    both, alone = massbench.compare("dz28", learners, "rms", jobs=1).attrs["run"]["problems"]
    assert both.startswith("dz28 with a, b: ValueError: no")
    assert alone.startswith("dz28 with c: fit returned")


def test_an_edition_cannot_be_ranked():
    with pytest.raises(massbench.InputError, match="ame2020 is an edition"):
        massbench.compare("ame2020", "none", "rms")
