import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import massbench
from massbench.analysis import greedy

BOX = "Z=48-51,N=86-92"


def measured(rows, precision, offset=0.0):
    """The predicted masses of these rows, as measurements."""
    values = {"mass_excess": rows["mass_excess"] + offset, "sigma": precision}
    return rows[["nuclide"]].assign(**values)


def sigmas(fitted, targets):
    """Each target's standard deviation, from a fit."""
    names = {"mass": "sigma"}
    found = fitted.predict(targets, list(set(targets.observable) - {"mass"}))
    return np.array(
        [found[names.get(o, f"{o}_sigma")].iloc[i] for i, o in enumerate(targets.observable)]
    )


def refitted(model, rows, precision, offset=0.0, **options):
    data = massbench.load_dataset(2020).updated(measured(rows, precision, offset))
    return massbench.fit(model, data=data, **options)


@pytest.mark.parametrize("observables", [(), ["s2n", "dvpn"]])
def test_each_promise_is_kept(toy, observables):
    plan = massbench.plan(BOX, toy, observables=observables, precision=0.03, count=3)
    assert plan.targets.sigma.to_numpy() == pytest.approx(sigmas(massbench.fit(toy), plan.targets))
    for count, promised in enumerate(plan.measurements.target_sigma, 1):
        after = sigmas(refitted(toy, plan.measurements[:count], 0.03, 0.1), plan.targets)
        assert np.sqrt(np.mean(after**2)) == pytest.approx(promised)
    assert plan.targets.sigma_after.to_numpy() == pytest.approx(after)


def test_a_remeasurement_takes_the_old_value_s_place(toy):
    plan = massbench.plan("132Cd", toy, candidates="132Cd", precision=0.04)
    assert plan.measurements.measured_sigma[0] == pytest.approx(0.06, abs=1e-3)
    (after,) = sigmas(refitted(toy, plan.measurements, 0.04), plan.targets)
    assert plan.measurements.target_sigma[0] == pytest.approx(after)


def test_each_choice_is_the_best_that_is_left(toy):
    plan = massbench.plan(BOX, toy, precision=0.2, count=6, candidates="Z=48-51,N=87-90")
    assert plan.candidates.measured_sigma.isna().all()
    names, size = [*plan.targets.nuclide, *plan.candidates.nuclide], len(plan.targets)
    z, n = pd.concat([plan.targets, plan.candidates])[["Z", "N"]].to_numpy().T
    covariance = massbench.fit(toy).estimator.covariance_matrix(z, n, z, n)
    left = list(range(size, len(names)))
    for row in plan.measurements.itertuples():
        gains = (covariance[:size] ** 2).mean(axis=0) / (np.diag(covariance) + 0.04)
        best = max(left, key=gains.__getitem__)
        assert (row.nuclide, row.gain) == (names[best], pytest.approx(gains[best]))
        covariance -= np.outer(covariance[best], covariance[best]) / (covariance[best, best] + 0.04)
        left.remove(best)
    assert plan.measurements.nuclide.tolist() != plan.candidates.nuclide[:6].tolist()


def test_tiles_in_a_file_give_the_same_plan(toy, monkeypatch):
    whole = massbench.plan(BOX, toy, observables="s2n")
    monkeypatch.setattr(greedy, "TILE", 11)
    monkeypatch.setattr(greedy, "IN_MEMORY", 100)
    tiled = massbench.plan(BOX, toy, observables="s2n", cache=False)
    pd.testing.assert_frame_equal(tiled.measurements, whole.measurements)


def test_who_is_a_candidate(toy, tmp_path, caplog):
    usual = massbench.plan("141Sn", toy, precision=0.05)
    assert usual.measurements.nuclide[0] == "141Sn"
    others = usual.candidates[1:]
    assert set(others.distance) == {0, 1, 2, 3}
    assert (others.measured_sigma.dropna() > 0.05).all()
    assert massbench.plan("141Sn", toy, max_distance=1).candidates.distance.max() == 1

    (tmp_path / "beams.txt").write_text("138Sn\n132Sn\n")
    listed = massbench.plan(
        "141Sn", toy, candidates="Sb,N=88-89", candidate_file=tmp_path / "beams.txt"
    )
    assert set(listed.measurements.nuclide) == {"138Sn", "139Sb", "140Sb"}


@pytest.mark.parametrize(
    ("target", "names"),
    [
        ("sn140", "140Sn"),
        ((50, 90), "140Sn"),
        ("Z=50,N=90", "140Sn"),
        ("139Sn, 140Sn", "139Sn 140Sn"),
        (["140Sn", "Sn,N=89-90"], "139Sn 140Sn"),
        ("In..Sn,A=138", "138In 138Sn"),
        ("Z=50-49, N-Z=40", "138In 140Sn"),
    ],
)
def test_ways_to_write_a_target(toy, target, names):
    assert massbench.plan(target, toy, count=1).targets.nuclide.tolist() == names.split()


