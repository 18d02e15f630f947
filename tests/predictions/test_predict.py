import csv
import hashlib
import io
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal

import massbench
from massbench.data import catalogue
from massbench.data.store import source_path
from massbench.predictions.binding import both_positive

DIFFERENCES = ["sn", "s2n", "sp", "s2p", "qalpha", "qbeta", "qec"]


class Shifted:
    """Errors that are the same everywhere (sigma 2), plus a part of each nuclide's own (0.1)."""

    def predict(self, z, n):
        return 8.0 * (z + n)

    def sigma(self, z, n):
        return np.sqrt(self.covariance(z, n, z, n))

    def covariance(self, z1, n1, z2, n2):
        return 4.0 + 0.01 * ((z1 == z2) & (n1 == n2))


@pytest.mark.parametrize(
    ("nuclide", "column", "value", "digits"),
    [
        ("n", "qbeta", 0.782347, 6),
        ("56Ni", "qec", 2.13287, 5),
        ("n", "binding_energy", 0, 9),
        ("p", "binding_energy", 0, 9),
        ("208Pb", "binding_energy", 1636.4302, 4),
        ("208Pb", "sn", 7.36787, 5),
        ("132Sn", "s2n", 12.55697, 5),
        ("238U", "qalpha", 4.26986, 5),
    ],
)
def test_the_evaluations_own_values(nuclide, column, value, digits):
    assert massbench.predict(nuclide, "ame2020")[column][0] == pytest.approx(value, abs=10**-digits)


def test_names_and_order():
    rows = massbench.predict(["ni56", "56Ni", "Ni-56", "NI56", "n", "n14", "p", "p31"], "ame2020")
    assert list(zip(rows.Z, rows.N, strict=True)) == [(28, 28)] * 4 + [
        (0, 1),
        (7, 7),
        (1, 0),
        (15, 16),
    ]
    assert massbench.predict((50, 82), "dz28").nuclide.tolist() == ["132Sn"]


def test_estimates_keep_their_flag(cli):
    rows = massbench.predict(["135Sn", "136Sn"], "ame2020")
    assert rows.estimated.tolist() == [False, True]
    assert "sn" in rows.estimated_differences[1].split()
    assert rows.measured_mass_excess.isna().tolist() == [False, True]
    assert "#" in cli("predict 136Sn --model ame2020").out


def test_a_missing_mass_is_named_and_left_empty(cli):
    result = cli("predict 132Sn 250Sn 133Sn --model dz28 --format csv")
    assert result.status == 1
    assert "dz28 has no mass for 250Sn" in result.err
    rows = list(csv.DictReader(io.StringIO(result.out)))
    assert [row["mass_excess"] == "" for row in rows] == [False, True, False]
    contract = ["nuclide", "Z", "N", "A", "binding_energy", "mass_excess", "sigma"]
    contract += [name + suffix for name in DIFFERENCES for suffix in ("", "_sigma")]
    assert list(rows[0])[: len(contract)] == contract


def test_both_masses_of_a_difference_are_the_models():
    tin = massbench.predict(chain="Sn", models="dz28")
    np.testing.assert_allclose(tin.sn[1:], np.diff(tin.binding_energy))
    assert pd.isna(tin.sn[0])
    assert tin.set_index("A").distance[[132, 135, 145]].tolist() == [0, 0, 10]


def test_formulas_and_corrections_end_at_oxygen():
    assert massbench.predict(["n", "15N", "15O"], "bw2").binding_energy.isna().all()
    assert massbench.predict("12C", "ws-rbf").binding_energy.notna().all()
    assert massbench.predict("12C", "ws-rbf", learner="xgboost").binding_energy.isna().all()


def test_uncertainties_of_differences_come_from_the_covariance():
    row = massbench.predict("132Sn", massbench.Model("shifted", lambda *_: Shifted())).iloc[0]
    assert row.sigma == pytest.approx(np.sqrt(4.01))
    assert [row[f"{name}_sigma"] for name in DIFFERENCES] == pytest.approx([np.sqrt(0.02)] * 7)


def test_the_joint_probability_agrees_with_scipy():
    a, b, rho = np.random.default_rng(0).uniform([-2, -2, -0.99], [2, 2, 0.99], (20, 3)).T
    expected = [
        multivariate_normal.cdf([x, y], cov=[[1, r], [r, 1]])
        for x, y, r in zip(a, b, rho, strict=True)
    ]
    np.testing.assert_allclose(
        both_positive(np.array([a, b]), np.ones((2, 20)), rho), expected, atol=1e-4
    )


def test_chains_files_and_several_models(cli):
    Path("wanted.txt").write_text("133Sn\n132Sn\n")
    rows = cli("predict --file wanted.txt --model dz28 --model hfb26 --format json").json["rows"]
    assert [(row["A"], row["model"]) for row in rows] == [
        (a, model) for a in (133, 132) for model in ("dz28", "hfb26")
    ]
    assert set(massbench.predict(chain="n=82", models="dz28").N) == {82}
    assert len(cli("predict --all --model dz28 --format json").json["rows"]) == 9210


