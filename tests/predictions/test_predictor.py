import io

import numpy as np
import pandas as pd
import pytest

import massbench
from massbench import InputError

TIN = ["140Sn", "141Sn", "142Sn"]


def test_the_parameters_and_the_estimator_are_within_reach():
    formula = massbench.fit("bw2", data=2016)
    assert next(iter(formula.parameters.values())) == pytest.approx(16.5, abs=0.2)
    assert massbench.fit("dz28").parameters == {}

    made = []
    learner = massbench.Learner("shift", lambda *_: made.append(lambda z, n: z * 0.0) or made[0])
    corrected = massbench.fit("bw2", learner=learner, data=2016)
    assert corrected.estimator is made[0]
    assert corrected.parameters == formula.parameters
    assert repr(corrected) == "<MassPredictor bw2 + shift on AME2016>"


def test_the_covariance_of_masses_is_the_models(smooth):
    matrix = massbench.fit(smooth).covariance(TIN)
    assert matrix.index.tolist() == matrix.columns.tolist() == TIN
    assert matrix.loc["140Sn"].tolist() == pytest.approx([9.04, *9 * np.exp([-0.005, -0.02])])


def test_the_covariance_between_observables_is_that_of_their_terms(smooth):
    fitted = massbench.fit(smooth)
    masses = fitted.covariance(["139Sn", *TIN]).to_numpy()
    both = fitted.covariance(TIN[1:], ["sn", "s2n"])
    terms = np.array([[0, -1, 1, 0], [0, 0, -1, 1], [-1, 0, 1, 0], [0, -1, 0, 1]])
    np.testing.assert_allclose(both, terms @ masses @ terms.T)
    assert both.loc[("s2n", "142Sn"), ("s2n", "142Sn")] == pytest.approx(
        fitted.predict("142Sn").s2n_sigma[0] ** 2
    )


def test_a_chain_and_a_matrix_that_is_too_large(smooth):
    fitted = massbench.fit(smooth)
    assert list(fitted.covariance(chain="N=50")) == fitted.predict(chain="N=50").nuclide.tolist()
    with pytest.raises(InputError, match="5000 rows at most"):
        fitted.covariance(observables=["binding_energy", "sn", "s2n"])


def test_a_missing_partner_spoils_only_its_own_row(smooth):
    matrix = massbench.fit(smooth).covariance(["130Cd", "132Sn"], "qbeta")
    assert np.isfinite(matrix).to_numpy().tolist() == [[True, False], [False, False]]


@pytest.mark.parametrize(
    ("model", "cure"),
    [("dz28", "or --learner gp$"), ("ame2020", "use blend$"), ("ws-rbf", "has not memorised")],
)
def test_a_model_with_no_covariance_says_so(model, cure):
    with pytest.raises(InputError, match=f"no joint uncertainties.*{cure}"):
        massbench.fit(model).covariance(TIN)


def test_the_best_surface_joins_independent_measurements_to_the_model(smooth):
    best = massbench.fit(smooth).best()
    rows = best.predict(["4He", "135Sn", "136Sn"])
    assert rows.source.tolist() == ["measured", "measured", "predicted"]
    assert rows.mass_excess[:2].tolist() == rows.measured_mass_excess[:2].tolist()
    assert rows.sigma.tolist() == pytest.approx([*rows.measured_sigma[:2], np.sqrt(9.04)])
    assert rows.sn[2] == pytest.approx(rows.binding_energy.diff()[2])
    assert rows.sn_sigma[2] == pytest.approx(np.hypot(*rows.sigma[1:]))
    np.testing.assert_allclose(best.covariance(rows), np.diag(rows.sigma**2))

    draws = best.sample(2000, rows).filter(like="sample_")
    np.testing.assert_allclose(draws.std(axis=1), rows.sigma, rtol=0.06)
    assert abs(np.corrcoef(draws)[1, 2]) < 0.08


def test_a_predictor_serves_as_the_model_of_any_call(counted):
    model, fits = counted
    fitted = massbench.fit(model, cache=False)
    assert massbench.predict(TIN, fitted).equals(fitted.predict(TIN))
    assert massbench.driplines("Ca", fitted).N.notna().any()
    assert len(massbench.sample(2, fitted, chain="Ca", best=True)) > 20
    assert len(fits) == 1
    with pytest.raises(InputError, match="fitted already"):
        massbench.predict(TIN, fitted, data=2016)
    with pytest.raises(InputError, match="two predictors are named"):
        massbench.predict(TIN, [fitted, massbench.fit(model, data=2016)])


def test_a_warm_call_fits_nothing(counted):
    model, fits = counted

    def calls():
        fitted = massbench.fit(model)
        return [
            massbench.predict(TIN, model, observables="dvpn"),
            fitted.covariance(TIN, "sn"),
            massbench.sample(3, model, chain="Sn"),
            massbench.driplines("Ni", model),
            massbench.rpath(1.5, 1e24, model, elements="Cd"),
        ]

    cold = calls()
    fits.clear()
    assert all(a.equals(b) for a, b in zip(cold, calls(), strict=True))
    massbench.sample(5, model, chain="Sn", seed=2)
    massbench.rpath(1.2, 1e22, model, elements="Cd")
    assert not fits