def test_the_default_target_is_the_frontier(toy):
    targets = massbench.plan(model=toy, count=1).targets
    assert targets.nuclide[targets.Z == 50].tolist() == [f"{a}Sn" for a in range(136, 141)]


def test_the_path_s_target_is_s2n_on_both_sides_of_each_peak(toy):
    path = massbench.fit(toy)
    targets = massbench.plan("rpath,Z=47-49", path, count=1).targets
    assert set(targets.observable) == {"s2n"}
    assert targets[["Z", "N"]].to_numpy().tolist() == [
        [z, n] for z in (47, 48, 49) for n in (82, 84)
    ]


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"targets": []}, "list of targets is empty"),
        ({"targets": "Z=90"}, "no nuclide between the drip lines in Z=90"),
        ({"targets": ["140Sn", "208Pb"]}, "no mass for the target 208Pb"),
        ({"targets": "140Sn", "observables": "mde"}, "no MDE for the target 140Sn"),
        ({"candidates": "132Sn"}, "known to 0.01 MeV already"),
        ({"candidates": "140Sn", "max_distance": 2}, "distance is over 2"),
        ({"count": 2.5}, "whole number"),
    ],
)
def test_an_impossible_question_is_refused(toy, keywords, cause):
    with pytest.raises(massbench.InputError, match=cause):
        massbench.plan(model=toy, **keywords)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--target ''", "a target is empty"),
        ("--target 140Xx", "no element"),
        ("--target Z=50-", "neither a nuclide nor a region"),
        ("--model dz28", "covariance"),
        ("--precision -0.01", "precision"),
        ("--precision nan", "precision"),
        ("--count 0", "count"),
        ("--max-distance -1", "distance"),
        ("--density -1", "density"),
        ("--target 140Sn --temperature 1", "--target rpath"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, cause):
    result = cli(f"plan {arguments}")
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


def test_every_format_and_the_figure(toy):
    plan = massbench.plan(BOX, toy, count=2)
    first = plan.measurements.iloc[0]
    for format in ("table", "markdown", "latex"):
        assert f"{first.target_sigma:.3f}" in massbench.format_plan(plan, format)
    assert f'"nuclide": "{first.nuclide}"' in massbench.format_plan(plan, "json")
    figure = Figure()
    _, bars = panels = figure.subplots(2)
    assert massbench.plot_plan(plan, ax=panels) is figure
    sigmas = [first.target_sigma_before, *plan.measurements.target_sigma]
    assert [bar.get_width() for bar in bars.patches] == pytest.approx(sigmas)


@pytest.mark.slow
def test_blend_keeps_the_promise(cli):
    result = cli("plan --target 141Sn --max-distance 3 --precision 0.02 --count 3 --format csv")
    plan = pd.read_csv(io.StringIO(result.out))
    assert plan.measured_sigma.isna().all()
    assert (plan.sigma > 0.02).all()
    promised = plan.target_sigma.iloc[-1]
    assert promised**2 == pytest.approx(plan.target_sigma_before[0] ** 2 - plan.gain.sum())

    values = measured(plan, 0.02, 0.1)
    updated = massbench.fit().estimator.updated(massbench.load_dataset(values).masses)
    assert updated.sigma(np.array([50]), np.array([91])) == pytest.approx([promised], rel=1e-4)
    Path("done.csv").write_text(values.to_csv(index=False))
    (row,) = cli("predict 141Sn --data 2020+done.csv --format json").json["rows"]
    assert row["sigma"] == pytest.approx(promised, rel=1e-3)


def test_a_gain_far_below_a_square_kev_survives_the_csv(toy):
    plan = massbench.plan("132Sn", toy, candidates="138Sn", count=1)
    stored = pd.read_csv(io.StringIO(massbench.format_plan(plan, "csv")))
    assert 0 < plan.measurements.gain[0] < 1e-9
    assert stored.gain[0] == pytest.approx(plan.measurements.gain[0], rel=1e-9, abs=0)


@pytest.mark.parametrize("kind", ["plan", "assessment", "scorecard"])
@pytest.mark.parametrize("verb", ["format", "plot"])
def test_a_stored_table_is_not_taken_for_the_whole_result(verb, kind):
    with pytest.raises(massbench.InputError, match="format_frame"):
        getattr(massbench, f"{verb}_{kind}")(pd.DataFrame())
