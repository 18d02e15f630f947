"""A Gaussian process conditioned on residuals: its mean, covariance and joint draws."""

from __future__ import annotations

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np
from scipy.linalg import cho_solve, cholesky, lapack, solve_triangular

from massbench import Floats, InputError, Ints, Residuals, in_range
from massbench_plugins.gp.drift import drift
from massbench_plugins.gp.kernel import Kernel, Layer, Prior
from massbench_plugins.gp.tuning import Likelihood, tune

FEWEST, MOST = 20, 5000
"""The sizes of training set that are accepted. Time grows as the cube of the size."""

LEAST_NOISE = 1e-4
"""In MeV. It keeps the covariance positive definite where the data are exact."""

TILE = 512
"""Large matrices are built so many rows at a time."""

MOST_THREADS = 8

BATCH = 3000
"""Covariances are computed for about so many nuclides at a time."""


def require_size(rows: int) -> None:
    if not FEWEST <= rows <= MOST:
        raise InputError(f"a Gaussian process takes {FEWEST} to {MOST} training nuclei, not {rows}")


def learn(layers: Mapping[str, Layer], data: Residuals) -> Posterior:
    """Tune the layers on the data, then condition on them."""
    require_size(len(data.z))
    data = Residuals(data.z, data.n, data.residual, np.hypot(data.sigma, LEAST_NOISE))
    thetas = tune(Likelihood(layers.values(), data))
    return Posterior(list(zip(layers.values(), thetas, strict=True)), data)


def chunks(size: int) -> list[Ints]:
    return [np.arange(top, min(top + TILE, size)) for top in range(0, size, TILE)]


def distinct(z: Ints, n: Ints) -> tuple[Ints, Ints, Ints]:
    """The distinct nuclides in range, and the row of each given one among them, or −1."""
    inside = in_range(z, n)
    keys, inverse = np.unique((z[inside].astype(np.int64) << 32) + n[inside], return_inverse=True)
    rows = np.full(len(z), -1)
    rows[inside] = inverse
    return keys >> 32, keys & 0xFFFFFFFF, rows


class Posterior:
    """The residual of the true mass, given measurements of some."""

    def __init__(self, kernel: Kernel, data: Residuals) -> None:
        self.kernel, self.data = kernel, data
        # In every Prior here, the training nuclei follow those asked for.
        self._known = np.arange(-len(data.z), 0)
        prior = Prior(kernel, data.z, data.n)
        upper = np.diag(data.sigma**2)
        for rows in chunks(len(data.z)):
            upper[rows[0] : rows[-1] + 1, rows[0] :] += prior.matrix(rows, self._known[rows[0] :])
        self._factor = cholesky(upper.T, lower=True, overwrite_a=True, check_finite=False)
        self._alpha = cho_solve((self._factor, True), data.residual, check_finite=False)

    def predict(self, z: Ints, n: Ints) -> Floats:
        z, n, rows = distinct(z, n)
        means = self._prior(self.kernel, z, n).times(np.arange(len(z)), self._known, self._alpha)
        return np.append(means, np.nan)[rows]

    def leave_one_out(self) -> Floats:
        return self.data.residual - self._surprises

    def sigma(self, z: Ints, n: Ints) -> Floats:
        return np.sqrt(self.covariance(z, n, z, n))

    def covariance(self, z1: Ints, n1: Ints, z2: Ints, n2: Ints) -> Floats:
        z, n, rows = distinct(np.r_[z1, z2], np.r_[n1, n2])
        pairs = np.sort(rows.reshape(2, -1), axis=0)
        prior = self._prior(self.kernel + self._drift, z, n)
        result = np.full(len(z1), np.nan)
        for top in range(0, len(z), BATCH):
            batch = (pairs[0] >= top) & (pairs[0] < top + BATCH)
            needed, position = np.unique(pairs[:, batch].ravel(), return_inverse=True)
            explained = self._explained(prior, needed)
            taken = [explained[i] @ explained[j] for i, j in position.reshape(2, -1).T.tolist()]
            result[batch] = prior.pairs(*pairs[:, batch]) - taken
        return result

    def covariance_matrix(self, z1: Ints, n1: Ints, z2: Ints, n2: Ints) -> Floats:
        z, n, rows = distinct(np.r_[z1, z2], np.r_[n1, n2])
        prior = self._prior(self.kernel + self._drift, z, n)
        explained = self._explained(prior, np.arange(len(z)))
        first, second = (part[part >= 0] for part in np.split(rows, [len(z1)]))
        result = np.full((len(z1), len(z2)), np.nan)
        inside = np.ix_(in_range(z1, n1), in_range(z2, n2))
        result[inside] = prior.matrix(first, second) - explained[first] @ explained[second].T
        return result

    def updated(self, new: Residuals) -> Posterior:
        """The same prior, conditioned on further measurements too."""
        new = Residuals(new.z, new.n, new.residual, np.hypot(new.sigma, LEAST_NOISE))
        both = map(np.concatenate, zip(vars(self.data).values(), vars(new).values(), strict=True))
        process = Posterior(self.kernel + self._drift, Residuals(*both))
        process._drift = []
        return process

    def sample(self, z: Ints, n: Ints, count: int, rng: np.random.Generator) -> Floats:
        """Draws through a Cholesky factor that is made, used and dropped tile by tile."""
        z, n, rows = distinct(z, n)
        prior = self._prior(self.kernel + self._drift, z, n)
        draws = np.zeros((len(z) + 1, count))
        draws[-1] = np.nan
        # For each chunk not yet drawn, its tiles in the columns of the factor so far.
        waiting = [(chunk, [self._explained(prior, chunk)]) for chunk in chunks(len(z))]
        # Each tile is one thread's work, so the draws do not depend on the number of threads.
        with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
            while waiting:
                columns, own = waiting.pop(0)
                corner = cholesky(_remainder(prior, columns, own, columns, own), lower=True)
                normal = rng.standard_normal((len(columns), count))
                draws[columns] += corner @ normal
                pending = [pool.submit(_remainder, prior, *each, columns, own) for each in waiting]
                for chunk, tiles in waiting:
                    remainder = pending.pop(0).result()
                    tiles.append(solve_triangular(corner, remainder.T, lower=True).T)
                    draws[chunk] += tiles[-1] @ normal
        return draws[rows].T

    @cached_property
    def _surprises(self) -> Floats:
        """Each residual less its prediction from all the others."""
        whiten, _ = lapack.dtrtri(self._factor, lower=True)
        return np.asarray(self._alpha / np.einsum("ij,ij->j", whiten, whiten))

    @cached_property
    def _drift(self) -> Kernel:
        return drift(self.data.z, self.data.n, float(np.sqrt(np.mean(self._surprises**2))))

    def _prior(self, kernel: Kernel, z: Ints, n: Ints) -> Prior:
        return Prior(kernel, np.r_[z, self.data.z], np.r_[n, self.data.n])

    def _explained(self, prior: Prior, rows: Ints) -> Floats:
        """V, such that the data take V Vᵀ off the prior covariance of these rows."""
        cross = prior.matrix(rows, self._known).T
        return solve_triangular(
            self._factor, cross, lower=True, overwrite_b=True, check_finite=False
        ).T


def _remainder(
    prior: Prior, rows: Ints, left: list[Floats], columns: Ints, right: list[Floats]
) -> Floats:
    """A tile of the prior covariance, less what the tiles before it account for."""
    tile = prior.matrix(rows, columns)
    for a, b in zip(left, right, strict=True):
        tile -= a @ b.T
    return tile
