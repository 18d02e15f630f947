"""Errors that are zero on the training nuclei and grow with the distance from them.

No fit to those nuclei can see such errors, and they move no prediction. Their form and size come
from how mass tables that agree there part further out, and from no measurement.
"""

from functools import partial

import numpy as np
from scipy.ndimage import binary_closing
from scipy.spatial import KDTree

from massbench import Floats, Ints
from massbench_plugins.gp.chart import N, Z
from massbench_plugins.gp.kernel import Kernel, Layer, Term


def drift(z: Ints, n: Ints, roughness: float) -> Kernel:
    """The layers for these training nuclei, whose leave-one-out rms is `roughness`."""
    known = np.zeros((z.max() + 3, n.max() + 3), bool)
    known[z, n] = True
    # A hole among the training nuclei, even among even-even ones alone, is no extrapolation.
    region = KDTree(np.argwhere(known | binary_closing(known, np.ones((5, 5), bool))))
    layers = (
        Layer((Term(0.07, {Z: 20, N: 20}),), loadings=partial(_trend, region)),
        Layer((Term(1.0, {Z: 5, N: 5}),), loadings=partial(_structure, region, roughness)),
    )
    return [(layer, layer.terms[0].start) for layer in layers]


def _trend(region: KDTree, z: Ints, n: Ints) -> Floats:
    """Like an error in the symmetry energy: quadratic at first, and larger in light nuclei."""
    distance, _ = region.query(np.c_[z, n])
    return np.asarray((150 * distance / (z + n + 50)) ** 2 / np.hypot(1, distance / 20))


def _structure(region: KDTree, roughness: float, z: Ints, n: Ints) -> Floats:
    """A random walk, with steps as large as the training data's own surprises."""
    distance, _ = region.query(np.c_[z, n])
    return np.asarray(roughness * np.sqrt(distance))
