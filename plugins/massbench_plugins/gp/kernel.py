"""Kernels on a lattice, where a stationary correlation is a look-up in a table of offsets.

A kernel is a sum of layers, and a layer is

    k(x, x′) = φ(x)·φ(x′) Σ_terms s² pattern(Δ) shape(r(Δ)),    φ(x) = exp(w·g(x)) loadings(x)

with Δ the offset between the layer's two integer coordinates of x and of x′. Its parameters
are w, and then log s and the log lengths of each term.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from massbench import Bools, Floats, Ints
from massbench_plugins.gp.correlations import Axis, Pattern, Shape, matern32

Field: TypeAlias = Callable[[Ints, Ints], Floats]
"""A value for each nuclide, or for loadings a row of values."""


@dataclass(frozen=True)
class Term:
    """A stationary correlation, with the size and the lengths that tuning starts from."""

    size: float
    lengths: dict[Axis, float]
    shape: Shape = matern32
    pattern: Pattern | None = None

    @property
    def start(self) -> Floats:
        return np.log([self.size, *self.lengths.values()])

    def table(self, theta: Floats, du: Ints, dv: Ints, derivatives: bool) -> Floats:
        """The covariance at each offset, and if asked a row of derivatives for each parameter."""
        pattern = self.pattern(du, dv) if self.pattern else np.ones(len(du))
        kept = np.s_[:] if pattern.all() else np.flatnonzero(pattern)
        axes = np.reshape(list(self.lengths), (-1, 2)) * np.exp(-theta[1:, None])
        squares = (axes[:, :1] * du[kept] + axes[:, 1:] * dv[kept]) ** 2
        value, slope = self.shape(squares.sum(axis=0))
        rows = np.vstack([value, 2 * value, slope * squares]) if derivatives else value[None]
        table = np.zeros((len(rows), len(du)))
        table[:, kept] = np.exp(2 * theta[0]) * pattern[kept] * rows
        return table


def plain(z: Ints, n: Ints) -> tuple[Ints, Ints]:
    return z, n


def ones(z: Ints, n: Ints) -> Floats:
    return np.ones(len(z))


@dataclass(frozen=True)
class Layer:
    """Terms that share their coordinates and the way their amplitude varies over the chart."""

    terms: tuple[Term, ...]
    covariates: Mapping[Field, float] = field(default_factory=dict)
    """Each g, with the slope w that tuning starts from."""
    coordinates: Callable[[Ints, Ints], tuple[Ints, Ints]] = plain
    loadings: Field = ones

    @property
    def start(self) -> Floats:
        """The parameters that tuning starts from, and that an untuned layer keeps."""
        slopes = list(self.covariates.values())
        return np.concatenate([slopes, *(term.start for term in self.terms)])

    def of_terms(self, theta: Floats) -> list[Floats]:
        """Each term's part of the parameters."""
        return split(theta[len(self.covariates) :], [1 + len(t.lengths) for t in self.terms])

    def table(self, theta: Floats, du: Ints, dv: Ints, derivatives: bool = False) -> Floats:
        """The terms' sum at each offset, and if asked its derivatives in further rows."""
        parts = zip(self.terms, self.of_terms(theta), strict=True)
        tables = [term.table(part, du, dv, derivatives) for term, part in parts]
        return np.vstack([sum(table[:1] for table in tables), *(table[1:] for table in tables)])


@dataclass(frozen=True, eq=False)
class FixedLayer:
    """A layer with values for its parameters."""

    layer: Layer
    theta: Floats
    _tables: dict[tuple[int, int], Floats] = field(default_factory=dict, repr=False)

    def table(self, placed: Placed) -> Floats:
        """The covariance for each code. It is kept, since small queries would repeat it."""
        if placed.extent not in self._tables:
            self._tables[placed.extent] = placed.table(self.theta, np.arange(placed.codes))[0]
        return self._tables[placed.extent]


Kernel: TypeAlias = Mapping[str, FixedLayer]


def split(values: Floats, sizes: Sequence[int]) -> list[Floats]:
    return np.split(values, np.cumsum(sizes)[:-1])


def section(rows: Bools, columns: Bools) -> Any:
    """An index for these rows and columns of a matrix, which copies nothing if that is all."""
    return np.s_[:, :] if rows.all() and columns.all() else np.ix_(rows, columns)


class Placed:
    """A layer laid on a list of nuclides, which are then named by their row."""

    def __init__(self, layer: Layer, z: Ints, n: Ints) -> None:
        self.layer = layer
        self.covariates = np.reshape([g(z, n) for g in layer.covariates], (-1, len(z))).T
        self.loadings = layer.loadings(z, n).reshape(len(z), -1)
        self.active: Bools = np.asarray(self.loadings.any(axis=1))
        # The lattice need only reach the nuclides that the layer acts on.
        self.u, self.v = (
            np.where(self.active, x - x[self.active].min(initial=x.max()), 0)
            for x in layer.coordinates(z, n)
        )
        # Rounded up, so that lists of much the same nuclides share one table.
        self.extent = height, self._reach = int(self.u.max()) | 15, int(self.v.max()) | 31
        self.keys = self.u * (2 * self._reach + 1) + self.v
        self.codes = height * (2 * self._reach + 1) + self._reach + 1

    def code(self, rows: Ints, columns: Ints) -> Ints:
        """The offset between nuclides as one integer, the same for Δ and −Δ."""
        difference: Ints = self.keys[rows] - self.keys[columns]
        return np.abs(difference, out=difference)

    def table(self, theta: Floats, codes: Ints, derivatives: bool = False) -> Floats:
        du, dv = np.divmod(codes + self._reach, 2 * self._reach + 1)
        return self.layer.table(theta, du, dv - self._reach, derivatives)

    def amplitudes(self, theta: Floats) -> Floats:
        """φ, with a row for each nuclide."""
        return self.loadings * np.exp(self.covariates @ theta[: self.covariates.shape[1]])[:, None]
