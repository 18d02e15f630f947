"""The greedy choice of measurements, by rank-one updates of a covariance.

Measuring the mass j with a noise variance v takes u uᵀ off the covariance C, where
u = C[:, j] / √(C[j, j] + v). The values measured play no part, and nothing is fitted again.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from tempfile import SpooledTemporaryFile
from typing import IO

import numpy as np

from massbench.errors import PluginError
from massbench.physics.arrays import Floats, Ints
from massbench.physics.forms import LinearForm
from massbench.predictions.surface import BINDING_ENERGY, MassSurface

TILE = 1500
"""The covariance of targets and candidates is made and read in squares of this side."""

IN_MEMORY = 100_000_000
"""In bytes. A larger covariance waits in a temporary file."""

_NEGLIGIBLE = 1e-12  # of the first gain: below it lies only rounding


@dataclass(frozen=True)
class Choice:
    """The outcome. Variances are in MeV², and a gain is what the targets lose on average."""

    chosen: Ints
    """The candidates' indices, in order."""
    gains: Floats
    """Of each chosen one, given those before it."""
    gains_alone: Floats
    """Of each candidate, were it the only one."""
    candidate_variances: Floats
    variances_before: Floats
    """Of each target."""
    variances_after: Floats


def choose(
    surface: MassSurface, targets: LinearForm, z: Ints, n: Ints, noise: Floats, count: int
) -> Choice:
    """Choose up to `count` candidates, each the one that removes most of the targets' variance.

    The covariance of the targets with the candidates, M, is computed once. With u split into
    its parts for targets and candidates, the sum of squares down each column of M − uₜ u꜀ᵀ
    follows from that of M and the one product uₜᵀ M.
    """
    before, own = targets.variance(surface.covariance), surface.covariance(z, n, z, n)
    with SpooledTemporaryFile(IN_MEMORY) as file:
        cross = _TiledMatrix(file, len(before), len(z))
        squares = np.zeros(len(z))
        for rows, columns in cross.tiles():
            part = LinearForm(targets.z[:, rows], targets.n[:, rows], targets.coefficient[:, rows])
            tile = surface.form_covariance_matrix(part, BINDING_ENERGY.form(z[columns], n[columns]))
            squares[columns] += np.einsum("ij,ij->j", tile, tile)
            np.save(file, tile)
        if not np.isfinite(squares + own).all():
            raise PluginError("the model's covariance is NaN for nuclides that it predicts")

        alone, variance = squares / (own + noise), own
        chosen, gains = list[int](), list[float]()
        on_targets, on_candidates = np.empty((0, len(before))), np.empty((0, len(z)))
        for _ in range(count):
            scores = squares / (variance + noise)
            scores[chosen] = 0
            j = int(scores.argmax())
            if scores[j] <= _NEGLIGIBLE * alone.max():
                break
            earlier, scale = on_candidates[:, j], np.sqrt(variance[j] + noise[j])
            column = surface.covariance_matrix(z, n, z[[j]], n[[j]])[:, 0]
            u_c = (column - earlier @ on_candidates) / scale
            u_t = (cross.column(j) - earlier @ on_targets) / scale
            overlap = cross.weighted_sum(u_t) - (on_targets @ u_t) @ on_candidates
            squares = np.maximum(squares - 2 * u_c * overlap + (u_t @ u_t) * u_c**2, 0)
            variance = np.maximum(variance - u_c**2, 0)
            on_targets, on_candidates = (
                np.vstack([on_targets, u_t]),
                np.vstack([on_candidates, u_c]),
            )
            chosen.append(j)
            gains.append(float(np.mean(u_t**2)))
    after = np.maximum(before - (on_targets**2).sum(axis=0), 0)
    alone /= len(before)
    return Choice(np.array(chosen, np.int64), np.array(gains), alone, own, before, after)


@dataclass(frozen=True)
class _TiledMatrix:
    """A matrix in a file, to which each of `tiles` was saved in turn."""

    file: IO[bytes]
    height: int
    width: int

    def tiles(self) -> list[tuple[slice, slice]]:
        corners = product(range(0, self.height, TILE), range(0, self.width, TILE))
        return [(slice(i, i + TILE), slice(j, j + TILE)) for i, j in corners]

    def column(self, j: int) -> Floats:
        parts = [t[:, j % TILE].copy() for _, c, t in self._read() if c.start <= j < c.stop]
        return np.concatenate(parts)

    def weighted_sum(self, weights: Floats) -> Floats:
        """Of its rows."""
        total = np.zeros(self.width)
        for rows, columns, tile in self._read():
            total[columns] += weights[rows] @ tile
        return total

    def _read(self) -> Iterator[tuple[slice, slice, Floats]]:
        self.file.seek(0)
        for rows, columns in self.tiles():
            yield rows, columns, np.load(self.file)
