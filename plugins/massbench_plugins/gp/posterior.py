"""A Gaussian process conditioned on residuals: its mean, covariance and joint draws."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.linalg import cho_solve, cholesky, lapack, solve_triangular

from massbench import Floats, InputError, Ints, Residuals, in_range
from massbench_plugins.gp.kernel import Layer, Prior
from massbench_plugins.gp.tuning import Likelihood, tune

FEWEST, MOST = 20, 8000
"""The sizes of training set that are accepted. The largest needs about 1 GB."""

LEAST_NOISE = 1e-4
"""In MeV. It keeps the covariance positive definite where the data are exact."""

PANEL = 512


def learn(layers: Sequence[Layer], data: Residuals, block: int = 200, steps: int = 12) -> Posterior:
    """Tune the layers on the data, then condition on them."""
    if not FEWEST <= len(data.z) <= MOST:
        raise InputError(
            f"a Gaussian process takes {FEWEST} to {MOST} training nuclei, not {len(data.z)}"
        )
    data = Residuals(data.z, data.n, data.residual, np.hypot(data.sigma, LEAST_NOISE))
    return Posterior(layers, tune(Likelihood(layers, data, block), steps), data)


def chunks(size: int) -> list[Ints]:
    return [np.arange(top, min(top + PANEL, size)) for top in range(0, size, PANEL)]


def distinct(z: Ints, n: Ints) -> tuple[Ints, Ints, Ints]:
    """The distinct nuclides in range, and the row of each given one among them, or −1."""
    inside = in_range(z, n)
    keys, inverse = np.unique((z[inside].astype(np.int64) << 32) + n[inside], return_inverse=True)
    rows = np.full(len(z), -1)
    rows[inside] = inverse
    return keys >> 32, keys & 0xFFFFFFFF, rows


class Posterior:
    """The residual of the true mass, given measurements of some."""

    def __init__(self, layers: Sequence[Layer], thetas: Sequence[Floats], data: Residuals) -> None:
        self.layers, self.thetas, self.data = layers, thetas, data
        self._known = np.arange(len(data.z))
        prior = Prior(layers, thetas, data.z, data.n)
        matrix = np.diag(data.sigma**2)
        for rows in chunks(len(data.z)):
            matrix[rows[0] : rows[-1] + 1, rows[0] :] += prior.matrix(rows, self._known[rows[0] :])
        self._factor = cholesky(matrix.T, lower=True, overwrite_a=True, check_finite=False)
        self._alpha = cho_solve((self._factor, True), data.residual, check_finite=False)

    def _prior(self, z: Ints, n: Ints) -> Prior:
        """The prior of these nuclides, followed by the training nuclei."""
        return Prior(self.layers, self.thetas, np.r_[z, self.data.z], np.r_[n, self.data.n])

    def _explained(self, prior: Prior, size: int) -> Floats:
        """V, such that the data take V Vᵀ off the prior covariance."""
        cross = prior.matrix(np.arange(size), size + self._known)
        return solve_triangular(
            self._factor, cross.T, lower=True, overwrite_b=True, check_finite=False
        ).T

    def predict(self, z: Ints, n: Ints) -> Floats:
        z, n, rows = distinct(z, n)
        prior = self._prior(z, n)
        means = [prior.matrix(part, len(z) + self._known) @ self._alpha for part in chunks(len(z))]
        return np.concatenate([*means, [np.nan]])[rows]

    def sigma(self, z: Ints, n: Ints) -> Floats:
        return np.sqrt(self.covariance(z, n, z, n))

    def covariance(self, z1: Ints, n1: Ints, z2: Ints, n2: Ints) -> Floats:
        z, n, rows = distinct(np.r_[z1, z2], np.r_[n1, n2])
        first, second = rows.reshape(2, -1)
        inside = (first >= 0) & (second >= 0)
        first, second = first[inside], second[inside]
        prior = self._prior(z, n)
        explained = self._explained(prior, len(z))
        values = prior.pairs(first, second)
        values -= [explained[i] @ explained[j] for i, j in zip(first, second, strict=True)]
        result = np.full(len(inside), np.nan)
        result[inside] = values
        return result

    def sample(self, z: Ints, n: Ints, count: int, rng: np.random.Generator) -> Floats:
        """Draws through a Cholesky factor that is built in panels, so only its half is held."""
        z, n, rows = distinct(z, n)
        prior = self._prior(z, n)
        explained = self._explained(prior, len(z))
        draws = np.zeros((len(z) + 1, count))
        draws[-1] = np.nan
        panels: list[Floats] = []
        for part in chunks(len(z)):
            top, width = part[0], len(part)
            panel = prior.matrix(np.arange(top, len(z)), part)
            for earlier in (explained, *panels):
                below = earlier[top - len(z) :]
                panel -= below @ below[:width].T
            corner = cholesky(panel[:width], lower=True)
            panel = solve_triangular(corner, panel.T, lower=True, overwrite_b=True).T
            draws[top:-1] += panel @ rng.standard_normal((width, count))
            panels.append(panel)
        panels.clear()
        return draws[rows].T

    def leave_one_out(self) -> Floats:
        whiten, _ = lapack.dtrtri(self._factor, lower=True)
        precision: Floats = np.einsum("ij,ij->j", whiten, whiten)
        return self.data.residual - self._alpha / precision
