"""The kernel of `gp`: how the errors of a mass model are related across the nuclear chart."""

import numpy as np

from massbench import Bools, Floats, Ints, valence
from massbench_plugins.gp.kernel import Layer, Term, rough

Z, N, A, EXCESS = (1, 0), (0, 1), (1, 1), (-1, 1)


def covariates(z: Ints, n: Ints) -> Floats:
    """What the logarithm of an amplitude is linear in."""
    return np.column_stack(
        [np.log((z + n) / 100), np.exp(-abs(n - z) / 2), np.exp(-valence(z)) + np.exp(-valence(n))]
    )


def mirrored(z: Ints, n: Ints) -> tuple[Ints, Ints]:
    return np.minimum(z, n), np.maximum(z, n)


def same_z(dz: Ints, dn: Ints) -> Bools:
    return np.equal(dz, 0)


def same_n(dz: Ints, dn: Ints) -> Bools:
    return np.equal(dn, 0)


def same_nuclide(dz: Ints, dn: Ints) -> Bools:
    return same_z(dz, dn) & same_n(dz, dn)


def same_parities(dz: Ints, dn: Ints) -> Bools:
    return np.equal((dz | dn) % 2, 0)


LAYERS = (
    Layer("broad", (Term("broad", 0.5, {A: 30, EXCESS: 10}),), covariates),
    Layer(
        "local",
        (
            Term("local", 0.2, {Z: 5, N: 5}),
            Term("isotopes", 0.1, {N: 10}, pattern=same_z),
            Term("isotones", 0.1, {Z: 10}, pattern=same_n),
            Term("parity", 0.05, {Z: 10, N: 10}, rough, same_parities),
            Term("white", 0.05, {}, pattern=same_nuclide),
        ),
        covariates,
    ),
    Layer(
        "mirror",
        (Term("local", 0.1, {Z: 3, N: 3}), Term("white", 0.05, {}, pattern=same_nuclide)),
        covariates,
        mirrored,
    ),
)
