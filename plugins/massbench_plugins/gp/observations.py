"""What a process is conditioned on: residuals of masses, and of differences of two masses."""

from __future__ import annotations

from dataclasses import astuple, dataclass, field, replace
from functools import cached_property

import numpy as np

from massbench import Floats, Ints, MeasuredDifferences, Residuals

LEAST_NOISE = 1e-4
"""In MeV. It keeps the covariance positive definite where the data are exact."""


@dataclass(frozen=True, eq=False)
class Observations:
    """The masses come first, and then the differences. Both are measured less modelled."""

    masses: Residuals
    differences: MeasuredDifferences = field(default_factory=MeasuredDifferences)

    @cached_property
    def z(self) -> Ints:
        """With `n`, the sites: each mass, each difference's nuclide, and then each partner."""
        return np.concatenate([self.masses.z, self.differences.z, self.differences.partner_z])

    @cached_property
    def n(self) -> Ints:
        return np.concatenate([self.masses.n, self.differences.n, self.differences.partner_n])

    @cached_property
    def value(self) -> Floats:
        return np.concatenate([self.masses.residual, self.differences.value])

    @cached_property
    def sigma(self) -> Floats:
        stated = np.concatenate([self.masses.sigma, self.differences.sigma])
        return np.asarray(np.hypot(stated, LEAST_NOISE))

    def index(self, z: Ints, n: Ints) -> Ints:
        """For each nuclide, an observation of its mass, or −1."""
        sites = zip(self.masses.z.tolist(), self.masses.n.tolist(), strict=True)
        rows = {site: row for row, site in enumerate(sites)}
        return np.array([rows.get(site, -1) for site in zip(z.tolist(), n.tolist(), strict=True)])

    def observe(self, values: Floats) -> Floats:
        """Turn a column for each site into one for each observation, in place.

        Columns of masses may be missing from the left.
        """
        end = values.shape[1] - len(self.differences)
        values[:, end - len(self.differences) : end] -= values[:, end:]
        return values[:, :end]

    def spread(self, weights: Floats) -> Floats:
        """The transpose of `observe`: turn a weight for each observation into one for each site."""
        return np.concatenate([weights, -weights[len(self.masses.z) :]])

    def with_masses(self, new: Residuals) -> Observations:
        columns = zip(astuple(self.masses), astuple(new), strict=True)
        return replace(self, masses=Residuals(*map(np.concatenate, columns)))
