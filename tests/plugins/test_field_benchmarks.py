"""random, rim, alpha and regularity, against figures worked out by hand."""

import numpy as np
import pandas as pd
import pytest

import massbench
from massbench import Model, Settings
from massbench_plugins.benchmarks import alpha, random_splits, regularity, rim


@pytest.fixture(scope="module")
def measured():
    return massbench.load_dataset(2020).masses.measured()


@pytest.fixture(scope="module")
def dz28(measured):
    model = massbench.catalogue_model(massbench.table_entries()["dz28"])
    return massbench.tabulate_model(model, measured)


def row(benchmark, model="dz28"):
    return massbench.compare(model, "none", benchmark, jobs=1).iloc[0]


def rms(errors):
    return np.sqrt(np.mean(errors**2))


def test_random_splits_differ_and_give_their_spread(measured, dz28):
    trial = random_splits.pose(Settings(), test=0.25, repeats=4)
    assert {(len(f.train), len(f.test)) for f in trial.folds} == {(1843, 614)}
    assert len({fold.test.checksum for fold in trial.folds}) == 4
    each = [rms(dz28.at(f.test.z, f.test.n) - f.test.binding_energy) for f in trial.folds]
    found = row("random:test=0.25,repeats=4")
    assert found.rms_scored == pytest.approx(np.mean(each), abs=1e-3)
    assert found.rms_spread == pytest.approx(np.std(each, ddof=1))


def test_a_refitted_formula_learns_from_more_nuclei():
    curve = row("random:repeats=3", "bw2").learning_curve
    assert [point["n_train"] for point in curve] == [246, 491, 983, 1474, 1966]
    assert curve[0]["rms"] > curve[-1]["rms"]
    assert len({point["rms"] for point in row("random:repeats=3").learning_curve}) == 1


@pytest.mark.parametrize("side", ["both", "neutron", "proton"])
@pytest.mark.parametrize("depth", [1, 4])
def test_the_rim_is_the_ends_of_each_chain(measured, side, depth):
    chains = pd.Series(measured.n).groupby(measured.z)
    heavy = chains.transform("max") - measured.n < depth
    light = measured.n - chains.transform("min") < depth
    held = {"both": heavy | light, "neutron": heavy, "proton": light}[side].to_numpy()
    (fold,) = rim.pose(Settings(), depth, side).folds
    assert fold.test.checksum == measured.where(held).checksum
    assert fold.train.checksum == measured.where(~held).checksum


@pytest.mark.parametrize("benchmark", ["rim", "random:repeats=2,curve=false"])
def test_a_table_that_memorised_the_held_out_nuclei_has_no_rank(benchmark):
    board = massbench.compare(["dz28", "ws3-rbf"], "none", benchmark).set_index("model")
    assert board["rank"].notna().to_dict() == {"dz28": True, "ws3-rbf": False}


def test_alpha_tests_measured_decay_energies_and_hands_none_over(measured, dz28):
    (fold,) = alpha.pose(Settings()).folds
    z, n = fold.test.z, fold.test.n
    assert (len(z), (z >= 104).sum()) == (95, 50)
    assert not alpha.QALPHA.touches(measured, z, n).any()
    assert not len(fold.auxiliary.differences)
    # The evaluators' estimates of the masses are tied together by these very energies.
    linked = alpha.QALPHA.of(massbench.load_dataset(2020).masses.at, z, n)
    np.testing.assert_allclose(fold.test.binding_energy, linked, atol=0.002)
    errors = alpha.QALPHA.of(dz28.at, z, n) - fold.test.binding_energy
    assert row("alpha").rms_test == pytest.approx(rms(errors[np.isfinite(errors)]))


def surface(extra):
    """A model that obeys the Garvey-Kelson relation exactly, plus `extra`."""

    def binding_energy(z, n):
        return 8.0 * (z + n) - 0.001 * (n**2 + z**2) + 0.0005 * (z + n) ** 2 - n % 2 + extra(z, n)

    return Model("made-up", lambda data, context: binding_energy, refits=True)


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        (lambda z, n: 0, {}),
        (lambda z, n: 2.0 * (n % 2), {"inverted_staggering": 1}),
        (lambda z, n: -0.001 * (z + n) ** 2, {"s2n_crossings": 1}),
        (lambda z, n: 1.0 * (n % 4 < 2), {"s2n_rises": 0.5}),
        (lambda z, n: 1e-6 * (n - z) ** 3, {"rms_test": 12e-6}),
    ],
)
def test_each_irregularity_shows_in_its_own_score(extra, expected):
    found = row("regularity", surface(extra))
    scores = dict.fromkeys(["rms_test", *regularity.FAULTS], 0) | expected
    assert found[list(scores)].to_dict() == pytest.approx(scores, abs=1e-9)


def test_error_bars_are_not_scored_against_an_ideal():
    class Flat:
        def predict(self, z, n):
            return 8.0 * (z + n)

        def sigma(self, z, n):
            return np.ones(len(z))

        def covariance(self, z1, n1, z2, n2):
            return 1.0 * ((z1 == z2) & (n1 == n2))

    flat = Model("flat", lambda train, context: Flat(), refits=True)
    scores = ["chi2", "coverage_95", "interval_score"]
    assert row("rms", flat)[scores].notna().all()
    assert row("regularity", flat)[scores].isna().all()
