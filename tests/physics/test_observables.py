import numpy as np
import pytest

import massbench
from massbench import OBSERVABLES, InputError, MeasuredDifferences, Observable
from massbench.physics.nuclides import parse_nuclide


@pytest.fixture(scope="module")
def ame():
    return massbench.load_dataset(2020).masses.without_estimates()


@pytest.mark.parametrize(
    ("name", "nuclide", "value"),
    [
        ("d2n", "132Sn", 6.5271),
        ("d2p", "208Pb", 6.5983),
        ("d3n", "120Sn", 1.4669),
        ("d3n", "119Sn", 1.3103),
        ("dvpn", "208Pb", 0.4269),
        ("dvpn", "56Ni", 1.6767),
        ("qbetan", "137I", 2.0016),
        ("mde", "41Sc", 7.2779),
        ("qalpha", "238U", 4.26986),
        ("qbeta", "n", 0.782347),
    ],
)
def test_published_values(ame, name, nuclide, value):
    assert OBSERVABLES[name].of(ame.at, *parse_nuclide(nuclide)) == pytest.approx(value, abs=1e-4)


def test_identities(ame):
    def of(name, dz=0, dn=0):
        return OBSERVABLES[name].of(ame.at, ame.z + dz, ame.n + dn)

    np.testing.assert_allclose(of("d2n"), of("s2n") - of("s2n", dn=2), atol=1e-9)
    np.testing.assert_allclose(2 * of("d3p"), (-1.0) ** ame.z * (of("sp") - of("sp", 1)), atol=1e-9)
    both = np.isfinite(of("qbeta"))
    np.testing.assert_allclose(of("qbetan")[both], (of("qbeta") - of("sn", 1, -1))[both], atol=1e-9)
    assert np.isnan(of("mde")[ame.z <= ame.n]).all()


@pytest.mark.parametrize("name", OBSERVABLES)
def test_the_variance_is_that_of_joint_draws(name):
    rng = np.random.default_rng(0)
    draws = rng.normal(size=(50, 12, 12))

    def covariance(z1, n1, z2, n2):
        return (draws[:, z1, n1] * draws[:, z2, n2]).mean(axis=0)

    observable, (z, n) = OBSERVABLES[name], rng.integers(3, 9, (2, 20))
    values = np.array([observable.of(lambda z, n, d=d: d[z, n], z, n) for d in draws])
    expected = ((values - observable.constant) ** 2).mean(axis=0)
    np.testing.assert_allclose(observable.variance(covariance, z, n), expected)


def test_a_mass_that_enters_twice_has_one_error():
    masses = massbench.Masses([8, 8], [8, 9], [127.0, 131.0], [0.3, 0.4])
    twice = Observable("twice", lambda z, n: [(z, n, 1), (z, n, 1), (z, n + 5, 0)])
    assert twice.measured_sigma(masses, 8, 8) == pytest.approx(0.6)
    assert OBSERVABLES["sn"].measured_sigma(masses, 8, 9) == pytest.approx(0.5)
    assert np.isnan(OBSERVABLES["sn"].measured_sigma(masses, 8, 8))


@pytest.mark.parametrize("terms", [{}, {0: 1}, {(0, 0.5): 1}, {(0, 0): "1"}, [(0, 0, 1)]])
def test_terms_that_are_none_are_refused(terms):
    with pytest.raises(InputError, match="terms must be"):
        Observable("mine", terms)


@pytest.mark.parametrize("name", massbench.DIFFERENCES)
def test_a_measured_observable_is_a_difference_of_binding_energies(ame, name):
    value = OBSERVABLES[name].of(ame.at, 50, 70)
    found = MeasuredDifferences.of(OBSERVABLES[name], 50, 70, value, 0.01)
    expected = ame.at(found.z, found.n) - ame.at(found.partner_z, found.partner_n)
    assert found.value == pytest.approx(expected)
    assert found.sigma == pytest.approx(0.01)
