"""Formulas, regressors, tables and measurements of a user's own."""

from pathlib import Path

import numpy as np
import pytest

import massbench
from massbench.options import parse_options, split_at_colons


def power_law(z, n, scale=7.0, power=1.0):
    return scale * (z + n) ** power


def test_a_formula_is_refitted_without_an_optimiser():
    z, n = np.arange(8, 80), np.arange(10, 82)
    train = massbench.Masses(z, n, power_law(z, n, 9.5, 0.97))
    fitted = massbench.formula("law", power_law).fit(train, massbench.Context())
    assert fitted.parameters == pytest.approx({"scale": 9.5, "power": 0.97})
    assert np.isnan(fitted.predict(np.array([7, 8]), np.array([8, 7]))).all()


def test_a_fixed_formula_is_of_unknown_edition():
    fixed = massbench.formula("law", power_law, refit=False)
    assert "edition unknown" in massbench.compare(fixed, "none", "rms", jobs=1).note[0]
    assert massbench.predict("132Sn", fixed).binding_energy[0] == 7 * 132


def test_one_regressor_twice_with_different_parameters():
    from sklearn.neighbors import KNeighborsRegressor

    specs = [f"sklearn.neighbors.KNeighborsRegressor:n_neighbors={k},features=z+n" for k in (1, 9)]
    board = massbench.compare("dz28", specs, "rms", jobs=1).set_index("learner")
    assert board.rms_train[specs[0]] == pytest.approx(0, abs=1e-9)

    chart = massbench.predict(models="dz28").dropna(subset="measured_binding_energy")
    new = massbench.time_split("paper").test.holds(chart.Z.to_numpy(), chart.N.to_numpy())
    x, y = chart[["Z", "N"]].astype(float), chart.measured_binding_energy - chart.binding_energy
    errors = KNeighborsRegressor(9).fit(x[~new], y[~new]).predict(x[new]) - y[new]
    assert board.rms_test[specs[1]] == pytest.approx(np.sqrt((errors**2).mean()))


def test_a_random_regressor_is_seeded():
    spec = "sklearn.ensemble.RandomForestRegressor:n_estimators=3"
    first, again = (massbench.compare("bw2", spec, "rms", seeds=2, jobs=1) for _ in range(2))
    assert first.rms_test[0] == again.rms_test[0]
    assert first.rms_spread[0] > 0


@pytest.fixture
def files(cli):
    chart = massbench.predict(models="hfb26")
    chart[["Z", "N", "mass_excess"]].to_csv("bw2.csv", index=False)
    chart[["N", "A", "Z", "mass_excess"]].to_csv("my table.dat", sep=" ", header=False, index=False)
    Path("new.csv").write_text(
        "nuclide,mass excess (keV),uncertainty (keV)\n"
        "137Sn,-50150,20\n138Sn,-45510,30\n132Sn,-76446,1\n"
    )


def test_a_table_is_ranked_with_and_without_learners(cli, files):
    command = "compare --model hfb26 --learner none --learner xgboost --benchmark rms --format json"
    table = "mine=my table.dat:n=1,z=3,mass_excess=4,edition=2012"
    rows = cli(f"{command} --table bw2.csv --table", table).json["rows"]
    scores = {(row["model"], row["learner"]): row["rms_test"] for row in rows}
    assert len(scores) == 6
    for (_, learner), score in scores.items():
        assert score == pytest.approx(scores["hfb26", learner], abs=1e-4)
    assert {row["model"]: row["seen_test"] for row in rows} == {
        "hfb26": False,
        "mine": False,
        "bw2-2": None,
    }


def test_two_models_of_one_name_are_refused():
    charts = (
        massbench.predict(models=name)[["Z", "N", "mass_excess"]] for name in ("dz28", "hfb26")
    )
    with pytest.raises(massbench.InputError, match="given twice"):
        massbench.compare([massbench.table(chart) for chart in charts], "none")


def test_a_table_works_as_truth_and_in_predict(cli, files):
    own = "--table mine=bw2.csv:family=HFB --format json"
    rows = cli(f"compare --benchmark distance --learner none --model hfb26 --truth mine {own}").json
    assert [row["rank"] for row in rows["rows"]] == [None, None]
    first, second = cli(f"predict 150Sn --model hfb26 {own}").json["rows"]
    assert first["sn"] == pytest.approx(second["sn"])


def test_new_measurements_as_the_test_set(cli, files):
    result = cli("compare --split 2020:new.csv --model dz28 --learner none --format json")
    row = result.json["rows"][0]
    errors = massbench.predict(["137Sn", "138Sn"], "dz28").mass_excess - [-50.15, -45.51]
    assert (row["n_train"], row["n_test"]) == (2457, 2)
    assert row["rms_test"] == pytest.approx(np.sqrt((errors**2).mean()))
    assert "1 are measured in AME2020" in result.err


