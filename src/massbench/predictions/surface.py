"""A mass surface: binding energies over the chart, with the covariance of their errors."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from massbench.physics.arrays import Bools, Floats, Ints, fill_where
from massbench.physics.forms import LinearForm
from massbench.physics.masses import Masses
from massbench.physics.observables import Observable
from massbench.predictions.algebra import combine, distinct_terms, side_by_side
from massbench.predictions.selection import Chain

BINDING_ENERGY = Observable("binding_energy", {(0, 0): 1}, label="B", latex="B")


class MassSurface(ABC):
    """Binding energies and their errors, for arrays of Z and N. What it lacks is NaN."""

    @abstractmethod
    def extent(self) -> tuple[Ints, Ints]:
        """Z and N of distinct nuclides, among which are all those of its chart."""

    @abstractmethod
    def binding_energy(self, z: Ints, n: Ints) -> Floats:
        """The binding energy of each nuclide."""

    @abstractmethod
    def covariance(self, z1: Ints, n1: Ints, z2: Ints, n2: Ints) -> Floats:
        """One covariance for each pair (z1[i], n1[i]), (z2[i], n2[i])."""

    @abstractmethod
    def covariance_matrix(self, z1: Ints, n1: Ints, z2: Ints, n2: Ints) -> Floats:
        """The covariance of every first nuclide with every second one."""

    @abstractmethod
    def draws(self, z: Ints, n: Ints, count: int, seed: int) -> Floats:
        """Joint draws of the binding energies of distinct nuclides, one draw a row."""

    @property
    def correlated(self) -> bool:
        """Whether it knows how its errors vary together."""
        return False

    def is_measured(self, z: Ints, n: Ints) -> Bools:
        """Whether each nuclide's mass is a measurement."""
        return np.zeros(len(z), bool)

    def chart(self, along: Chain | None = None) -> Masses:
        """All its binding energies, or those on a chain, without their errors."""
        z, n = self.extent()
        keep = along.holds(z, n) if along else slice(None)
        return Masses(z[keep], n[keep], self.binding_energy(z[keep], n[keep]))

    def sigma(self, z: Ints, n: Ints) -> Floats:
        """The standard deviation of each mass."""
        return self.observe(BINDING_ENERGY, z, n)[1]

    def observe(self, observable: Observable, z: Ints, n: Ints) -> tuple[Floats, Floats]:
        """An observable's value for each nuclide, and its standard deviation."""
        form = observable.form(z, n)
        return form.value(self.binding_energy), np.sqrt(form.variance(self.covariance))

    def form_draws(self, form: LinearForm, count: int, seed: int) -> Floats:
        """Joint draws of a form's columns, one draw a row."""
        z, n, rows = distinct_terms(form)
        return combine(form, rows, self.draws(z, n, count, seed).T).T + form.constant

    def covariances(self, pairs: Sequence[tuple[LinearForm, LinearForm]]) -> list[Floats]:
        """For each pair of forms, the covariance of each column with its like, in one pass."""
        first, second = (side_by_side(forms) for forms in zip(*pairs, strict=True))
        ends = np.cumsum([form.z.shape[1] for form, _ in pairs])
        return np.split(first.covariance(second, self.covariance), ends[:-1])

    def form_covariance_matrix(self, first: LinearForm, second: LinearForm) -> Floats:
        """The covariance of every column of one form with every column of another."""
        (z1, n1, rows), (z2, n2, columns) = map(distinct_terms, (first, second))
        matrix = self.covariance_matrix(z1, n1, z2, n2)
        return combine(first, rows, combine(second, columns, matrix.T).T)


@dataclass(frozen=True)
class MeasuredSurface(MassSurface):
    """Measured or evaluated masses. Only a mass derived from another shares that one's error."""

    masses: Masses

    def extent(self) -> tuple[Ints, Ints]:
        return self.masses.z, self.masses.n

    def is_measured(self, z: Ints, n: Ints) -> Bools:
        return self.masses.without_estimates().holds(z, n)

    def binding_energy(self, z: Ints, n: Ints) -> Floats:
        return self.masses.at(z, n)

    def covariance(self, z1: Ints, n1: Ints, z2: Ints, n2: Ints) -> Floats:
        both = self.masses.holds(z1, n1) & self.masses.holds(z2, n2)
        return np.where(both, self.masses.covariance(z1, n1, z2, n2), np.nan)

    def covariance_matrix(self, z1: Ints, n1: Ints, z2: Ints, n2: Ints) -> Floats:
        return self.covariance(z1[:, None], n1[:, None], z2, n2)

    def draws(self, z: Ints, n: Ints, count: int, seed: int) -> Floats:
        # A stream of its own, so that these owe nothing to a model's draws with the same seed.
        normal = np.random.default_rng(seed).spawn(1)[0].standard_normal((count, len(z)))
        return self.masses.at(z, n) + self.masses.errors(z, n, normal)


@dataclass(frozen=True)
class SplicedSurface(MassSurface):
    """Measurements where there are any, and another surface elsewhere, independent of them."""

    measured: MeasuredSurface
    elsewhere: MassSurface

    @property
    def correlated(self) -> bool:
        return self.elsewhere.correlated

    def extent(self) -> tuple[Ints, Ints]:
        both = Masses(*self.elsewhere.extent(), 0.0).updated(self.measured.masses)
        return both.z, both.n

    def is_measured(self, z: Ints, n: Ints) -> Bools:
        return self.measured.masses.holds(z, n)

    def binding_energy(self, z: Ints, n: Ints) -> Floats:
        measured = self.is_measured(z, n)
        others = fill_where(~measured, self.elsewhere.binding_energy, z, n)
        return np.where(measured, self.measured.binding_energy(z, n), others)

    def covariance(self, z1: Ints, n1: Ints, z2: Ints, n2: Ints) -> Floats:
        values = self._where_measured(z1, n1, z2, n2)
        neither = ~self.is_measured(z1, n1) & ~self.is_measured(z2, n2)
        values[neither] = self.elsewhere.covariance(*(a[neither] for a in (z1, n1, z2, n2)))
        return values

    def covariance_matrix(self, z1: Ints, n1: Ints, z2: Ints, n2: Ints) -> Floats:
        values = self._where_measured(z1[:, None], n1[:, None], z2, n2)
        i, j = ~self.is_measured(z1, n1), ~self.is_measured(z2, n2)
        values[np.ix_(i, j)] = self.elsewhere.covariance_matrix(z1[i], n1[i], z2[j], n2[j])
        return values

    def draws(self, z: Ints, n: Ints, count: int, seed: int) -> Floats:
        known = self.is_measured(z, n)
        others = self.elsewhere.draws(z[~known], n[~known], count, seed)
        values = np.empty((count, len(z)))
        values[:, ~known] = others
        values[:, known] = self.measured.draws(z[known], n[known], count, seed)
        return values

    def _where_measured(self, z1: Ints, n1: Ints, z2: Ints, n2: Ints) -> Floats:
        """The covariances of the pairs that hold a measured mass; NaN if the other is missing."""
        missing = 0 * self._energies(z1, n1) + 0 * self._energies(z2, n2)
        return self.measured.masses.covariance(z1, n1, z2, n2) + missing

    def _energies(self, z: Ints, n: Ints) -> Floats:
        return self.binding_energy(z.ravel(), n.ravel()).reshape(z.shape)
