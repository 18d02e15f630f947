"""Kernels on a lattice, where a stationary correlation is a look-up in a table of offsets.

A kernel is a sum of layers, and a layer is

    k(x, x′) = φ(x)·φ(x′) Σ_terms s² pattern(Δ) shape(r(Δ)),    φ(x) = exp(w·g(x)) loadings(x)

with Δ the offset between the layer's two integer coordinates of x and of x′. Its parameters
are w, and then log s and the log lengths of each term.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from scipy import fft

from massbench import Bools, Floats, Ints

Shape: TypeAlias = Callable[[Floats], tuple[Floats, Floats]]
"""From r², the correlation and its derivative by −r²/2."""
Axis: TypeAlias = tuple[int, int]
"""A direction on the lattice, as the coefficients of its two coordinates."""
Field: TypeAlias = Callable[[Ints, Ints], Floats]
"""A value for each nuclide, or for loadings a row of values."""

STRIP = 2**15
"""So many elements of a matrix are worked on at a time, to stay in the CPU's cache."""


def rough(r2: Floats) -> tuple[Floats, Floats]:
    """Matérn 1/2."""
    r = np.sqrt(r2)
    value = np.exp(-r)
    return value, value / np.maximum(r, 1e-12)


def smooth(r2: Floats) -> tuple[Floats, Floats]:
    """Matérn 3/2."""
    r = np.sqrt(3 * r2)
    decay = np.exp(-r)
    return (1 + r) * decay, 3 * decay


def gaussian(r2: Floats) -> tuple[Floats, Floats]:
    value = np.exp(-np.minimum(r2, 200) / 2)  # Underflow is slow.
    return value, value


@dataclass(frozen=True)
class Term:
    """A stationary correlation, with the size and the lengths that tuning starts from."""

    size: float
    lengths: dict[Axis, float]
    shape: Shape = smooth
    pattern: Callable[[Ints, Ints], Bools | Ints] | None = None

    @property
    def start(self) -> Floats:
        return np.log([self.size, *self.lengths.values()])

    def table(self, theta: Floats, du: Ints, dv: Ints) -> Floats:
        """The covariance at each offset, and below it one row of derivatives for each parameter."""
        table = np.zeros((1 + len(theta), len(du)))
        pattern = self.pattern(du, dv) if self.pattern else np.ones(len(du))
        kept = np.flatnonzero(pattern)
        axes = np.reshape(list(self.lengths), (-1, 2)) * np.exp(-theta[1:, None])
        squares = (axes @ [du[kept], dv[kept]]) ** 2
        value, slope = self.shape(squares.sum(axis=0))
        rows = np.vstack([value, 2 * value, slope * squares])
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
    covariates: tuple[Field, ...] = ()
    coordinates: Callable[[Ints, Ints], tuple[Ints, Ints]] = plain
    loadings: Field = ones

    def table(self, theta: Floats, du: Ints, dv: Ints) -> tuple[Floats, Floats]:
        """The terms' sum at each offset, and its derivatives by their parameters."""
        parts = split(theta, [len(term.start) for term in self.terms])
        tables = [term.table(part, du, dv) for term, part in zip(self.terms, parts, strict=True)]
        return np.sum([t[0] for t in tables], axis=0), np.vstack([t[1:] for t in tables])


Kernel: TypeAlias = list[tuple[Layer, Floats]]
"""Layers with their parameters."""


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
        u, v = layer.coordinates(z, n)
        self._reach = int(np.ptp(v))
        keys = u * (2 * self._reach + 1) + v
        self.keys = keys - keys.min()
        self.codes = int(self.keys.max()) + 1

    @property
    def start(self) -> Floats:
        slopes = np.zeros(self.covariates.shape[1])
        return np.concatenate([slopes, *(term.start for term in self.layer.terms)])

    def code(self, rows: Ints, columns: Ints) -> Ints:
        """The offset between nuclides as one integer, the same for Δ and −Δ."""
        difference: Ints = self.keys[rows] - self.keys[columns]
        return np.abs(difference, out=difference)

    def table(self, theta: Floats, codes: Ints) -> tuple[Floats, Floats]:
        du, dv = np.divmod(codes + self._reach, 2 * self._reach + 1)
        return self.layer.table(theta[self.covariates.shape[1] :], du, dv - self._reach)

    def amplitudes(self, theta: Floats) -> Floats:
        """φ, with a row for each nuclide."""
        return self.loadings * np.exp(self.covariates @ theta[: self.covariates.shape[1]])[:, None]


class Prior:
    """The covariance of a list of nuclides, at fixed parameters."""

    def __init__(self, kernel: Kernel, z: Ints, n: Ints) -> None:
        self._layers = []
        for layer, theta in kernel:
            placed = Placed(layer, z, n)
            table, _ = placed.table(theta, np.arange(placed.codes))
            self._layers.append((placed, placed.amplitudes(theta), table))

    def pairs(self, first: Ints, second: Ints) -> Floats:
        """One covariance for each pair (first[i], second[i])."""
        total = np.zeros(len(first))
        for placed, phi, table in self._layers:
            total += table[placed.code(first, second)] * (phi[first] * phi[second]).sum(axis=1)
        return total

    def matrix(self, rows: Ints, columns: Ints) -> Floats:
        """The covariance of each of `rows` with each of `columns`."""
        total = np.zeros((len(rows), len(columns)))
        for placed, phi, table in self._layers:
            across = placed.active[columns]
            right = columns[across]
            right_phi = np.ascontiguousarray(phi[right].T)
            height = 1 + STRIP // (1 + len(right))
            for top in range(0, len(rows), height):
                strip = rows[top : top + height]
                down = placed.active[strip]
                values = table.take(placed.code(strip[down, None], right))
                values *= np.dot(phi[strip[down]], right_phi)
                total[top : top + height][section(down, across)] += values
        return total

    def times(self, rows: Ints, columns: Ints, vector: Floats) -> Floats:
        """`matrix(rows, columns) @ vector`, as a convolution with each layer's table."""
        total = np.zeros(len(rows))
        for placed, phi, table in self._layers:
            size = fft.next_fast_len(2 * len(table), real=True)
            spectrum = 2 * fft.rfft(table, size).real - table[0]
            for loading in phi.T:
                spikes = np.bincount(placed.keys[columns], loading[columns] * vector, size)
                field = fft.irfft(fft.rfft(spikes) * spectrum, size)
                total += loading[rows] * field[placed.keys[rows]]
        return total
