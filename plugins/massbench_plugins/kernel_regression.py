"""f(x) = Σ_j w_j k(x − x_j) with (K + λI) w = residuals, for any kernel k on the (Z, N) lattice.

K depends on the training nuclei and not on their residuals, so models share its factorisation.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Protocol

import numpy as np

from massbench import Floats, InputError, Ints, Residuals, fill_where, in_range

FEWEST, MOST = 3, 5000
KEPT = 4
"""How many factorisations a process keeps: 24 MB each for an AME edition."""


class Kernel(Protocol):
    """A hashable function of the steps in Z and N between two nuclides, even in each."""

    def __call__(self, dz: Ints, dn: Ints) -> Floats: ...

    def __hash__(self) -> int: ...


@dataclass(frozen=True)
class Equations:
    """M = K + λI, through the Cholesky factor of M + c·11ᵀ.

    A shift c makes a matrix such as −r positive definite. Sherman-Morrison takes it out again.
    """

    factor: Floats
    """Its lower triangle, packed."""
    size: int
    shift: float

    def solve(self, right: Floats) -> Floats:
        """M⁻¹ · right."""
        return self._solve_shifted(right) + self._gain * self._ones * (self._ones @ right)

    @cached_property
    def inverse_diagonal(self) -> Floats:
        """The diagonal of M⁻¹."""
        from scipy.linalg import lapack

        lower, _ = lapack.dtpttr(self.size, self.factor, uplo="L")
        inverse, _ = lapack.dtrtri(lower, lower=True, overwrite_c=True)
        diagonal: Floats = np.einsum("ij,ij->j", inverse, inverse) + self._gain * self._ones**2
        return diagonal

    @cached_property
    def _ones(self) -> Floats:
        return self._solve_shifted(np.ones(self.size))

    @property
    def _gain(self) -> float:
        return self.shift / (1 - self.shift * float(self._ones.sum()))

    def _solve_shifted(self, right: Floats) -> Floats:
        from scipy.linalg import lapack

        solution, _ = lapack.dpptrs(self.size, self.factor, right[:, None], lower=True)
        return np.ravel(solution)


@lru_cache(KEPT)
def _factorise(kernel: Kernel, ridge: float, shift: float, nuclides: bytes) -> Equations:
    from scipy.linalg import lapack

    z, n = np.frombuffer(nuclides, np.int64).reshape(2, -1)
    height, width = np.ptp(z), np.ptp(n)
    table = kernel(*np.mgrid[-height : height + 1, -width : width + 1]).ravel() + shift
    place = z * (2 * width + 1) + n  # Steps between places index the table, from its centre.
    matrix = np.zeros((len(z), len(z)), order="F")
    for j in range(len(z)):
        matrix[j:, j] = table[place[j:] + (len(table) // 2 - place[j])]
    matrix[np.diag_indices_from(matrix)] += ridge
    lower, singular = lapack.dpotrf(matrix, lower=True, overwrite_a=True, clean=False)
    if singular:
        raise InputError("the kernel's matrix is singular on these nuclei: raise the ridge")
    return Equations(lapack.dtrttp(lower, uplo="L")[0], len(z), shift)


class KernelRegression:
    """The fitted function. `weights` has a number for each training nucleus."""

    def __init__(self, data: Residuals, kernel: Kernel, ridge: float = 0, shift: float = 0) -> None:
        if not FEWEST <= len(data.z) <= MOST:
            raise InputError(
                f"kernel regression takes {FEWEST} to {MOST} training nuclei, not {len(data.z)}"
            )
        self.data, self.kernel = data, kernel
        nuclides = np.array([data.z, data.n], np.int64).tobytes()
        self._equations = _factorise(kernel, ridge, shift, nuclides)
        self.weights = self._equations.solve(data.residual)

    def predict(self, z: Ints, n: Ints) -> Floats:
        return fill_where(in_range(z, n), self._sum, z, n)

    def leave_one_out(self) -> Floats:
        """Leaving nucleus j out takes w_j / (M⁻¹)_jj off its residual."""
        return self.data.residual - self.weights / self._equations.inverse_diagonal

    def _sum(self, z: Ints, n: Ints) -> Floats:
        """The sum is a convolution: an FFT, on a grid so wide that no step wraps around it."""
        reach = max(z.max(), self.data.z.max()), max(n.max(), self.data.n.max())
        shape = tuple(64 * (1 + int(most) // 32) for most in reach)
        spikes = np.zeros(shape)
        spikes[self.data.z, self.data.n] = self.weights
        field = np.fft.irfft2(np.fft.rfft2(spikes) * _spectrum(self.kernel, shape))
        values: Floats = field[z, n]
        return values


@lru_cache(KEPT)
def _spectrum(kernel: Kernel, shape: tuple[int, ...]) -> Floats:
    steps = (np.minimum(np.arange(size), size - np.arange(size)) for size in shape)
    return np.fft.rfft2(kernel(*np.ix_(*steps))).real.astype(np.float64)
