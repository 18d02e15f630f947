"""The kernel of `gp`: how the errors of a mass model are related across the nuclear chart.

Sizes (in MeV) and lengths (in nucleons) are only where tuning starts from.
"""

from functools import partial

import numpy as np

from massbench import Bools, Floats, Ints, pairing, valence
from massbench_plugins.gp.kernel import Layer, Term, gaussian, rough

Z, N, A, EXCESS = (1, 0), (0, 1), (1, 1), (-1, 1)


def mirrored(z: Ints, n: Ints) -> tuple[Ints, Ints]:
    """Coordinates that a nucleus shares with its mirror."""
    return np.minimum(z, n), np.maximum(z, n)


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
    return closed(z)


def closed_n(z: Ints, n: Ints) -> Floats:
    return closed(n)


def self_conjugate(z: Ints, n: Ints) -> Floats:
    return np.where(z == n, 1.0, 0.0)


def light(z: Ints, n: Ints) -> Floats:
    return np.asarray(np.maximum(0, 1 - (z + n) / 80))


# Patterns, which multiply a correlation.


def isotopes(dz: Ints, dn: Ints) -> Bools:
    return np.equal(dz, 0)


def isotones(dz: Ints, dn: Ints) -> Bools:
    return np.equal(dn, 0)


def itself(dz: Ints, dn: Ints) -> Bools:
    return isotopes(dz, dn) & isotones(dz, dn)


def staggered(axis: tuple[int, int], dz: Ints, dn: Ints) -> Ints:
    return 1 - 2 * ((axis[0] * dz + axis[1] * dn) & 1)


PAIRING = tuple(Term(0.1, {Z: 10, N: 10}, rough, partial(staggered, axis)) for axis in (Z, N, A))
CHAINS = Term(0.05, {N: 10}, pattern=isotopes), Term(0.05, {Z: 10}, pattern=isotones)
WHITE = Term(0.02, {}, pattern=itself)
WIGNER = Term(0.2, {A: 30}, rough), Term(0.2, {A: 30}, rough, partial(staggered, Z))

LAYERS = {
    "local": Layer((Term(0.1, {Z: 2, N: 2}, gaussian), *PAIRING), (mass, oddness), mirrored),
    "regional": Layer(
        (Term(0.2, {Z: 5, N: 5}),), (mass, near_symmetry, neutron_richness), mirrored
    ),
    "light": Layer((Term(0.2, {Z: 2, N: 2}),), (mass,), mirrored, light),
    "broad": Layer((Term(0.5, {A: 30, EXCESS: 10}), *CHAINS, WHITE), (mass,)),
    "proton shells": Layer((Term(0.2, {Z: 2, N: 10}),), (mass,), loadings=closed_z),
    "neutron shells": Layer((Term(0.2, {Z: 10, N: 2}),), (mass,), loadings=closed_n),
    "Wigner": Layer(WIGNER, (mass,), loadings=self_conjugate),
}
