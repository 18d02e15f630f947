"""The members' mean, corrected by a Gaussian process that also learns their local weights."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy

import numpy as np

from massbench import Floats, Ints, Masses, Model, Residuals
from massbench_plugins.blend.members import tabulate
from massbench_plugins.blend.structure import layers, with_mirror_symmetry
from massbench_plugins.gp.posterior import learn


class Blend:
    """Binding energies, with the covariance of their errors."""

    def __init__(self, train: Masses, models: Mapping[str, Model]) -> None:
        chart, values = tabulate(train, models)
        values = with_mirror_symmetry(chart, values)
        self._mean = Masses(chart.z, chart.n, values.mean(axis=1))
        self._train, self._used = train, chart.holds(train.z, train.n)
        used = train.where(self._used)
        residual = used.binding_energy - self._mean.at(used.z, used.n)
        kernel = layers(chart, values, train.holds(chart.z, chart.n))
        self._process = learn(kernel, Residuals(used.z, used.n, residual, used.sigma))

    def _inside(self, z: Ints, n: Ints) -> tuple[Ints, Ints]:
        """Z and N, with those off the chart put out of range, where the process gives NaN."""
        return np.where(self._mean.holds(z, n), z, 0), n

    def nuclides(self) -> tuple[Ints, Ints]:
        return self._mean.z, self._mean.n

    def predict(self, z: Ints, n: Ints) -> Floats:
        return self._mean.at(z, n) + self._process.predict(*self._inside(z, n))

    def sigma(self, z: Ints, n: Ints) -> Floats:
        return self._process.sigma(*self._inside(z, n))

    def covariance(self, z1: Ints, n1: Ints, z2: Ints, n2: Ints) -> Floats:
        return self._process.covariance(*self._inside(z1, n1), *self._inside(z2, n2))

    def covariance_matrix(self, z1: Ints, n1: Ints, z2: Ints, n2: Ints) -> Floats:
        return self._process.covariance_matrix(*self._inside(z1, n1), *self._inside(z2, n2))

    def updated(self, new: Masses) -> Blend:
        """The same prior, conditioned on further measurements too."""
        new = new.where(self._mean.holds(new.z, new.n))
        residual = new.binding_energy - self._mean.at(new.z, new.n)
        blend = copy(self)
        blend._process = self._process.updated(Residuals(new.z, new.n, residual, new.sigma))
        return blend

    def sample(self, z: Ints, n: Ints, count: int, rng: np.random.Generator) -> Floats:
        return self._process.sample(*self._inside(z, n), count, rng)

    def leave_one_out(self) -> Floats:
        energies = self._mean.at(self._train.z, self._train.n)
        energies[self._used] += self._process.leave_one_out()
        return energies
