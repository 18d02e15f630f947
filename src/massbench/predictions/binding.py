"""The probability that a nuclide is bound against the emission of one or two nucleons."""

import math
from collections.abc import Mapping

import numpy as np

from massbench.physics.arrays import Floats

SIDES: Mapping[str, tuple[str, str]] = {
    "p_neutron_bound": ("sn", "s2n"),
    "p_proton_bound": ("sp", "s2p"),
}
"""Each probability, and the two separation energies that must both be positive."""


def both_positive(means: Floats, sigmas: Floats, covariance: Floats) -> Floats:
    """P(X > 0 and Y > 0) for normal X and Y, which have a row each in `means` and `sigmas`.

    Sheppard's integral over the correlation angle, by Gauss-Legendre quadrature.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        a, b = np.clip(means / sigmas, -40, 40)
        angle = np.arcsin(np.clip(covariance / sigmas.prod(axis=0), -1, 1))
    nodes, weights = np.polynomial.legendre.leggauss(32)
    theta = np.multiply.outer((nodes + 1) / 2, angle)
    density = np.exp(-(a**2 + b**2 - 2 * a * b * np.sin(theta)) / (2 * np.cos(theta) ** 2))
    probability: Floats = _normal_cdf(a) * _normal_cdf(b) + angle / (4 * np.pi) * (
        weights @ density
    )
    return np.clip(probability, 0, 1)


def _normal_cdf(x: Floats) -> Floats:
    """Without scipy, whose import would take longer than the rest of a cached prediction."""
    return np.array([math.erfc(-value / math.sqrt(2)) / 2 for value in x.tolist()])
