"""Linear forms in binding energies: their values, and their covariances cᵀΣc."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from massbench.physics.arrays import Bools, Floats, Ints, checksum, fill_where
from massbench.physics.masses import Masses

Function: TypeAlias = Callable[[Ints, Ints], Floats]
"""A number for each nuclide (z[i], n[i])."""
Covariance: TypeAlias = Callable[[Ints, Ints, Ints, Ints], Floats]
"""A covariance for each pair (z1[i], n1[i]), (z2[i], n2[i])."""


@dataclass(frozen=True, eq=False)
class LinearForm:
    """Σₖ coefficient[k, i] · B(z[k, i], n[k, i]) + constant, for each column i.

    A column has no value if a coefficient is NaN, or if it needs a mass that is missing.
    """

    z: Ints
    n: Ints
    coefficient: Floats
    constant: float = 0.0

    @property
    def checksum(self) -> str:
        """Equal for forms that are the same."""
        return checksum(self.z, self.n, self.coefficient, np.array(self.constant))

    @property
    def needed(self) -> Bools:
        """The terms whose mass must be looked up."""
        exists = (self.z >= 0) & (self.n >= 0) & (self.z + self.n > 0)
        return np.asarray(exists & (self.coefficient != 0) & ~np.isnan(self.coefficient))

    def value(self, binding_energy: Function) -> Floats:
        """Each column's value, with all its masses from one source."""
        terms = self.coefficient * fill_where(self.needed, binding_energy, self.z, self.n)
        return np.asarray(terms.sum(axis=0, where=self.coefficient != 0) + self.constant)

    def covariance(self, other: LinearForm, covariance: Covariance) -> Floats:
        """The covariance of each column with the same column of `other`."""
        weights = self.coefficient[:, None] * other.coefficient
        pairs = np.broadcast_arrays(self.z[:, None], self.n[:, None], other.z, other.n)
        terms = weights * fill_where(self.needed[:, None] & other.needed, covariance, *pairs)
        return np.asarray(terms.sum(axis=(0, 1), where=weights != 0))

    def variance(self, covariance: Covariance) -> Floats:
        """Each column's variance."""
        # Rounding can leave it just below zero.
        return np.maximum(self.covariance(self, covariance), 0)

    def touches(self, masses: Masses) -> Bools:
        """Whether each column needs any of these masses."""
        return np.asarray((self.needed & masses.holds(self.z, self.n)).any(axis=0))
