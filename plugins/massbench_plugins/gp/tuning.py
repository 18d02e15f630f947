"""Hyperparameters by marginal likelihood, on independent blocks of mass number."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import csr_array

from massbench import Floats, Ints, Residuals
from massbench_plugins.gp.kernel import Layer, Placed, section, split

BLOCK = 200
"""Nuclei in a block."""

STEPS = 12
"""At most so many Newton steps. Further ones hardly change the predictions."""

PRIOR_WIDTH = 1.0
"""Every parameter has a normal prior of this width about its starting value."""


@dataclass(frozen=True)
class Score:
    """−log likelihood, its gradient, and the average information in place of its Hessian."""

    value: float
    gradient: Floats
    information: Floats


class Likelihood:
    """The marginal likelihood of residuals, with nuclei in different blocks taken as unrelated."""

    def __init__(self, layers: Iterable[Layer], data: Residuals, block: int = BLOCK) -> None:
        self._data = data
        self._placed = [Placed(layer, data.z, data.n) for layer in layers]
        self.sizes = [len(placed.start) for placed in self._placed]
        self.start = np.concatenate([placed.start for placed in self._placed])
        order = np.lexsort((data.z, data.z + data.n))
        self._blocks = np.array_split(order, max(1, round(len(order) / block)))
        self._offsets = [self._distinct_offsets(placed) for placed in self._placed]

    def _distinct_offsets(self, placed: Placed) -> tuple[Ints, list[Ints]]:
        """The offsets that occur within blocks, and which of them each active pair has."""
        active = [rows[placed.active[rows]] for rows in self._blocks]
        codes = [placed.code(rows[:, None], rows) for rows in active]
        occurs = np.zeros(placed.codes, bool)
        for block in codes:
            occurs[block] = True
        position = np.cumsum(occurs) - 1
        return np.flatnonzero(occurs), [position[block] for block in codes]

    def __call__(self, theta: Floats) -> Score:
        layers = [
            (placed, placed.amplitudes(part), *placed.table(part, codes), index)
            for placed, part, (codes, index) in zip(
                self._placed, split(theta, self.sizes), self._offsets, strict=True
            )
        ]
        value, gradient, information = 0.0, np.zeros(len(theta)), np.zeros((len(theta),) * 2)
        for b, rows in enumerate(self._blocks):
            shares = [
                _Share(placed, rows, phi, table, slopes, index[b])
                for placed, phi, table, slopes, index in layers
            ]
            matrix = np.diag(self._data.sigma[rows] ** 2)
            for share in shares:
                matrix[share.section] += share.covariance
            factor, failed = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)
            if failed:
                return Score(np.inf, gradient, information)
            whiten, _ = lapack.dtrtri(factor, lower=True)
            inverse = whiten.T @ whiten
            alpha = inverse @ self._data.residual[rows]
            value += alpha @ self._data.residual[rows] / 2 + np.log(factor.diagonal()).sum()
            weights = inverse - np.outer(alpha, alpha)
            gradient += np.concatenate([share.traces(weights) for share in shares]) / 2
            pulls = whiten @ np.hstack([share.pulls(alpha) for share in shares])
            information += pulls.T @ pulls / 2
        return Score(value, gradient, information)


class _Share:
    """One layer's part K of one block's covariance, and its derivatives ∂K by each parameter."""

    def __init__(
        self, placed: Placed, rows: Ints, phi: Floats, table: Floats, slopes: Floats, index: Ints
    ) -> None:
        self._active, self._slopes, self._index = placed.active[rows], slopes, index.ravel()
        rows = rows[self._active]
        self._covariates = placed.covariates[rows]
        self._outer = np.dot(phi[rows], phi[rows].T.copy())
        self.section = section(self._active, self._active)
        self.covariance = self._outer * table.take(index)

    def traces(self, weights: Floats) -> Floats:
        """tr(weights ∂K)."""
        weights, offsets = weights[self.section], self._slopes.shape[1]
        by_row = np.einsum("ij,ij->i", weights, self.covariance)
        by_offset = np.bincount(self._index, (weights * self._outer).ravel(), offsets)
        return np.concatenate([2 * by_row @ self._covariates, self._slopes @ by_offset])

    def pulls(self, alpha: Floats) -> Floats:
        """∂K α, in columns."""
        g, a = self._covariates, alpha[self._active]
        by_offset = csr_array(
            ((self._outer * a).ravel(), self._index, len(a) * np.arange(len(a) + 1)),
            (len(a), self._slopes.shape[1]),
        )
        by_covariate = g * (self.covariance @ a)[:, None] + self.covariance @ (g * a[:, None])
        pulls = np.zeros((len(alpha), g.shape[1] + len(self._slopes)))
        pulls[self._active] = np.hstack([by_covariate, np.asarray(by_offset @ self._slopes.T)])
        return pulls


def tune(likelihood: Likelihood) -> list[Floats]:
    """Each layer's most probable parameters, by damped Newton steps.

    The average information (Gilmour, Thompson and Cullis, Biometrics 51, 1440) gets there in
    about ten evaluations.
    """
    identity = np.eye(len(likelihood.start))

    def posterior(theta: Floats) -> Score:
        score, away = likelihood(theta), (theta - likelihood.start) / PRIOR_WIDTH
        return Score(
            score.value + float(away @ away) / 2,
            score.gradient + away / PRIOR_WIDTH,
            score.information + identity / PRIOR_WIDTH**2,
        )

    theta, damping = likelihood.start, 10.0
    best = posterior(theta)
    for _ in range(STEPS):
        step = -np.linalg.solve(best.information + damping * identity, best.gradient)
        if -step @ best.gradient < 0.5:
            break
        step = np.clip(step, -1, 1)
        trial = posterior(theta + step)
        if trial.value < best.value:
            theta, best, damping = theta + step, trial, damping / 2
        else:
            damping = 8 * damping + 10
    return split(theta, likelihood.sizes)
