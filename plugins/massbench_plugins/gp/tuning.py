"""Hyperparameters by marginal likelihood, on independent blocks of mass number."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import csr_array

from massbench import Floats, Ints, Residuals
from massbench_plugins.gp.kernel import Layer, Placed, split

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

    def __init__(self, layers: Sequence[Layer], data: Residuals, block: int) -> None:
        self._data = data
        self._placed = [Placed(layer, data.z, data.n) for layer in layers]
        self.sizes = [len(placed.start) for placed in self._placed]
        self.start = np.concatenate([placed.start for placed in self._placed])
        order = np.lexsort((data.z, data.z + data.n))
        self._blocks = np.array_split(order, max(1, round(len(order) / block)))
        self._offsets = [self._distinct_offsets(placed) for placed in self._placed]

    def _distinct_offsets(self, placed: Placed) -> tuple[Ints, list[Ints]]:
        """The offsets that occur within blocks, and which of them each pair has."""
        codes = [placed.code(rows[:, None], rows) for rows in self._blocks]
        occurs = np.zeros(placed.codes, bool)
        for block in codes:
            occurs[block] = True
        position = np.cumsum(occurs) - 1
        return np.flatnonzero(occurs), [position[block] for block in codes]

    def __call__(self, theta: Floats) -> Score:
        layers = [
            (placed.covariates, placed.amplitudes(part), *placed.table(part, codes), index)
            for placed, part, (codes, index) in zip(
                self._placed, split(theta, self.sizes), self._offsets, strict=True
            )
        ]
        value, gradient, information = 0.0, np.zeros(len(theta)), np.zeros((len(theta),) * 2)
        for b, rows in enumerate(self._blocks):
            matrix = np.diag(self._data.sigma[rows] ** 2)
            parts = []
            for covariates, phi, table, slopes, index in layers:
                outer = np.dot(phi[rows], phi[rows].T.copy())
                part = outer * table.take(index[b])
                matrix += part
                parts.append((covariates[rows], outer, part, slopes, index[b]))
            factor, failed = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)
            if failed:
                return Score(np.inf, gradient, information)
            whiten, _ = lapack.dtrtri(factor, lower=True)
            inverse = whiten.T @ whiten
            alpha = inverse @ self._data.residual[rows]
            value += alpha @ self._data.residual[rows] / 2 + np.log(factor.diagonal()).sum()
            weights = inverse - np.outer(alpha, alpha)
            traces, pulls = zip(*(_derivatives(weights, alpha, *p) for p in parts), strict=True)
            gradient += np.concatenate(traces) / 2
            pull = whiten @ np.hstack(pulls)
            information += pull.T @ pull / 2
        return Score(value, gradient, information)


def _derivatives(
    weights: Floats,
    alpha: Floats,
    covariates: Floats,
    outer: Floats,
    part: Floats,
    slopes: Floats,
    index: Ints,
) -> tuple[Floats, Floats]:
    """tr(weights ∂K) and ∂K α, for each parameter of one layer."""
    size, offsets = len(alpha), slopes.shape[1]
    by_offset = np.bincount(index.ravel(), (weights * outer).ravel(), offsets)
    traces = [2 * np.einsum("ij,ij->i", weights, part) @ covariates, slopes @ by_offset]
    starts = size * np.arange(size + 1)
    scattered = csr_array(((outer * alpha).ravel(), index.ravel(), starts), (size, offsets))
    by_slope = covariates * (part @ alpha)[:, None] + part @ (covariates * alpha[:, None])
    return np.concatenate(traces), np.hstack([by_slope, np.asarray(scattered @ slopes.T)])


def tune(likelihood: Likelihood, steps: int) -> list[Floats]:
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
    for _ in range(steps):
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