def test_cached_and_fresh_predictions_are_identical():
    asked = (["132Sn", "160Sn"], "bw2")
    results = [massbench.predict(*asked, learner="xgboost", cache=c) for c in (True, True, False)]
    assert results[0].equals(results[1])
    assert results[0].equals(results[2])


@pytest.mark.parametrize(
    ("nuclide", "name", "value"),
    [
        ("132Sn", "d2n", 6.5271),
        ("208Pb", "d2p", 6.5983),
        ("120Sn", "d3n", 1.4669),
        ("119Sn", "d3n", 1.3103),
        ("208Pb", "dvpn", 0.4269),
        ("56Ni", "dvpn", 1.6767),
        ("137I", "qbetan", 2.0016),
        ("41Sc", "mde", 7.2779),
    ],
)
def test_observables_of_an_edition_and_beside_a_model(cli, nuclide, name, value):
    line = f"predict {nuclide} --observable {name} --model ame2020 --model dz28 --format json"
    edition, model = cli(line).json["rows"]
    assert edition[name] == model[f"measured_{name}"] == pytest.approx(value, abs=1e-4)
    assert edition[f"{name}_sigma"] == pytest.approx(model[f"measured_{name}_sigma"])
    assert model[name] != edition[name]
    assert model[name] == pytest.approx(value, abs=2)
    assert model[f"{name}_sigma"] is None


def test_the_errors_of_measurements_add_in_quadrature():
    tin = massbench.predict(["130Sn", "132Sn", "134Sn"], "ame2020", observables="d2n")
    assert tin.d2n_sigma[1] == pytest.approx(np.linalg.norm(tin.sigma * [1, 2, 1]))
    assert "d2n" in tin.estimated_differences[2].split()
    assert pd.isna(tin.measured_d2n[2])


def test_a_measured_difference_between_estimated_masses_keeps_its_own_error():
    edition, model = massbench.predict("294Og", ["ame2020", "dz28"]).itertuples()
    assert edition.estimated
    assert "qalpha" not in str(edition.estimated_differences)
    assert [edition.qalpha, edition.qalpha_sigma] == pytest.approx([11.87, 0.03], abs=0.005)
    assert [model.measured_qalpha, model.measured_qalpha_sigma] == pytest.approx(
        [11.87, 0.03], abs=0.005
    )
    assert pd.isna(model.measured_mass_excess)


def test_an_observable_with_no_value_is_named(cli):
    assert "mde has no value" in cli("predict 132Sn --model dz28 --observable mde").err
    assert cli("predict 132Sn --model dz28 --observable mass_excess").status == 0


def test_a_table_with_error_bars_alone_gives_none_for_differences():
    rows = massbench.predict(chain="Sn", models="dz28")[["Z", "N", "mass_excess"]]
    tin = massbench.predict("140Sn", massbench.table(rows.assign(error=0.5), sigma="error")).iloc[0]
    assert tin.sigma == 0.5
    assert pd.isna(tin.sn_sigma)


def test_an_observable_of_ones_own_takes_one_line():
    s4n = massbench.Observable("s4n", {(0, 0): 1, (0, -4): -1})
    model = massbench.Model("shifted", lambda *_: Shifted())
    row = massbench.predict("132Sn", model, observables=s4n).iloc[0]
    assert [row.s4n, row.s4n_sigma] == pytest.approx([32, np.sqrt(0.02)])
    assert row.measured_s4n == pytest.approx(25.47, abs=0.005)


def test_a_plugin_adds_an_observable_in_one_file(cli):
    Path("four.py").write_text(
        "import massbench\n"
        "@massbench.hookimpl\n"
        "def massbench_observables():\n"
        "    return [massbench.Observable('s4n', {(0, 0): 1, (0, -4): -1}, label='S4n')]\n"
    )
    asked = "--plugin four.py --observable s4n --model ame2020"
    assert "S4n  25.470(18)" in re.sub(" +", "  ", cli(f"predict 132Sn {asked}").out)
    assert "$\\mathrm{s4n}$" in cli(f"predict --chain Sn {asked} --format latex").out


@pytest.mark.parametrize("name", ["sigma", "distance", "sn_sigma", "binding_energy", "source", "Z"])
def test_an_observable_cannot_take_another_columns_name(name):
    with pytest.raises(massbench.InputError, match=name):
        massbench.predict("132Sn", "dz28", observables=massbench.Observable(name, {(0, 0): 1}))


@pytest.mark.parametrize("model", ["bw2", "ws-rbf"])
def test_masses_below_oxygen_come_from_measurement(model):
    light, oxygen = massbench.predict(["15O", "16O"], model).itertuples()
    assert oxygen.sn == pytest.approx(oxygen.binding_energy - light.measured_binding_energy)
    assert light.sn != pytest.approx(light.measured_sn, abs=1e-3)


