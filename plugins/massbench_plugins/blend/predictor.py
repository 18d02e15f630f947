"""The members' mean, corrected by a Gaussian process that also learns their local weights."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from massbench import Auxiliary, Floats, Ints, Masses, Model
from massbench_plugins.blend.isospin import (
    analogue_shell_correction,
    with_analogue_states,
    with_mirror_symmetry,
)
from massbench_plugins.blend.members import tabulate
from massbench_plugins.blend.structure import with_weights
from massbench_plugins.gp.learning import learn, residuals
from massbench_plugins.gp.posterior import Posterior

BLOCK = 200
"""Nuclei in a block of the tuning."""


def blend(train: Masses, models: Mapping[str, Model], auxiliary: Auxiliary) -> Blend:
    chart, values = tabulate(train, models)
    values = with_analogue_states(chart, with_mirror_symmetry(chart, values))
    mean = Masses(chart.z, chart.n, values.mean(axis=1))
    extend = partial(with_weights, chart, values)
    data = residuals(mean, train)
    process = learn(data, mean, auxiliary, BLOCK, extend, mean.holds, analogue_shell_correction)
    return Blend(mean, process, train)


@dataclass(frozen=True, eq=False)
class Blend:
    """Binding energies, with the covariance of their errors."""

    mean: Masses
    """The members' plain mean."""
    process: Posterior
    train: Masses

    def nuclides(self) -> tuple[Ints, Ints]:
        return self.mean.z, self.mean.n

    def predict(self, z: Ints, n: Ints) -> Floats:
        return self.mean.at(z, n) + self.process.predict(z, n)

    def sigma(self, z: Ints, n: Ints) -> Floats:
        return self.process.sigma(z, n)

    def covariance(self, z1: Ints, n1: Ints, z2: Ints, n2: Ints) -> Floats:
        return self.process.covariance(z1, n1, z2, n2)

    def covariance_matrix(self, z1: Ints, n1: Ints, z2: Ints, n2: Ints) -> Floats:
        return self.process.covariance_matrix(z1, n1, z2, n2)

    def sample(self, z: Ints, n: Ints, count: int, rng: np.random.Generator) -> Floats:
        return self.process.sample(z, n, count, rng)

    def updated(self, new: Masses) -> Blend:
        """The same prior, conditioned on further measurements too."""
        return replace(self, process=self.process.updated(residuals(self.mean, new)))

    def leave_one_out(self) -> Floats:
        energies = self.mean.at(self.train.z, self.train.n)
        used = np.isfinite(energies)
        energies[used] += self.process.leave_one_out()[: used.sum()]
        return energies
