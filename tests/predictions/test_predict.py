import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal

import massbench
from massbench.predictions.surface import both_positive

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
    assert pd.isna(massbench.predict("132Sn", "ame2020").sn_sigma[0])


def test_the_joint_probability_agrees_with_scipy():
    a, b, rho = np.random.default_rng(0).uniform([-2, -2, -0.99], [2, 2, 0.99], (20, 3)).T
    expected = [
        multivariate_normal.cdf([x, y], cov=[[1, r], [r, 1]])
        for x, y, r in zip(a, b, rho, strict=True)
    ]
    np.testing.assert_allclose(both_positive(a, b, rho), expected, atol=1e-4)


def test_samples_have_the_stated_variances_and_probabilities():
    near = massbench.predict(models="hfb26").query("40 <= Z <= 60")[["Z", "N", "mass_excess"]]
    source = {"tables": near, "learner": "gp"}
    draws = massbench.sample(1000, seed=1, **source).set_index("nuclide").filter(like="sample_")
    tin = massbench.predict(chain="Sn", **source).set_index("nuclide")
    excess = draws.loc[tin.index]
    sn, s2n = (k * 8.07131806 - excess.diff(k) for k in (1, 2))
    np.testing.assert_allclose(excess.std(axis=1), tin.sigma, rtol=0.1)
    np.testing.assert_allclose(sn.std(axis=1), tin.sn_sigma, rtol=0.1)
    assert ((excess.mean(axis=1) - tin.mass_excess).abs() < 0.15 * tin.sigma).all()
    bound = ((sn > 0) & (s2n > 0)).mean(axis=1)
    np.testing.assert_allclose(bound[2:], tin.p_neutron_bound[2:], atol=0.06)
    assert tin.p_bound.between(0.1, 0.9).any()


def test_samples_are_seeded(cli):
    class Noisy(Shifted):
        def sample(self, z, n, count, rng):
            return rng.normal(size=(count, len(z)))

    model = massbench.Model("noisy", lambda *_: Noisy())
    first, again, other = (massbench.sample(2, model, seed=seed) for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)
    read = pd.read_csv(io.StringIO("".join(massbench.format_samples(first))))
    pd.testing.assert_frame_equal(read, first, atol=1e-6, rtol=0, check_dtype=False)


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
