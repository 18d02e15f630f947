"""A Gaussian process conditioned on measurements: its mean, covariance and joint draws."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.linalg import blas, cho_solve, cholesky, lapack, solve_triangular

from massbench import Bools, Floats, Ints, Residuals, in_range
from massbench_plugins.gp.draws import prior_draws
from massbench_plugins.gp.kernel import Kernel
from massbench_plugins.gp.observations import Observations
from massbench_plugins.gp.prior import Prior

TILE = 256
"""Large matrices are built so many rows at a time."""

BATCH = 3000
"""Covariances are computed for about so many nuclides at a time."""

FACTORISED = 2000
"""Up to so many nuclides are drawn from their own covariance matrix, and more on the lattice."""


class Posterior:
    """The residual of the true mass, given the observations. It is NaN where `covers` is false."""

    def __init__(
        self, kernel: Kernel, data: Observations, covers: Callable[[Ints, Ints], Bools] = in_range
    ) -> None:
        self.kernel, self.data, self._covers = kernel, data, covers
        # In every Prior here, the observed nuclides follow those asked for.
        self._sites = np.arange(-len(data.z), 0)
        upper = self._upper_triangle(Prior(kernel, data.z, data.n))
        self._factor = cholesky(upper.T, lower=True, overwrite_a=True, check_finite=False)
        self._alpha = self._solve(data.value)

    def predict(self, z: Ints, n: Ints) -> Floats:
        prior, asked, rows = self._prior(z, n)
        means = prior.times(asked, self._sites, self.data.spread(self._alpha))
        return np.append(means, np.nan)[rows]

    def leave_one_out(self) -> Floats:
        """Each measured residual, as predicted from all the other observations."""
        surprises = self._alpha / np.einsum("ij,ij->j", self._whitener, self._whitener)
        return np.asarray(self.data.value - surprises)[: len(self.data.masses.z)]

    def sigma(self, z: Ints, n: Ints) -> Floats:
        return np.sqrt(self.covariance(z, n, z, n))

    def covariance(self, z1: Ints, n1: Ints, z2: Ints, n2: Ints) -> Floats:
        prior, asked, rows = self._prior(np.r_[z1, z2], np.r_[n1, n2])
        pairs = np.sort(rows.reshape(2, -1), axis=0)
        result = np.full(len(z1), np.nan)
        for top in range(0, len(asked), BATCH):
            batch = (pairs[0] >= top) & (pairs[0] < top + BATCH)
            needed, position = np.unique(pairs[:, batch].ravel(), return_inverse=True)
            explained = list(self._explained(prior, needed))
            taken = [explained[i].dot(explained[j]) for i, j in position.reshape(2, -1).T.tolist()]
            result[batch] = prior.pairs(*pairs[:, batch]) - taken
        return result

    def covariance_matrix(self, z1: Ints, n1: Ints, z2: Ints, n2: Ints) -> Floats:
        if len(z1) < len(z2):
            return self.covariance_matrix(z2, n2, z1, n1).T
        prior, _, rows = self._prior(np.r_[z1, z2], np.r_[n1, n2])
        many, few = np.split(rows, [len(z1)])
        inside = np.ix_(many >= 0, few >= 0)
        many, few = many[many >= 0], few[few >= 0]
        result = np.full((len(z1), len(z2)), np.nan)
        if np.array_equal(many, few):
            result[inside] = self._among(prior, few)
        else:
            weights = self._solve(self._cross(prior, few).T)
            result[inside] = prior.matrix(many, few) - self._cross(prior, many) @ weights
        return result

    def sample(self, z: Ints, n: Ints, count: int, rng: np.random.Generator) -> Floats:
        """Joint draws of the error, a row each."""
        prior, asked, rows = self._prior(z, n)
        if len(asked) <= FACTORISED:
            factor = np.linalg.cholesky(self._among(prior, asked))
            draws = rng.standard_normal((count, len(asked))) @ factor.T
        else:
            # Matheron's rule: a draw of the prior, less its prediction from mock measurements.
            draws, mock = np.hsplit(prior_draws(prior, count, rng), [len(asked)])
            noise = self.data.sigma * rng.standard_normal((count, len(self._alpha)))
            weights = self._solve((self.data.observe(mock) + noise).T).T
            for top in range(0, len(asked), BATCH):
                batch = np.s_[top : top + BATCH]
                draws[:, batch] -= weights @ self._cross(prior, asked[batch]).T
        return np.column_stack([draws, np.full(count, np.nan)])[:, rows]

    def updated(self, new: Residuals) -> Posterior:
        """The same prior, conditioned on further measurements too."""
        return Posterior(self.kernel, self.data.with_masses(new), self._covers)

    def _upper_triangle(self, prior: Prior) -> Floats:
        """Of the observations' covariance, noise included."""
        observe, upper = self.data.observe, np.diag(self.data.sigma**2)
        count = len(self.data.masses.z)
        masses, ends = np.split(self._sites, [count])
        for top in range(0, count, TILE):
            tile = observe(prior.matrix(masses[top : top + TILE], self._sites[top:]))
            upper[top : top + len(tile), top:] += tile
        upper[count:, count:] += observe(observe(prior.matrix(ends, ends)).T)
        return upper

    def _prior(self, z: Ints, n: Ints) -> tuple[Prior, Ints, Ints]:
        """A prior for the distinct nuclides covered, their rows, and each given one's or −1."""
        inside = self._covers(z, n)
        keys = (z[inside].astype(np.int64) << 32) + n[inside]
        keys, inverse = np.unique(keys, return_inverse=True)
        rows = np.full(len(z), -1)
        rows[inside] = inverse
        z, n = np.r_[keys >> 32, self.data.z], np.r_[keys & 0xFFFFFFFF, self.data.n]
        return Prior(self.kernel, z, n), np.arange(len(keys)), rows

    def _cross(self, prior: Prior, rows: Ints) -> Floats:
        """The prior covariance of these rows with each observation."""
        return self.data.observe(prior.matrix(rows, self._sites))

    def _among(self, prior: Prior, rows: Ints) -> Floats:
        explained = self._explained(prior, rows)
        return prior.matrix(rows, rows) - explained @ explained.T

    def _explained(self, prior: Prior, rows: Ints) -> Floats:
        """V, such that the observations take V Vᵀ off the prior covariance of these rows."""
        if len(rows) < len(self._alpha):  # Too few to repay inverting the factor.
            cross = self._cross(prior, rows).T
            return solve_triangular(self._factor, cross, lower=True, check_finite=False).T
        # A measured nuclide's covariances are a column of L Lᵀ less its noise: no solve is needed.
        index = self.data.index(prior.z[rows], prior.n[rows])
        measured = index[index >= 0]
        noise = self.data.sigma[measured, None] ** 2
        explained = np.empty((len(rows), len(self._alpha)))
        explained[index >= 0] = self._factor[measured] - noise * self._whitener.T[measured]
        cross = self._cross(prior, rows[index < 0]).T
        explained[index < 0] = blas.dtrmm(1, self._whitener, cross, lower=1, overwrite_b=1).T
        return explained

    def _solve(self, values: Floats) -> Floats:
        return np.asarray(cho_solve((self._factor, True), values, check_finite=False))

    @cached_property
    def _whitener(self) -> Floats:
        return np.asarray(lapack.dtrtri(self._factor, lower=True)[0])