def test_the_best_table_is_complete(cli):
    best = pd.read_csv(io.StringIO(cli("predict --best --model dz28 --format csv").out))
    measured = massbench.load_dataset().masses.without_estimates()
    model = massbench.predict(models="dz28").set_index(["Z", "N"]).mass_excess
    known, others = (best[best.source == source] for source in ("measured", "predicted"))
    assert len(known) + len(others) == len(best)
    np.testing.assert_allclose(known.binding_energy, measured.binding_energy, atol=1e-8)
    np.testing.assert_allclose(known.sigma, measured.sigma, atol=1e-8)
    expected = model[~measured.holds(*model.index.to_frame().to_numpy().T)]
    np.testing.assert_allclose(others.mass_excess, expected, atol=1e-8)
    assert "measured" in cli("predict --best --chain O --model dz28").out.splitlines()[2]


@pytest.mark.parametrize("chain", ["N=Z", "z = n", "N-Z=0"])
def test_the_line_of_equal_numbers_is_a_chain(chain):
    rows = massbench.predict(chain=chain, model="dz28")
    assert rows.nuclide[0] == "16O"
    assert rows.Z.tolist() == rows.N.tolist()
    assert rows.Z[:43].tolist() == list(range(8, 51))


def test_a_chain_beside_that_line():
    rows = massbench.predict(chain="N=Z-1", model="ame2020")
    assert set(rows.Z - rows.N) == {1}


@pytest.mark.parametrize(
    ("call", "keyword", "nearest"),
    [
        (massbench.predict, "modle", "model"),
        (massbench.predict, "nuclide", "nuclides"),
        (massbench.predict, "observable", "observables"),
        (massbench.sample, "counts", "count"),
        (massbench.driplines, "models", "model"),
        (massbench.fit, "learners", "learner"),
    ],
)
def test_a_wrong_keyword_gets_the_nearest(call, keyword, nearest):
    with pytest.raises(massbench.InputError, match=f"the nearest is '{nearest}'"):
        call(**{keyword: "dz28"})


def test_model_and_models_are_the_same(smooth):
    assert massbench.predict("132Sn", model="dz28").equals(massbench.predict("132Sn", "dz28"))
    draws = massbench.sample(2, smooth, chain="Ca")
    assert massbench.sample(2, models=[smooth], chain="Ca").equals(draws)


def test_the_footer_names_the_measurements_that_are_shown(cli):
    Path("new.csv").write_text("nuclide,mass excess (keV),uncertainty (keV)\n136Sn,-56320,20\n")
    updated = cli("predict 136Sn --model ame2020 --data 2020+new.csv").out
    assert updated.count("-56.320(20)") == 2
    assert "-56.17" not in updated
    older = cli("predict 136Sn --model ame2016 --data 2020+new.csv").out
    assert older.count("-56.320(20)") == 1
    assert "Measurements: AME2016." in cli("predict 132Sn --model ame2016").out


def test_a_stored_csv_of_the_first_release_still_formats():
    rows = massbench.predict(chain="Sn", models="dz28")
    stored = rows.drop(columns=["source", *(f"measured_{name}_sigma" for name in DIFFERENCES)])
    read = pd.read_csv(io.StringIO(massbench.format_predictions(stored, "csv")))
    assert "-76.547(2)" in massbench.format_predictions(read)
    assert "12.557" in massbench.format_predictions(read[read.A == 132])


@pytest.fixture
def later_edition(fresh_cache, monkeypatch):
    """A made-up edition in AME2026's place: AME2020, with its estimate of tin-136 as measured."""
    editions = catalogue._manifest()["editions"]
    bundled = editions["ame2020"].bundled
    lines = source_path(bundled).read_text().splitlines(keepends=True)
    content = "".join(x.replace("#", ".") if " 136 Sn" in x else x for x in lines).encode()
    entry = editions["ame2026"]
    download = replace(entry.download, sha256=hashlib.sha256(content).hexdigest())
    monkeypatch.setitem(editions, "ame2026", replace(entry, download=download))
    source_path(download).parent.mkdir(parents=True)
    source_path(download).write_bytes(content)


def test_a_later_edition_is_mentioned_and_not_used(cli, later_edition):
    result = cli("predict 132Sn 136Sn 137Sn --model bw2 --format json")
    assert result.err == (
        "AME2026 is newer than AME2020, which this uses: add --data 2026. It has measured 136Sn\n"
    )
    assert result.json["run"]["data"] == "AME2020"
    assert result.json["rows"][1]["measured_mass_excess"] is None
    assert cli("driplines O --model bw2").err.endswith("--data 2026\n")
    for chosen in ("bw2 --data 2020", "bw2 --data 2026", "ame2020"):
        assert cli(f"predict 136Sn --model {chosen}").err == ""


def test_an_edition_that_is_not_downloaded_is_not_mentioned(cli):
    assert cli("predict 136Sn --model bw2").err == ""


def test_it_says_why_a_memorised_table_gets_no_error_bars(caplog):
    found = massbench.predict("140Sn", "ws3-rbf", learner="gp", data=1983)
    assert found.sigma.isna().all()
    assert "ws3-rbf has memorised" in caplog.text
