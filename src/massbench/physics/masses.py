"""A set of nuclear masses: a model's table, an AME edition, a training set."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from massbench.physics.arrays import Bools, Floats, Ints, checksum, frozen

LIGHTEST = 8
"""Formulas, corrections and scores hold for Z and N from here on."""

MAX_Z, MAX_N = 200, 600
"""No table reaches this far: larger numbers are a misread."""


def in_range(z: Ints, n: Ints) -> Bools:
    """Whether formulas, corrections and scores apply to these nuclides.

    Parameters
    ----------
    z, n : array of int
        Proton and neutron numbers.

    Returns
    -------
    array of bool
        True where Z and N are both 8 or more.
    """
    return (z >= LIGHTEST) & (n >= LIGHTEST)


def nuclide_key(z: Ints, n: Ints) -> Ints:
    """One integer for each nuclide, which sorts by Z and then by N."""
    return (z << 32) + n


@dataclass(frozen=True, eq=False, init=False)
class Masses:
    """Binding energies of distinct nuclides, sorted by Z and N, in arrays that cannot be changed.

    Attributes
    ----------
    z, n : array of int
        Proton and neutron numbers.
    binding_energy : array of float
        In MeV. A nuclide for which it is NaN is left out.
    sigma : array of float
        The experimental uncertainty in MeV, 0 where there is none.
    estimated : array of bool
        True for the AME's ``#`` values.
    anchor : array of int
        For a mass that is another's plus a measured difference, and so shares its error, the
        `nuclide_key` of that other. Otherwise -1.

    Examples
    --------
    >>> import massbench
    >>> measured = massbench.load_dataset(2020).masses.measured()
    >>> len(measured), len(measured.where(measured.z == 50))
    (2457, 35)
    >>> measured.at([82], [126]).round(2)
    array([1636.43])
    """

    z: Ints
    n: Ints
    binding_energy: Floats
    sigma: Floats
    estimated: Bools
    anchor: Ints

    def __init__(
        self,
        z: ArrayLike,
        n: ArrayLike,
        binding_energy: ArrayLike,
        sigma: ArrayLike = 0.0,
        estimated: ArrayLike = False,
        anchor: ArrayLike = -1,
    ) -> None:
        energy = np.asarray(binding_energy, float)
        columns = np.broadcast_arrays(z, n, energy, sigma, estimated, anchor)
        rows = np.flatnonzero(~np.isnan(columns[2]))
        rows = rows[np.lexsort((columns[1][rows], columns[0][rows]))]
        types = (np.int64, np.int64, np.float64, np.float64, np.bool_, np.int64)
        for field, column, dtype in zip(fields(self), columns, types, strict=True):
            object.__setattr__(self, field.name, frozen(column[rows], dtype))
        if not np.diff(self._keys).all():
            raise ValueError("a nuclide appears twice among these masses")

    def __len__(self) -> int:
        return len(self.z)

    def __reduce__(self) -> tuple[type[Masses], tuple[Any, ...]]:
        return Masses, self._columns

    @property
    def _columns(self) -> tuple[Any, ...]:
        return self.z, self.n, self.binding_energy, self.sigma, self.estimated, self.anchor

    @cached_property
    def _keys(self) -> Ints:
        return frozen(nuclide_key(self.z, self.n), np.int64)

    @cached_property
    def checksum(self) -> str:
        """The SHA-256 of the values, whatever file they were read from."""
        return checksum(*self._columns[: None if (self.anchor >= 0).any() else -1])

    @cached_property
    def _anchor_rows(self) -> Ints:
        """The row whose error each row includes, or -1. It is the more precise of the two."""
        z, n = np.divmod(self.anchor, nuclide_key(np.array(1), np.array(0)))
        return np.where(self.sigma_at(z, n) < self.sigma, self.index(z, n), -1)

    def index(self, z: Ints, n: Ints) -> Ints:
        """The row of each nuclide, or -1 where it is not here."""
        wanted = nuclide_key(np.asarray(z, np.int64), np.asarray(n, np.int64))
        rows = np.searchsorted(self._keys, wanted)
        found = (rows < len(self)) & (np.append(self._keys, 0)[rows] == wanted)
        return np.where(found, rows, -1)

    def holds(self, z: Ints, n: Ints) -> Bools:
        """Whether each nuclide is here."""
        return self.index(z, n) >= 0

    def at(self, z: Ints, n: Ints) -> Floats:
        """The binding energy of each nuclide, NaN where it is not here."""
        return np.append(self.binding_energy, np.nan)[self.index(z, n)]

    def sigma_at(self, z: Ints, n: Ints) -> Floats:
        """The uncertainty of each nuclide, NaN where it is not here or none was given."""
        exact = (self.z == 6) & (self.n == 6)  # carbon-12 defines the unit
        given = np.where((self.sigma > 0) | exact, self.sigma, np.nan)
        return np.append(given, np.nan)[self.index(z, n)]

    def covariance(self, z1: Ints, n1: Ints, z2: Ints, n2: Ints) -> Floats:
        """Of each pair of nuclides: 0, unless they are one or go back to the same `anchor`."""
        i, j = self.index(z1, n1), self.index(z2, n2)
        sigma, up = np.append(self.sigma_at(self.z, self.n), np.nan), self._anchor_rows
        while (up >= 0).any() and (apart := (i != j) & (i >= 0) & (j >= 0)).any():
            first = self.sigma[i] > self.sigma[j]
            i, j = np.where(apart & first, up[i], i), np.where(apart & ~first, up[j], j)
        return np.where((z1 == z2) & (n1 == n2) | (i == j) & (i >= 0), sigma[i] ** 2, 0.0)

    def errors(self, z: Ints, n: Ints, normal: Floats) -> Floats:
        """Draws of these masses' errors, from standard normal ones of shape (draws, nuclides)."""
        errors, up = np.nan_to_num(self.sigma_at(z, n)) * normal, self._anchor_rows
        tied = np.isin(self.index(z, n), [*np.flatnonzero(up >= 0), *up[up >= 0]])
        z, n = z[tied], n[tied]
        variances, axes = np.linalg.eigh(self.covariance(z[:, None], n[:, None], z, n))
        errors[:, tied] = normal[:, tied] * np.sqrt(variances.clip(0)) @ axes.T
        return errors

    def where(self, keep: Bools) -> Masses:
        """The rows for which `keep` is true."""
        return Masses(*(column[keep] for column in self._columns))

    def without_estimates(self) -> Masses:
        """The rows that are not `#` values, however light."""
        return self.where(~self.estimated)

    def measured(self) -> Masses:
        """What may be trained on and scored against: no estimates, and Z, N ≥ 8."""
        return self.where(~self.estimated & in_range(self.z, self.n))

    def updated(self, newer: Masses) -> Masses:
        """These masses, with those of `newer` added or put in their place."""
        kept = self.where(~newer.holds(self.z, self.n))
        # A mass owes nothing to a value that took the place of its anchor.
        columns = *kept._columns[:-1], np.where(np.isin(kept.anchor, newer._keys), -1, kept.anchor)
        return Masses(*map(np.concatenate, zip(columns, newer._columns, strict=True)))