def test_one_nuclide_costs_few_covariances_and_a_second_call_prepares_for_all(counted, monkeypatch):
    model, fits = counted
    kind, asked = type(model.fit(None, None)), []
    original = kind.covariance
    monkeypatch.setattr(kind, "covariance", lambda s, *a: asked.extend(a[0]) or original(s, *a))
    fits.clear()
    massbench.predict("130Cd", model)
    assert len(asked) < 50
    for nuclide in ("78Ni", "60Ca", "100Zr"):
        massbench.predict(nuclide, model)
    assert len(fits) == 2


def test_light_masses_and_differences_reach_the_fit_and_its_key(counted):
    model, fits = counted
    massbench.predict("132Sn", model)
    assert fits[0].auxiliary.light.holds([2], [2]).all()
    assert len(fits[0].auxiliary.differences) > 100
    new = pd.DataFrame(
        {"nuclide": ["19B"], "mass excess (keV)": [59700], "uncertainty (keV)": [50]}
    )
    data = massbench.load_dataset(2020).updated(new)
    assert data.masses.measured().checksum == massbench.fit(model).train.checksum
    massbench.predict("132Sn", model, data=data)
    assert len(fits) == 2


def test_samples_have_the_stated_variances_and_probabilities(smooth, drawn):
    energy = drawn(smooth, [26, 27, 28], seed=1)
    nickel = massbench.predict(chain="Ni", model=smooth).set_index("N")
    own = energy.loc[28]
    neutron = [own.diff(1), own.diff(2)]
    proton = [(own - energy.loc[z]).loc[own.index] for z in (27, 26)]
    np.testing.assert_allclose(own.std(axis=1), nickel.sigma, rtol=0.07)
    np.testing.assert_allclose(neutron[0].std(axis=1), nickel.sn_sigma, rtol=0.07)
    assert ((own.mean(axis=1) - nickel.binding_energy).abs() < 0.1 * nickel.sigma).all()
    bound = np.all([separation > 0 for separation in neutron + proton], axis=0).mean(axis=1)
    known = nickel.p_bound.notna()
    np.testing.assert_allclose(bound[known], nickel.p_bound[known], atol=0.04)
    assert nickel.p_bound.between(0.1, 0.9).sum() > 3


def test_many_nuclides_are_drawn_by_the_models_own_method(smooth):
    class Noisy(type(smooth.fit())):
        def sample(self, z, n, count, rng):
            return rng.normal(size=(count, len(z)))

    model = massbench.Model("noisy", lambda *_: Noisy(smooth.fit().masses))
    first, again, other = (massbench.sample(2, model, seed=seed) for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)
    assert (first.sample_1 - first.mass_excess).std() == pytest.approx(1, abs=0.05)
    read = pd.read_csv(io.StringIO("".join(massbench.format_samples(first))))
    pd.testing.assert_frame_equal(read, first, atol=1e-6, rtol=0, check_dtype=False)
    with pytest.raises(InputError, match="no sample method"):
        massbench.sample(2, smooth)


def test_a_nuclide_named_twice_has_one_mass_in_each_draw(smooth):
    draws = massbench.sample(3, smooth, nuclides=["140Sn", "132Sn", "sn140"])
    assert draws.iloc[0].equals(draws.iloc[2])


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"nuclides": "250Sn"}, "no mass for 250Sn"),
        ({"nuclides": "4He"}, "--best adds"),
        ({"nuclides": []}, "no nuclide"),
        ({"chain": "U"}, "no nuclide with Z = 92"),
        ({"count": 0}, "count must be"),
        ({"count": "132Sn"}, "nuclides="),
        ({"models": "dz28"}, "one model at a time"),
    ],
)
def test_samples_that_cannot_be_drawn(smooth, keywords, message):
    with pytest.raises(InputError, match=message):
        massbench.sample(model=smooth, **keywords)


@pytest.mark.slow
def test_the_command_samples_nuclides_or_a_chain(cli):
    named = pd.read_csv(io.StringIO(cli("sample 150Sn 151Sn --count 500").out))
    draws = named.filter(like="sample_")
    assert named.nuclide.tolist() == ["150Sn", "151Sn"]
    stated = massbench.predict("151Sn").iloc[0]
    assert draws.diff().iloc[1].std() == pytest.approx(stated.sn_sigma, rel=0.15)
    assert cli("sample --chain N=82 --count 2 --out some.csv").status == 0
    assert set(pd.read_csv("some.csv").N) == {82}


def test_an_uncached_predictor_shares_the_fit_and_stores_nothing(counted, fresh_cache):
    model, fits = counted
    fitted = massbench.fit(model)
    assert fitted.uncached().covariance(TIN).shape == (3, 3)
    assert not list(fresh_cache.rglob("*.result"))
    fitted.predict(TIN)
    assert len(fits) == 1
