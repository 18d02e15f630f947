"""Errors that vanish on the measured nuclei and grow with the distance from them.

No fit to those nuclei can see such errors. Their form and size come from how mass tables that
agree there part further out: smoothly, so that a draw of them is still a regular mass surface.
"""

from __future__ import annotations

from functools import partial

import numpy as np
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from massbench import Auxiliary, Bools, Floats, Ints
from massbench_plugins.gp.correlations import N, Z, gaussian
from massbench_plugins.gp.kernel import Layer, Term
from massbench_plugins.gp.layers import closed_n, neutron_richness

_BORDER, _GRID = 20, (200, 400)


class Region:
    """The measured part of the chart, from its nuclides and the measurements beside them."""

    def __init__(self, z: Ints, n: Ints, auxiliary: Auxiliary) -> None:
        known, light = _marked(z, n), _marked(auxiliary.light.z, auxiliary.light.n)
        self._distance = _smooth_distance(known, light)
        known |= light
        differences = auxiliary.differences
        first = _cell(differences.z, differences.n)
        second = _cell(differences.partner_z, differences.partner_n)
        # A hole among the measured nuclides, even among even-even ones alone, is no extrapolation.
        holes = ndimage.binary_closing(known, np.ones((5, 5), bool))
        holes[first] = holes[second] = False
        self._unmeasured = np.where(known | holes, 0.0, 1.0)
        links = np.ravel_multi_index(first, _GRID), np.ravel_multi_index(second, _GRID)
        graph = coo_array((np.ones(len(differences)), links), shape=(known.size, known.size))
        _, chain = connected_components(graph, directed=False)
        self._anchor = np.unique(chain, return_index=True)[1][chain].reshape(_GRID)

    def distance(self, z: Ints, n: Ints) -> Floats:
        """In nucleons, outside the rounded outline: without kinks, and 0 on what is measured."""
        return np.asarray(self._distance[_cell(z, n)])

    def unmeasured(self, z: Ints, n: Ints) -> Floats:
        """0 on the measured nuclides and in the holes among them, and else 1."""
        return np.asarray(self._unmeasured[_cell(z, n)])

    def anchor(self, z: Ints, n: Ints) -> tuple[Ints, Ints]:
        """Coordinates that all the nuclides of a chain of measured differences share."""
        return np.divmod(self._anchor[_cell(z, n)], _GRID[1])


def _cell(z: Ints, n: Ints) -> tuple[Ints, Ints]:
    return np.minimum(z + _BORDER, _GRID[0] - 1), np.minimum(n + _BORDER, _GRID[1] - 1)


def _marked(z: Ints, n: Ints) -> Bools:
    grid = np.zeros(_GRID, bool)
    grid[_cell(z, n)] = True
    return grid


def _smooth_distance(known: Bools, light: Bools) -> Floats:
    # The training nuclides set what counts as dense: they may be the even-even ones alone.
    density, beside = (ndimage.gaussian_filter(grid.astype(float), 2) for grid in (known, light))
    inside = density + beside > density.max() / 4
    signed = ndimage.distance_transform_edt(~inside) - ndimage.distance_transform_edt(inside)
    rounded = np.maximum(ndimage.gaussian_filter(signed, 4, mode="nearest"), 0)
    # Rounding leaves the region's tips outside, and a drift fitted to them would be magnified.
    nearest = ndimage.distance_transform_edt(~(known | light))
    return np.asarray(rounded * (1 - np.exp(-((nearest / 2) ** 2))))


def drift_layers(region: Region, roughness: float) -> dict[str, Layer]:
    """The layers for a fit whose leave-one-out rms, in MeV, is `roughness`. None is tuned."""
    # Rough training data foretell rough surprises. The factor is about 1 for AME2020.
    ratio = max(roughness / 0.1, 0.01)
    surprise = ratio * min(ratio, 2)
    rim = Term(0.1 * surprise, {Z: 15, N: 15}, gaussian)
    trend, shells = Term(4.2, {Z: 22, N: 22}, gaussian), Term(0.3, {Z: 20, N: 2})
    local = Term(0.19 * surprise, {Z: 2, N: 2})
    return {
        # The outermost measurements, on which the next nuclides lean, are the least sure.
        # A chain of differences leans on them as a whole, and cannot measure this offset.
        "rim drift": Layer((rim,), coordinates=region.anchor, loadings=region.unmeasured),
        "trend drift": Layer((trend,), loadings=partial(_trend, region)),
        "shell drift": Layer((shells,), loadings=partial(_neutron_shells, region)),
        "local drift": Layer((local,), loadings=partial(_structure, region)),
    }


def _trend(region: Region, z: Ints, n: Ints) -> Floats:
    """Like an error in the symmetry energy: it grows ever faster, and most in light nuclei.

    The neutron-rich and the proton-rich side each have their own column, and so their own error.
    """
    size = (region.distance(z, n) / 10) ** 1.6 * (200 / (z + n + 50)) ** 2.5
    return np.asarray(size[:, None] * np.sqrt(0.5 + np.outer(neutron_richness(z, n), [1, -1])))


def _neutron_shells(region: Region, z: Ints, n: Ints) -> Floats:
    """The strength of the closed shells, which may fade far from stability."""
    return np.asarray(np.tanh(region.distance(z, n) / 8) * closed_n(z, n))


def _structure(region: Region, z: Ints, n: Ints) -> Floats:
    """Changes of shape and pairing. Tables differ more in them on the proton-rich side."""
    return np.asarray(np.tanh(region.distance(z, n) / 8) * np.exp(-2 * neutron_richness(z, n)))
