"""The geography of the nuclear chart."""

import numpy as np

from massbench.physics.arrays import Floats, Ints
from massbench.physics.masses import LIGHTEST, Masses

HEAVIEST_ELEMENT = 120


def formula_chart() -> tuple[Ints, Ints]:
    """The nuclides that stand for "all" where a model has no end: past both drip lines.

    8 ≤ Z ≤ 120, N ≥ 8 and Z²/150 + Z/2 ≤ N ≤ 2.6·Z + 10.
    """
    z, n = np.mgrid[LIGHTEST : HEAVIEST_ELEMENT + 1, LIGHTEST : 3 * HEAVIEST_ELEMENT]
    inside = (150 * n >= z**2 + 75 * z) & (10 * n <= 26 * z + 100)
    return z[inside], n[inside]


def isotopic_distance(z: Ints, n: Ints, measured: Masses) -> Floats:
    """How many neutrons each nuclide lies from a measured isotope of the same element.

    Parameters
    ----------
    z, n : array of int
        Proton and neutron numbers.
    measured : Masses
        The nuclides to measure from.

    Returns
    -------
    array of float
        The least difference in N, or NaN where the element has no measured isotope.
    """
    distance = np.full(len(z), np.nan)
    for element in np.intersect1d(z, measured.z):
        chain = z == element
        distance[chain] = np.abs(n[chain, None] - measured.n[measured.z == element]).min(axis=1)
    return distance


def stability_offset(z: Ints, n: Ints) -> Floats:
    """Protons short of the liquid drop's line of beta stability: positive if neutron-rich."""
    a = z + n
    offset: Floats = a / (1.98 + 0.0155 * a ** (2 / 3)) - z
    return offset
