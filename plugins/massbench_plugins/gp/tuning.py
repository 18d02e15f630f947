"""Hyperparameters by marginal likelihood, on independent blocks of mass number."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import csr_array

from massbench import Floats, Ints, Residuals
from massbench_plugins.gp.kernel import Layer, Placed, section, split
from massbench_plugins.gp.observations import LEAST_NOISE

STEPS = 12
"""At most so many Newton steps. Further ones hardly change the predictions."""

TOLERANCE = 2.0
"""Tuning ends once a step promises less than about this gain in log likelihood."""

PRIOR_WIDTH = 1.0
"""Every parameter has a normal prior of this width about its starting value."""


@dataclass(frozen=True)
class Score:
    """−log likelihood, its gradient, and the average information in place of its Hessian."""

    value: float
    gradient: Floats
    information: Floats
    roughness: float
    """The rms error of predicting each nucleus from the others in its block."""


class Likelihood:
    """The marginal likelihood of residuals, with nuclei in different blocks taken as unrelated."""

    def __init__(self, layers: Iterable[Layer], data: Residuals, block: int) -> None:
        self._data, self._noise = data, data.sigma**2 + LEAST_NOISE**2
        self._placed = [Placed(layer, data.z, data.n) for layer in layers]
        self.sizes = [len(placed.layer.start) for placed in self._placed]
        self.start = np.concatenate([placed.layer.start for placed in self._placed])
        order = np.lexsort((data.z, data.z + data.n))
        self._blocks = np.array_split(order, max(1, round(len(order) / block)))
        self._offsets = [self._distinct_offsets(placed) for placed in self._placed]

    def _distinct_offsets(self, placed: Placed) -> tuple[Ints, list[_Pairs]]:
        """The offsets that occur within blocks, and each block's pairs."""
        active = [rows[placed.active[rows]] for rows in self._blocks]
        codes = [placed.code(rows[:, None], rows) for rows in active]
        occurs = np.zeros(placed.codes, bool)
        for block in codes:
            occurs[block] = True
        position = np.cumsum(occurs) - 1
        return np.flatnonzero(occurs), [
            _Pairs(placed, rows, position[block], position[-1] + 1)
            for rows, block in zip(self._blocks, codes, strict=True)
        ]

    def __call__(self, theta: Floats) -> Score:
        layers = []
        for placed, part, (codes, pairs) in zip(
            self._placed, split(theta, self.sizes), self._offsets, strict=True
        ):
            table = placed.table(part, codes, derivatives=True)
            layers.append((pairs, placed.amplitudes(part), table[0], table[1:].T.copy()))
        value = surprises = 0.0
        gradient, information = np.zeros(len(theta)), np.zeros((len(theta),) * 2)
        for b, rows in enumerate(self._blocks):
            shares = [_Share(pairs[b], *values) for pairs, *values in layers]
            matrix = np.diag(self._noise[rows])
            for share in shares:
                matrix[share.pairs.section] += share.covariance
            factor, failed = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)
            if failed:
                return Score(np.inf, gradient, information, np.inf)
            whiten, _ = lapack.dtrtri(factor, lower=True)
            inverse = whiten.T @ whiten
            alpha = inverse @ self._data.residual[rows]
            value += alpha @ self._data.residual[rows] / 2 + np.log(factor.diagonal()).sum()
            surprises += np.sum((alpha / inverse.diagonal()) ** 2)
            weights = inverse - np.outer(alpha, alpha)
            gradient += np.concatenate([share.traces(weights) for share in shares]) / 2
            pulls = whiten @ np.hstack([share.pulls(alpha) for share in shares])
            information += pulls.T @ pulls / 2
        return Score(value, gradient, information, np.sqrt(surprises / len(self._data.z)))


class _Pairs:
    """The nuclei of one block that a layer acts on, and the offset of each pair of them."""

    def __init__(self, placed: Placed, rows: Ints, offset: Ints, offsets: int) -> None:
        self.active, self.offset = placed.active[rows], offset
        self.rows = rows[self.active]
        self.section = section(self.active, self.active)
        self.covariates = placed.covariates[self.rows]
        starts = len(offset) * np.arange(len(offset) + 1)
        self._sums = csr_array(
            (np.ones(offset.size), offset.ravel(), starts), (len(offset), offsets)
        )

    def by_offset(self, values: Floats) -> csr_array:
        """A value for each pair, moved to the column of its offset."""
        self._sums.data = values.ravel()
        return self._sums


class _Share:
    """One layer's part K of one block's covariance, and its derivatives ∂K by each parameter."""

    def __init__(self, pairs: _Pairs, phi: Floats, table: Floats, slopes: Floats) -> None:
        self.pairs, self._slopes = pairs, slopes
        self._outer = np.dot(phi[pairs.rows], phi[pairs.rows].T.copy())
        self.covariance = self._outer * table.take(pairs.offset)

    def traces(self, weights: Floats) -> Floats:
        """tr(weights ∂K)."""
        pairs, weights = self.pairs, weights[self.pairs.section]
        by_row = np.einsum("ij,ij->i", weights, self.covariance)
        sums = np.bincount(pairs.offset.ravel(), (weights * self._outer).ravel(), len(self._slopes))
        return np.concatenate([2 * by_row @ pairs.covariates, sums @ self._slopes])

    def pulls(self, alpha: Floats) -> Floats:
        """∂K α, in columns."""
        g, a = self.pairs.covariates, alpha[self.pairs.active]
        by_covariate = g * (self.covariance @ a)[:, None] + self.covariance @ (g * a[:, None])
        by_term = self.pairs.by_offset(self._outer * a) @ self._slopes
        pulls = np.zeros((len(alpha), g.shape[1] + by_term.shape[1]))
        pulls[self.pairs.active] = np.concatenate([by_covariate, by_term], axis=1)
        return pulls


def tune(likelihood: Likelihood) -> tuple[list[Floats], float]:
    """Each layer's most probable parameters and the roughness there, by damped Newton steps.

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
            score.roughness,
        )

    theta, damping = likelihood.start, 10.0
    best = posterior(theta)
    for _ in range(STEPS):
        step = -np.linalg.solve(best.information + damping * identity, best.gradient)
        if -step @ best.gradient < TOLERANCE:
            break
        step = np.clip(step, -1, 1)
        trial = posterior(theta + step)
        if trial.value < best.value:
            theta, best, damping = theta + step, trial, damping / 2
        else:
            damping = 8 * damping + 10
    return split(theta, likelihood.sizes), best.roughness
