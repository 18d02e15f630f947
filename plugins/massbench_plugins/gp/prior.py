"""A kernel's covariances among a list of nuclides, before any measurement."""

import numpy as np
from scipy import fft

from massbench import Floats, Ints
from massbench_plugins.gp.kernel import Kernel, Placed, section

STRIP = 2**15
"""So many elements of a matrix are worked on at a time, to stay in the CPU's cache."""


class Prior:
    """The covariance of a list of nuclides, at fixed parameters."""

    def __init__(self, kernel: Kernel, z: Ints, n: Ints) -> None:
        self.z, self.n = z, n
        self.layers = [
            (placed, fixed.theta, placed.amplitudes(fixed.theta), fixed.table(placed))
            for fixed in kernel.values()
            if (placed := Placed(fixed.layer, z, n)).active.any()
        ]
        """Each with its parameters, its φ and its table."""

    def pairs(self, first: Ints, second: Ints) -> Floats:
        """One covariance for each pair (first[i], second[i])."""
        total = np.zeros(len(first))
        for placed, _, phi, table in self.layers:
            total += table[placed.code(first, second)] * (phi[first] * phi[second]).sum(axis=1)
        return total

    def matrix(self, rows: Ints, columns: Ints) -> Floats:
        """The covariance of each of `rows` with each of `columns`."""
        total = np.zeros((len(rows), len(columns)))
        for placed, _, phi, table in self.layers:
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
        for placed, _, phi, table in self.layers:
            size = fft.next_fast_len(2 * len(table), real=True)
            spectrum = 2 * fft.rfft(table, size).real - table[0]
            for loading in phi.T:
                spikes = np.bincount(placed.keys[columns], loading[columns] * vector, size)
                sums = fft.irfft(fft.rfft(spikes) * spectrum, size)
                total += loading[rows] * sums[placed.keys[rows]]
        return total
