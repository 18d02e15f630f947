"""Stationary correlations between two nuclides, as functions of the offset between them."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from massbench import Bools, Floats, Ints

Shape: TypeAlias = Callable[[Floats], tuple[Floats, Floats]]
"""From r², the correlation and its derivative by −r²/2."""
Pattern: TypeAlias = Callable[[Ints, Ints], Bools | Ints]
"""From the offset, a factor that picks out chains or parities."""
Axis: TypeAlias = tuple[int, int]
"""A direction on the lattice, as the coefficients of its two coordinates."""

Z, N, A, EXCESS = (1, 0), (0, 1), (1, 1), (-1, 1)


def matern12(r2: Floats) -> tuple[Floats, Floats]:
    r = np.sqrt(r2)
    value = np.exp(-r)
    return value, value / np.maximum(r, 1e-12)


def matern32(r2: Floats) -> tuple[Floats, Floats]:
    r = np.sqrt(3 * r2)
    decay = np.exp(-r)
    return (1 + r) * decay, 3 * decay


def gaussian(r2: Floats) -> tuple[Floats, Floats]:
    value = np.exp(-np.minimum(r2, 200) / 2)  # Underflow is slow.
    return value, value


def isotopes(dz: Ints, dn: Ints) -> Bools:
    return np.equal(dz, 0)


def isotones(dz: Ints, dn: Ints) -> Bools:
    return np.equal(dn, 0)


def itself(dz: Ints, dn: Ints) -> Bools:
    return isotopes(dz, dn) & isotones(dz, dn)


def staggered(axis: Axis, dz: Ints, dn: Ints) -> Ints:
    """−1 for an odd offset along the axis, and 1 for an even one."""
    return 1 - 2 * ((axis[0] * dz + axis[1] * dn) & 1)
