"""The members' mean, corrected by a Gaussian process that also learns their local weights."""

from __future__ import annotations

import numpy as np

from massbench import Context, Floats, Ints, Masses, Residuals
from massbench_plugins.blend.members import tabulate
from massbench_plugins.gp.chart import LAYERS, N, Z, covariates
from massbench_plugins.gp.kernel import Layer, Term
from massbench_plugins.gp.posterior import learn


class Blend:
    """Binding energies, with the covariance of their errors."""

    def __init__(self, train: Masses, context: Context) -> None:
        self._mean, values = tabulate(train, context)
        self._deviations = values - self._mean.binding_energy[:, None]
        self._train = train
        self._used = self._mean.holds(train.z, train.n)
        used = train.where(self._used)
        residual = used.binding_energy - self._mean.at(used.z, used.n)
        terms = (Term("global", 0.2, {}), Term("local", 0.2, {Z: 10, N: 10}))
        weights = Layer("weights", terms, covariates, loadings=self._loadings)
        self._process = learn((*LAYERS, weights), Residuals(used.z, used.n, residual, used.sigma))

    def _loadings(self, z: Ints, n: Ints) -> Floats:
        return self._deviations[self._mean.index(z, n)]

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

    def sample(self, z: Ints, n: Ints, count: int, rng: np.random.Generator) -> Floats:
        return self._process.sample(*self._inside(z, n), count, rng)

    def leave_one_out(self) -> Floats:
        energies = self._mean.at(self._train.z, self._train.n)
        energies[self._used] += self._process.leave_one_out()
        return energies
