"""The layers that every residual has: how a model's errors are related across the chart.

Sizes (in MeV), lengths (in nucleons) and slopes are only where tuning starts from.
"""

from functools import partial

import numpy as np

from massbench import MAGIC_NUMBERS, Floats, Ints, in_range, pairing, valence
from massbench_plugins.gp.correlations import (
    EXCESS,
    A,
    N,
    Z,
    gaussian,
    isotones,
    isotopes,
    itself,
    matern12,
    staggered,
)
from massbench_plugins.gp.kernel import Layer, Term

SHELL_GAP = 4
"""In nucleons. It is even, so that it keeps each parity."""

# Coordinates, in which a layer's correlations are stationary.


def mirrored(z: Ints, n: Ints) -> tuple[Ints, Ints]:
    """Coordinates that a nucleus shares with its mirror."""
    return np.minimum(z, n), np.maximum(z, n)


def shell_by_shell(z: Ints, n: Ints) -> tuple[Ints, Ints]:
    """Coordinates with a gap after each magic number, where a new shell's orbits begin."""
    closures = MAGIC_NUMBERS[1:]  # The chart starts at the first.
    u, v = (x + SHELL_GAP * np.searchsorted(closures, x) for x in (z, n))
    return u, v


def mirrored_shells(z: Ints, n: Ints) -> tuple[Ints, Ints]:
    return mirrored(*shell_by_shell(z, n))


# Covariates, in which the logarithm of an amplitude is linear.


def mass(z: Ints, n: Ints) -> Floats:
    return np.log((z + n) / 100)


def oddness(z: Ints, n: Ints) -> Floats:
    return -pairing(z, n) / 2


def near_symmetry(z: Ints, n: Ints) -> Floats:
    return np.exp(-abs(n - z) / 2)


def neutron_richness(z: Ints, n: Ints) -> Floats:
    """From Green's line of stability. It saturates, since its slope is learned near that line."""
    a = z + n
    return np.tanh(10 * ((n - z) / a - 0.4 * a / (a + 200))) / 2


# Loadings, which confine a layer to some nuclides.


def closed(nucleons: Ints) -> Floats:
    """1 at a magic number, falling to 0 three nucleons away."""
    return np.maximum(0, 1 - valence(nucleons) / 3) ** 2


def closed_z(z: Ints, n: Ints) -> Floats:
    return closed(z) * in_range(z, n)


def closed_n(z: Ints, n: Ints) -> Floats:
    return closed(n) * in_range(z, n)


def self_conjugate(z: Ints, n: Ints) -> Floats:
    return np.where(z == n, 1.0, 0.0)


def light(z: Ints, n: Ints) -> Floats:
    return np.asarray(np.maximum(0, 1 - (z + n) / 80))


PAIRING = tuple(Term(0.1, {Z: 15, N: 20}, matern12, partial(staggered, x)) for x in (Z, N, A))
CHAINS = Term(0.03, {N: 15}, pattern=isotopes), Term(0.03, {Z: 15}, pattern=isotones)
WHITE = Term(0.005, {}, pattern=itself)
WIGNER = tuple(Term(0.15, {Z: 20, N: 20}, matern12, p) for p in (None, partial(staggered, Z)))

LAYERS = {
    "local": Layer(
        (Term(0.1, {Z: 2, N: 2}, gaussian), *PAIRING),
        {mass: -0.5, oddness: 0.5},
        mirrored_shells,
    ),
    "regional": Layer(
        (Term(0.2, {Z: 5, N: 5}),), {mass: 0, near_symmetry: 0, neutron_richness: 0}, mirrored
    ),
    "light": Layer((Term(0.6, {A: 4, EXCESS: 3}),), {mass: 0}, mirrored, light),
    "broad": Layer((Term(0.6, {A: 60, EXCESS: 15}), *CHAINS, WHITE), {mass: 0}),
    "proton shells": Layer((Term(0.3, {Z: 1.5, N: 15}),), {mass: 0.5}, loadings=closed_z),
    "neutron shells": Layer((Term(0.3, {Z: 10, N: 1.5}),), {mass: 0.5}, loadings=closed_n),
    "Wigner": Layer(WIGNER, {mass: -0.5}, loadings=self_conjugate),
}
