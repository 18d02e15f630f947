"""What a third party adds in one file: metrics, benchmarks with options, and new kinds of trial."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import massbench
from massbench import Benchmark, Learner, Masses, Metric, Split, Trial
from massbench.physics.observables import OBSERVABLES

DATA = massbench.load_dataset()
MEASURED = DATA.masses.measured()
DZ28 = massbench.tabulate_model(
    massbench.catalogue_model(massbench.table_entries()["dz28"]), MEASURED
)

PLUGIN = """
import numpy as np
import massbench

def pose(settings, z=50):
    data = massbench.load_dataset(settings.data)
    masses = data.masses.measured()
    split = massbench.hold_out(data, masses.where(masses.z == z))
    return massbench.Trial(f"Z = {z} held out", (split,), in_sample=True)

@massbench.hookimpl
def massbench_benchmarks():
    return [massbench.Benchmark("chain", pose, default=False, limits={"z": (8, 110)})]

@massbench.hookimpl
def massbench_metrics():
    return [massbench.Metric("mae", lambda e: np.abs(e.error).mean(), header="MAE", digits=4,
                             latex=r"$\\langle|e|\\rangle$", help="mean absolute error")]
"""


def error_of_dz28(masses):
    return DZ28.at(masses.z, masses.n) - masses.binding_energy


def rms(errors):
    return np.sqrt(np.mean(errors**2))


def run(trial, model="dz28", learner="none", **options):
    return massbench.compare(model, learner, Benchmark("own", lambda _: trial), jobs=1, **options)


def held_out(keep):
    return massbench.hold_out(DATA, MEASURED.where(keep))


TIN = Trial("tin", (held_out(MEASURED.z == 50),), in_sample=True)


class Uncertain:
    """A residual of zero, with errors of 0.3 MeV that neighbours share by half."""

    def predict(self, z, n):
        return 0.0 * z

    def sigma(self, z, n):
        return np.full(len(z), 0.3)

    def covariance(self, z1, n1, z2, n2):
        return 0.09 * np.where((z1 == z2) & (n1 == n2), 1, 0.5)


UNCERTAIN = Learner("uncertain", lambda data, context: Uncertain())


def test_a_metric_and_a_benchmark_with_an_option_in_one_file(cli):
    Path("mine.py").write_text(PLUGIN)
    command = "compare --plugin mine.py --model dz28 --learner none --benchmark chain:z=82"
    (row,) = cli(f"{command} --format json").json["rows"]
    mae = np.abs(error_of_dz28(MEASURED.where(MEASURED.z == 82))).mean()
    assert (row["benchmark"], row["mae"]) == ("chain:z=82", pytest.approx(mae))
    text = " ".join(cli(command).out.split())
    assert f"{mae:.4f}" in text
    assert "MAE: mean absolute error" in text
    assert r"$\langle|e|\rangle$" in cli(f"{command} --format latex").out
    assert "from 8 to 110" in cli(command.replace("82", "200")).err


@pytest.mark.parametrize(
    "fault",
    [
        {"scores": {"faulty": lambda test, errors: 1 / 0}},
        {"metrics": (Metric("faulty", lambda errors: errors.error),)},
        {"metrics": (Metric("faulty", lambda errors: "1"),)},
    ],
)
def test_a_score_that_fails_costs_only_itself(fault):
    board = run(replace(TIN, **fault), metrics=Metric("size", lambda errors: len(errors.z)))
    assert (board["rank"][0], board["size"][0]) == (1, 35)
    assert pd.isna(board.faulty[0])
    (problem,) = board.attrs["run"]["problems"]
    assert "score faulty failed" in problem


@pytest.mark.parametrize("name", ["rms_test", "rank", "model", "by_distance"])
def test_a_score_cannot_take_the_name_of_a_field(name):
    board = run(replace(TIN, scores={name: lambda test, errors: -1}))
    pd.testing.assert_frame_equal(board, run(TIN))
    assert f"score {name}" in board.attrs["run"]["problems"][0]


def test_a_metric_cannot_change_the_errors():
    board = run(TIN, metrics=Metric("zero", lambda errors: errors.error.fill(0)))
    assert rms(massbench.nucleus_errors(board).error) == pytest.approx(board.rms_test[0])
    assert board.rms_test[0] > 0.3


def test_a_record_may_hold_anything():
    record = {"file": Path("a.csv"), "z": np.arange(2), "gap": np.nan, "n_test": 0}
    board = run(replace(TIN, record=record))
    about = board.attrs["run"]["benchmarks"]["own"]
    assert [about[key] for key in record] == ["a.csv", [0, 1], None, 35]
    assert '"a.csv"' in massbench.format_leaderboard(board, "json")


def test_overlapping_splits_are_repeats():
    splits = (held_out(MEASURED.z == 50), held_out((MEASURED.z == 50) | (MEASURED.z == 8)))
    board = run(Trial("two", splits, in_sample=True, scores={"size": lambda test, e: len(test)}))
    errors = [error_of_dz28(split.test) for split in splits]
    row = board.iloc[0]
    assert row.n_test == sum(map(len, errors)) == 2 * row["size"]
    assert row.rms_test == pytest.approx(rms(np.concatenate(errors)))
    assert row.rms_spread == pytest.approx(np.std(list(map(rms, errors)), ddof=1))
    assert "predictions in 2 repeats" in massbench.format_leaderboard(board)


def test_each_repeat_has_its_own_seed():
    seed = Learner("seed", lambda data, context: lambda z, n: context.seed + 0.0 * z, random=True)
    lines = massbench.nucleus_errors(run(replace(TIN, folds=TIN.folds * 3), learner=seed))
    means = lines.groupby("seed").error.mean()
    assert (means - means[0]).tolist() == pytest.approx([0, 1, 2])


def test_a_learning_curve():
    splits = {0.2: (held_out(MEASURED.z > 38),), 0.9: (TIN.folds[0], held_out(MEASURED.z == 82))}
    board = run(replace(TIN, curve=splits))
    few, many = board.learning_curve[0]
    assert (few["n_train"], few["spread"]) == (len(splits[0.2][0].train), None)
    both = MEASURED.where(np.isin(MEASURED.z, [50, 82]))
    assert many["rms"] == pytest.approx(rms(error_of_dz28(both)))
    assert f"{many['rms']:.3f}" in massbench.format_leaderboard(board)


def test_a_trial_of_an_observable():
    qalpha, z, n = OBSERVABLES["qalpha"], [114, 116, 118], [174, 176, 176]
    test = Masses(z, n, qalpha.of(DZ28.at, z, n) - [0.3, -0.4, 0.5], 0.4)
    row = run(Trial("alpha", (Split(MEASURED, test),), observable=qalpha), learner=UNCERTAIN).iloc[
        0
    ]
    assert (row["rank"], row.mean_error) == (1, pytest.approx(0.4 / 3))
    assert row.chi2 == pytest.approx((0.09 + 0.16 + 0.25) / 3 / (0.09 + 0.16))
    assert pd.isna(row.rms_all)


def test_a_score_that_needs_no_truth():
    far = DZ28.where((DZ28.z == 50) & (DZ28.n > 100))
    edge = Metric("edge", lambda errors: errors.predicted.binding_energy.max())
    row = run(replace(TIN, beyond=(far.z, far.n), metrics=(edge,))).iloc[0]
    assert row.edge == far.binding_energy.max()


def test_an_ideal_value_is_no_leak():
    flat = massbench.Observable("flat", lambda z, n: [(z, n, 1), (z, n, -1)])
    zeros = Masses(50, np.arange(90, 100), 0.0)
    row = run(Trial("flat", (Split(MEASURED, zeros),), observable=flat, has_truth=False)).iloc[0]
    assert (row["rank"], row.rms_test) == (1, 0)


@pytest.mark.parametrize(
    ("observable", "variance"),
    [("sn", 0.09), ("d2n", 0.27), (massbench.Observable("s4n", {(0, 0): 1, (0, -4): -1}), 0.09)],
)
def test_any_observable_is_a_score_with_error_bars(observable, variance):
    row = massbench.compare("dz28", UNCERTAIN, "rms", observables=observable, jobs=1).iloc[0]
    observable = OBSERVABLES.get(observable, observable)
    z, n, name = MEASURED.z, MEASURED.n, observable.name
    errors = observable.of(DZ28.at, z, n) - observable.of(MEASURED.at, z, n)
    pulls = errors / np.sqrt(variance + observable.measured_sigma(MEASURED, z, n) ** 2)
    scored = observable.touches(massbench.time_split("paper").test, z, n) & np.isfinite(errors)
    assert row[f"n_{name}"] == scored.sum()
    assert row[f"rms_{name}"] == pytest.approx(rms(errors[scored]))
    assert row[f"chi2_{name}"] == pytest.approx(np.mean(pulls[scored] ** 2))
    assert row[f"coverage_95_{name}"] == pytest.approx(np.mean(np.abs(pulls[scored]) < 1.96))
