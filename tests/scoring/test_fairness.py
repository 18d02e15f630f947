"""No test value reaches a model or learner, and ranks compare like with like."""

import numpy as np
import pandas as pd
import pytest

import massbench
from massbench import Learner, Masses, Model, Split
from massbench.discovery.choosing import members_of
from massbench.discovery.registry import discover



def dz28(keep=None):
    masses = massbench.predict(models="dz28")[["Z", "N", "mass_excess"]]
    return masses.query(keep) if keep else masses


def rows(*arguments, **options):
    return massbench.compare(*arguments, **options).set_index("model")


@pytest.mark.parametrize(
    ("model", "learner"),
    [("bw2", "xgboost"), ("bw2", "xgboost-tuned"), ("dz28", "gp"), ("blend", "none")],
)
def test_changing_the_test_masses_changes_no_prediction(model, learner):
    registry = discover()
    model, learner = registry.models[model], registry.learners[learner]
    (split,) = massbench.time_split("paper").folds
    train, test = (masses.where(masses.z < 35) for masses in (split.train, split.test))
    shift = np.random.default_rng(0).normal(0, 3, len(test))
    changed = Masses(test.z, test.n, test.binding_energy + shift, test.sigma * 2)

    def predictions(test):
        folds, members = [Split(train, test)], members_of(registry, model)
        outcome = run_row(model, learner, members, folds, test, train.updated(test), 1, False)
        return outcome["error"] + test.binding_energy, outcome.get("sigma", 0)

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
