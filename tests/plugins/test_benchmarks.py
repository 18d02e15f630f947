from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import massbench
from massbench.physics.auxiliary import Auxiliary, MeasuredDifferences


def one(benchmark, model="bw2", **options):
    board = massbench.compare(model, "none", benchmark, **options)
    return board.iloc[0], board.attrs["run"]


@pytest.mark.parametrize(
    ("split", "sizes"),
    [("2003:2012", (2149, 219)), ("2012:2016", (2353, 58)), ("ame2016:AME2020", (2408, 71))],
)
def test_time_splits(split, sizes):
    row, _ = one("rms", split=split)
    assert (row.n_train, row.n_test) == sizes


def test_a_strict_split_trains_on_the_older_values():
    (split,) = massbench.time_split("2016:2020").folds
    assert split.train.checksum == massbench.load_dataset(2016).masses.measured().checksum


def test_the_measurements_own_error_and_the_evaluators_forecast():
    about = one("rms")[1]["benchmarks"]["rms"]
    assert round(about["rms_experimental"], 3) == 0.141
    assert (about["reference"]["n"], round(about["reference"]["rms"], 3)) == (69, 0.213)


def test_max_uncertainty_filters_the_test_nuclei_only():
    row, _ = one("rms", max_uncertainty=0.1)
    assert (row.n_train, row.n_test) == (2386, 51)


def test_the_bundled_truth_is_named_where_it_stands_in():
    _, run = one("distance")
    assert run["truth"] == "frdm95"
    assert "frdm12 is not downloaded" in run["benchmarks"]["distance"]["notes"][0]


def test_a_named_truth_is_never_swapped(cli):
    result = cli("compare --model bw2 --learner none --truth frdm12 --format json")
    assert result.status == 1
    assert "massbench fetch frdm12" in result.err
    assert [row["status"] for row in result.json["rows"]] == ["ok", "unavailable"]


def test_distances_and_sides_add_up():
    whole, neutron, proton = (one("distance", side=s)[0] for s in ("both", "neutron", "proton"))
    assert [step["distance"] for step in whole.by_distance] == list(range(1, 31))
    pooled = sum(step["n"] * step["rms"] ** 2 for step in whole.by_distance) / whole.n_test
    assert np.sqrt(pooled) == pytest.approx(whole.rms_test)
    assert neutron.n_test + proton.n_test == whole.n_test
    assert 0 < proton.n_test < neutron.n_test
    assert 0 < one("distance", bound=True)[0].n_test < whole.n_test


def test_cv_tests_each_nucleus_once_and_marks_tables():
    board = massbench.compare(["bw2", "dz28", "ws-rbf"], ["none", "xgboost"], split="cv", seeds=1)
    rows = board.set_index(["model", "learner"])
    table, formula = rows.loc["dz28", "none"], rows.loc["bw2", "none"]
    assert (table.n_test, round(table.rms_test, 3), table.seen_test) == (2457, 0.428, True)
    assert formula.rms_test > formula.rms_train
    assert not formula.seen_test
    assert set(board.dropna(subset="rank").model) == {"bw2", "dz28"}
    assert rows.status["ws-rbf"].to_dict() == {"none": "ok", "xgboost": "skipped"}


def test_leave_one_out_is_a_further_column():
    def mean(data, context):
        class Mean:
            def predict(self, z, n):
                return np.full(len(z), data.residual.mean())

            def leave_one_out(self):
                return (data.residual.sum() - data.residual) / (len(data.z) - 1)

        return Mean()

    row = massbench.compare("dz28", massbench.Learner("mean", mean), "cv", jobs=1).iloc[0]
    masses = massbench.predict(models="dz28").dropna(subset="measured_binding_energy")
    residual = masses.measured_binding_energy - masses.binding_energy
    assert row.rms_loo == pytest.approx(residual.std(ddof=0) * 2457 / 2456)
    assert row.rms_ranked == row.rms_test != row.rms_loo


def test_the_split_from_1995_by_distance():
    row = massbench.compare("dz28", "none", "rms", split="1995:2020").iloc[0]
    assert (row.n_test, round(row.rms_test, 3)) == (695, 0.578)
    steps = pd.DataFrame(row.by_distance)
    assert steps.n.sum() == 695
    assert steps.distance.min() == 1
    assert np.sqrt(np.average(steps.rms**2, weights=steps.n)) == pytest.approx(row.rms_test)


@pytest.mark.parametrize(
    ("spec", "options"),
    [
        ("rms:split=2012:2016", {"split": "2012:2016"}),
        ("cv:folds=3,data=2016", {"folds": 3, "data": 2016}),
        (
            "distance:truth=DZ28,side=proton,bound=true",
            {"truth": "dz28", "side": "proton", "bound": True},
        ),
    ],
)
def test_a_parameter_does_what_the_option_does(spec, options):
    row, expected = one(spec)[0], one(spec.partition(":")[0], **options)[0]
    assert (row.benchmark, row.n_test, row.rms_test) == (spec, expected.n_test, expected.rms_test)


@pytest.mark.parametrize(
    ("benchmark", "edition"),
    [("rms", 2016), ("rms:split=1995:2020", 1995), ("cv", 2020), ("distance", None)],
)
def test_auxiliary_data_come_from_the_training_edition_alone(benchmark, edition):
    handed = set()

    def fit(train, context):
        handed.add(context.auxiliary.checksum)
        return train.at

    massbench.compare(massbench.Model("mine", fit), "none", benchmark, jobs=1)
    expected = massbench.load_dataset(edition).auxiliary if edition else Auxiliary()
    assert handed == {expected.checksum}


def test_a_difference_that_gives_a_test_mass_away_is_held_out_with_it():
    linked = MeasuredDifferences([50, 50], [82, 70], [50, 50], [81, 69], [7.353, 9.1], 0.001)
    dataset = replace(massbench.load_dataset(), differences=linked)
    masses = dataset.masses
    split = massbench.hold_out(dataset, masses.where((masses.z == 50) & (masses.n == 81)))
    assert (len(split.train), split.auxiliary.differences.n.tolist()) == (2456, [70])


@pytest.mark.parametrize("format", ["table", "markdown", "latex", "csv", "json"])
def test_every_format_names_the_truth(format):
    board = massbench.compare(["bw2", "dz28"], "none", "distance", truth="hfb26")
    text = massbench.format_leaderboard(board, format)
    assert any("hfb26" in line for line in text.splitlines() if not line.startswith("%"))
    assert "Best:" not in text
    assert ("Closest to hfb26: " in text) == (format not in ("csv", "json"))


def test_a_damaged_download_does_not_change_the_truth(cli, fresh_cache):
    damaged = fresh_cache / "tables" / massbench.table_entries()["frdm12"].download.file
    damaged.parent.mkdir(parents=True)
    damaged.write_text("half a file")
    result = cli("compare --model bw2 --learner none --format json")
    assert result.status == 1
    assert "download damaged. Run: massbench fetch frdm12" in result.err
    assert [row["status"] for row in result.json["rows"]] == ["ok", "unavailable"]
