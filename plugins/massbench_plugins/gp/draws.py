"""Draws of the prior for a whole chart, by filtering white noise on the lattice."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from massbench import Floats
from massbench_plugins.gp.kernel import Layer, Placed
from massbench_plugins.gp.prior import Prior

MARGIN = 4
"""The lattice wraps around after a gap of so many of the layer's longest correlation lengths."""

NEGLIGIBLE = 1e-12
"""A share of a layer's variance."""

MOST_THREADS = 8


def prior_draws(prior: Prior, count: int, rng: np.random.Generator) -> Floats:
    """`count` rows, with a column for each of the prior's nuclides."""
    filters = [(_Filter(placed, theta), phi.T) for placed, theta, phi, _ in prior.layers]

    def two_draws(seed: int) -> Floats:
        generator, total = np.random.default_rng(seed), np.zeros(len(prior.z), complex)
        for layer, loadings in filters:
            for loading in loadings:
                total += loading * layer.draw(generator)
        return np.array([total.real, total.imag])

    # Each pair has its own seed, so the draws do not depend on the number of threads.
    seeds = rng.integers(2**63, size=(count + 1) // 2)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        return np.concatenate([np.empty((0, len(prior.z))), *pool.map(two_draws, seeds)])[:count]


class _Filter:
    """Turns white noise into a field with one layer's correlations."""

    def __init__(self, placed: Placed, theta: Floats) -> None:
        power = spectrum(placed, theta)
        self._placed, self._height = placed, len(power)
        # A smooth layer has power in a few rows of frequencies only.
        self._rows = np.flatnonzero(power.sum(axis=1) > NEGLIGIBLE * power.sum())
        self._root = np.sqrt(power[self._rows] / power.size).astype(np.float32)

    def draw(self, rng: np.random.Generator) -> NDArray[np.complex64]:
        """A value for each nuclide, whose real and imaginary parts are independent draws."""
        noise = rng.standard_normal((*self._root.shape, 2), np.float32).view(np.complex64)[..., 0]
        noise *= self._root
        u, v = self._placed.u, self._placed.v
        half = np.zeros((self._height, v.max() + 1), np.complex64)
        half[self._rows] = fft.fft(noise, overwrite_x=True)[:, : v.max() + 1]
        return np.asarray(fft.fft(half, axis=0, overwrite_x=True)[u, v])


def spectrum(placed: Placed, theta: Floats) -> Floats:
    """The eigenvalues of the layer's correlations on a torus that holds its nuclides."""
    layer, spans = placed.layer, np.array([placed.u.max(), placed.v.max()])
    gaps = MARGIN * _lengths(layer, theta)
    # Even sizes, so that staggering fits.
    height, width = (
        2 * fft.next_fast_len(int(size / 2) + 1, real=True)
        for size in np.maximum(spans, gaps) + gaps
    )
    du, dv = np.indices((height, width)).reshape(2, -1)
    # Correlations add up both ways round, which leaves no kink. A constant term counts once.
    constant = layer.table(theta, np.array([10**6]), np.array([10**6]))
    ways = (layer.table(theta, du - u, dv - v) - constant for u in (0, height) for v in (0, width))
    table = sum(ways, constant).reshape(height, width)
    return np.asarray(np.maximum(fft.fft2(table).real, 0))  # Rounding leaves some below zero.


def _lengths(layer: Layer, theta: Floats) -> Floats:
    """How far the layer's correlations reach along each of its two coordinates."""
    reaches = [
        np.hypot.reduce(np.exp(part[1:, None]) * axes / (axes**2).sum(axis=1)[:, None], initial=0)
        for term, part in zip(layer.terms, layer.of_terms(theta), strict=True)
        for axes in [np.reshape(list(term.lengths), (-1, 2))]
    ]
    return np.asarray(np.max(reaches, axis=0))