def test_experiment_is_never_scored_as_a_model(cli):
    measured = massbench.measurements().query("not estimated")
    measured[["Z", "N", "mass_excess"]].to_csv("mine.csv", index=False)
    result = cli("compare --table mine.csv")
    assert (result.status, result.out) == (2, "")
    assert "within 5 keV of experiment" in result.err
    assert "measured after AME2016" in cli("compare --table mine.csv:edition=2016").err
    board = massbench.compare("bw2", "none", ["rms", "cv"], tables="mine.csv:edition=2020")
    assert board.dropna(subset="rank").model.tolist() == ["bw2", "bw2"]


@pytest.mark.parametrize("edition", [None, 2012])
@pytest.mark.parametrize("disguise", ["rounded", "light nuclei", "newest nuclei"])
def test_experiment_is_found_in_disguise(disguise, edition):
    chart = massbench.predict(models="hfb26")
    newest = massbench.time_split("paper").test.holds(chart.Z.to_numpy(), chart.N.to_numpy())
    copies = {
        "rounded": chart.measured_mass_excess.round(1),
        "light nuclei": chart.measured_mass_excess.where(chart.Z < 45),
        "newest nuclei": chart.measured_mass_excess.where(newest),
    }[disguise]
    table = chart[["Z", "N"]].assign(mass_excess=copies.fillna(chart.mass_excess))
    with pytest.raises(massbench.InputError, match="keV of experiment"):
        massbench.table(table, edition=edition)


@pytest.mark.slow
def test_the_most_accurate_tables_are_not_taken_for_experiment(downloads):
    for name, entry in massbench.table_entries().items():
        chart = massbench.predict(models=name)[["Z", "N", "mass_excess"]]
        assert not massbench.table(chart, edition=entry.edition).local_correction


def test_a_copy_of_the_truth_has_no_rank():
    copy = massbench.predict(models="frdm95")[["Z", "N", "mass_excess"]].round(1)
    board = massbench.compare("bw2", "none", "distance", tables=copy).set_index("model")
    assert board["rank"].notna().to_dict() == {"bw2": True, "table": False}
    assert "copy of the truth" in board.note["table"]


def test_a_tables_own_error_bars_are_scored():
    chart = massbench.predict(models="dz28")[["Z", "N", "mass_excess"]].assign(error=6.0)
    model = massbench.table(chart, sigma="error", sigma_unit="MeV")
    assert massbench.predict("132Sn", model).sigma[0] == 6
    assert massbench.compare(model, "none", "rms").coverage_95[0] == 1


def test_an_unstated_uncertainty_is_not_a_small_one(cli):
    Path("new.csv").write_text("nuclide,ME (keV),err\n136Sn,-56320,20\n137Sn,-50390,\n")
    board = massbench.compare("dz28", "none", "rms", split="2020:new.csv", max_uncertainty=0.1)
    assert board.n_test[0] == 1
    assert massbench.measurements("new.csv").sigma.isna().tolist() == [False, True]


def test_a_formula_gets_the_numbers_that_it_names_and_reports_its_fit():
    def by_mass_number(A, Z, scale=7.0, power=1.0):
        return scale * A**power

    models = [massbench.formula("zn", power_law), massbench.formula("az", by_mass_number)]
    first, second = massbench.compare(models, "none", "rms", jobs=1).parameters
    assert first == pytest.approx(second)
    assert first.keys() == {"scale", "power"}
    with pytest.raises(massbench.InputError, match="cannot be refitted"):
        massbench.formula("packed", lambda z, n, p=(8.0, 1.0): p[0] * (z + n))


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: massbench.table({"Z": [8]}), "a DataFrame"),
        (lambda: massbench.compare(power_law), "massbench.formula"),
        (lambda: massbench.compare("bw2", object()), "massbench.regressor"),
    ],
)
def test_the_wrong_kind_of_object_gets_advice(call, advice):
    with pytest.raises(massbench.InputError, match=advice):
        call()


def test_a_mistyped_measurement_is_named(cli):
    Path("new.csv").write_text("nuclide,mass excess (keV),error\n132Sn,-75547,2\n133Sn,-70874,2\n")
    warning = cli("predict 132Sn --model dz28 --data 2020+new.csv").err
    assert "differ from AME2020: 132Sn (+1.000 MeV)" in warning


def test_an_edition_plus_newer_values(files):
    masses = massbench.measurements("2020+new.csv").set_index("nuclide")
    assert len(masses) == 3558
    assert masses.mass_excess[["132Sn", "138Sn"]].tolist() == pytest.approx([-76.446, -45.51])
    assert not masses.estimated["138Sn"]
    assert massbench.predict("140Sn", "bw2", data="2020+new.csv").distance[0] == 2


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("2020:new.csv:z=1,n=2", ["2020", "new.csv:z=1,n=2"]),
        ("old.csv:unit=keV:new.csv", ["old.csv:unit=keV", "new.csv"]),
        (r"C:\old.csv:D:\new.csv", [r"C:\old.csv", r"D:\new.csv"]),
        ("a:b", ["a", "b"]),
    ],
)
def test_splitting_at_colons(text, parts):
    assert split_at_colons(text) == parts


def test_a_value_may_hold_commas():
    assert parse_options("layers=(8,8), rate=2") == {"layers": "(8,8)", "rate": "2"}
