"""The smooth mass surface that every table must resemble, and where one breaks from it."""

from dataclasses import dataclass

import numpy as np

from massbench.physics.arrays import Bools, Floats, Ints
from massbench.physics.masses import MAX_N, Masses, in_range, nuclide_key
from massbench.physics.nuclides import nuclide_name
from massbench.physics.shells import pairing, valence

JUMP = 10.0
"""The step between neighbours, beyond the liquid drop's own, that no shell closure explains."""

_MANY = 8
"""Breaks in one chain that are no accident. One stray value makes up to three in its chain."""

_VALENCE = valence(np.arange(MAX_N + 1))


def liquid_drop(z: Ints, n: Ints) -> Floats:
    """A rough binding energy, fitted to the AME and the HFB, FRDM, BSkG and WS4 tables at once."""
    a = z + n
    radius, asymmetry = np.cbrt(a), (n - z) / a
    energy = (
        15.364 * a
        - 16.978 * radius**2
        - 0.6846 * z * (z - 1) / radius
        - 28.229 * a * asymmetry**2 / (1 + 1.5 / radius)
        - 5.77 * np.abs(asymmetry)
        + 10.87 * pairing(z, n) / np.sqrt(a)
        + 6.39 * np.exp(-(_VALENCE[z] + _VALENCE[n]) / 6) * np.maximum(radius - 3, 0)
    )
    # It fails for the lightest nuclei, which are never far from unbound.
    return np.asarray(np.where(a < 7, np.maximum(energy, 0), energy), np.float64)


def tolerance(z: Ints, n: Ints) -> Floats:
    """How far from the liquid drop a real table strays. Models part ways at the drip lines."""
    asymmetry = 1.8 * (n - z) ** 2 / (z + n)
    width: Floats = 15 + 0.1 * (z + n) + np.where(n > z, asymmetry, np.minimum(asymmetry, 15))
    return width


def is_far(z: Ints, n: Ints, binding_energy: Floats) -> Bools:
    """Whether each value is farther from the liquid drop than any real table's."""
    return np.abs(binding_energy - liquid_drop(z, n)) > tolerance(z, n)


@dataclass(frozen=True)
class Breaks:
    """The nuclides whose mass jumps from that of the isotope or isotone before."""

    z: Ints
    n: Ints
    size: Floats
    region: str
    """Where they are too many to be strays, such as `Z ≥ 101`. Empty if nowhere."""

    def __str__(self) -> str:
        worst = int(self.size.argmax())
        name = nuclide_name(int(self.z[worst]), int(self.n[worst]))
        return (
            f"{len(self.size)} of the steps between neighbours exceed {JUMP:g} MeV,"
            f" up to {self.size[worst]:.0f} MeV at {name}"
        )


def find_breaks(masses: Masses) -> Breaks:
    """Compare each nuclide with its neighbours, once the smooth trend is taken out."""
    inside = in_range(masses.z, masses.n)
    z, n = masses.z[inside], masses.n[inside]
    residual = masses.binding_energy[inside] - liquid_drop(z, n)
    rows, sizes = [], []
    for key, widening in ((nuclide_key(z, n), 0), (nuclide_key(n, z), 1)):
        order = np.argsort(key, kind="stable")
        gap, step = np.diff(key[order]), np.abs(np.diff(residual[order]))
        # A table of even Z has neighbours two apart, whose steps are twice as large.
        broken = (gap <= 2) & (step > JUMP * gap**widening)
        rows.append(order[1:][broken])
        sizes.append(step[broken])
    at = np.concatenate(rows)
    region = _region("Z", z[at], z) or _region("N", n[at], n)
    return Breaks(z[at], n[at], np.concatenate(sizes), region)


def _region(letter: str, broken: Ints, every: Ints) -> str:
    chains = np.flatnonzero(np.bincount(broken) >= _MANY)
    if not len(chains):
        return ""
    first, last = chains[0], chains[-1]
    # The region runs on through neighbouring chains that have any break.
    while np.isin([last + 1, last + 2], broken).any():
        last += 1
    if first == last:
        return f"{letter} = {first}"
    return f"{letter} ≥ {first}" if last >= every.max() - 2 else f"{letter} = {first} to {last}"


def expected(known: Masses, z: Ints, n: Ints) -> tuple[Floats, Floats]:
    """Binding energies and their uncertainties: the known ones, or else what neighbours suggest."""
    rows = known.index(z, n)
    value, sigma = known.binding_energy[rows], known.sigma[rows]
    if (beyond := rows < 0).any():
        from scipy.spatial import KDTree

        z, n = z[beyond], n[beyond]
        steps, nearest = KDTree(np.column_stack([known.z, known.n])).query(
            np.column_stack([z, n]), 4
        )
        residual = known.binding_energy - liquid_drop(known.z, known.n)
        value[beyond] = liquid_drop(z, n) + residual[nearest].mean(axis=1)
        # Five times this holds 99.9% of the values in the bundled tables.
        sigma[beyond] = (0.5 + 0.4 * np.min(steps, axis=1)) * (1 + 30 / (z + n))
    return value, sigma
