import pickle

import numpy as np
import pytest

from massbench import Masses
from massbench.physics.chart import formula_chart, isotopic_distance
from massbench.physics.energies import electron_term, to_binding_energy, to_mass_excess


@pytest.mark.parametrize("seed", range(5))
def test_lookup_agrees_with_a_dictionary(seed):
    rng = np.random.default_rng(seed)
    held = {(z, n): rng.normal() for z, n in rng.integers(0, 12, (60, 2)).tolist()}
    masses = Masses(*np.array(list(held)).T, list(held.values()))
    z, n = rng.integers(-2, 15, (2, 300))
    expected = [held.get(pair, np.nan) for pair in zip(z.tolist(), n.tolist(), strict=True)]
    np.testing.assert_array_equal(masses.at(z, n), expected)


def test_masses_cannot_be_written_to_even_after_pickling():
    masses = pickle.loads(pickle.dumps(Masses([8], [8], [127.6])))
    with pytest.raises(ValueError, match="WRITEABLE"):
        masses.binding_energy.setflags(write=True)


def test_a_nuclide_cannot_appear_twice():
    with pytest.raises(ValueError, match="twice"):
        Masses([8, 8], [8, 8], [1.0, 2.0])


def test_newer_values_replace_and_add():
    both = Masses([8, 9], [8, 9], [1.0, 2.0]).updated(Masses([9, 10], [9, 9], [3.0, 4.0]))
    assert both.binding_energy.tolist() == [1.0, 3.0, 4.0]


def test_conversions_invert_each_other():
    z, n, excess = np.array([82]), np.array([126]), np.array([-21.7485])
    assert to_binding_energy(z, n, excess) == pytest.approx(1636.4302, abs=1e-4)
    assert to_mass_excess(z, n, to_binding_energy(z, n, excess)) == pytest.approx(excess)
    assert electron_term(z) == pytest.approx(0.567, abs=1e-3)


def test_distance_is_along_the_isotopic_chain():
    measured = Masses([50, 50, 51], [60, 64, 70], [1.0, 1.0, 1.0])
    distance = isotopic_distance(np.array([50, 50, 50, 52]), np.array([70, 61, 64, 70]), measured)
    np.testing.assert_array_equal(distance, [6, 1, 0, np.nan])


def test_the_formula_chart_holds_every_measured_nucleus():
    import massbench

    measured = massbench.load_dataset().masses.measured()
    z, n = formula_chart()
    assert Masses(z, n, np.zeros(len(z))).holds(measured.z, measured.n).all()
