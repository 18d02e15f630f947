import numpy as np
import pytest

import massbench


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
