"""A fitted predictor's masses and their differences, with uncertainties."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from massbench.models.fitted import Fitted
from massbench.physics.arrays import Floats, Ints
from massbench.physics.observables import DIFFERENCES

Surface: TypeAlias = dict[str, NDArray[Any]]

SIDES = {"p_neutron_bound": ("sn", "s2n"), "p_proton_bound": ("sp", "s2p")}


def surface(fitted: Fitted, z: Ints, n: Ints) -> Surface:
    """Columns for these nuclides. A difference has an uncertainty only by the joint covariance."""
    # Slot 0 is the nuclide itself; the others are its partners, in the order of DIFFERENCES.
    slot = {name: i for i, name in enumerate(DIFFERENCES, 1)}
    zs = np.array([z, *(d.partner(z, n)[0] for d in DIFFERENCES.values())])
    ns = np.array([n, *(d.partner(z, n)[1] for d in DIFFERENCES.values())])
    (all_z, all_n), rows = np.unique([zs.ravel(), ns.ravel()], axis=1, return_inverse=True)
    rows = rows.reshape(zs.shape)
    exists = (all_z >= 0) & (all_n >= 0) & (all_z + all_n > 0)
    energy = np.full(len(all_z), np.nan)
    energy[exists] = fitted.predict(all_z[exists], all_n[exists])
    known = np.isfinite(energy)

    variance = np.full(len(all_z), np.nan)
    pairs = [(0, i) for i in slot.values()] + [(slot[a], slot[b]) for a, b in SIDES.values()]
    first, second = (rows[list(slots)] for slots in zip(*pairs, strict=True))
    covariances = np.full(first.shape, np.nan)
    if fitted.covariance and known.any():
        both = known[first] & known[second]
        a, b = (np.concatenate([np.flatnonzero(known), side[both]]) for side in (first, second))
        values = fitted.covariance(all_z[a], all_n[a], all_z[b], all_n[b])
        variance[known], covariances[both] = np.split(values, [known.sum()])
    elif fitted.sigma and known.any():
        variance[known] = fitted.sigma(all_z[known], all_n[known]) ** 2
    cov = dict(zip(pairs, covariances, strict=True))

    own = variance[rows[0]]
    columns: Surface = {"Z": z, "N": n, "binding_energy": energy[rows[0]], "sigma": _root(own)}
    for name, difference in DIFFERENCES.items():
        partner = rows[slot[name]]
        columns[name] = difference.between(energy[rows[0]], energy[partner])
        columns[f"{name}_sigma"] = _root(own + variance[partner] - 2 * cov[0, slot[name]])
    for side, (one, two) in SIDES.items():
        joint = own - cov[0, slot[one]] - cov[0, slot[two]] + cov[slot[one], slot[two]]
        sigma_one, sigma_two = columns[f"{one}_sigma"], columns[f"{two}_sigma"]
        with np.errstate(divide="ignore", invalid="ignore"):
            columns[side] = both_positive(
                columns[one] / sigma_one, columns[two] / sigma_two, joint / (sigma_one * sigma_two)
            )
    return columns


def both_positive(a: Floats, b: Floats, correlation: Floats) -> Floats:
    """P(X > 0 and Y > 0) for normal X and Y whose means are `a` and `b` standard deviations.

    Sheppard's integral over the correlation angle, by Gauss-Legendre quadrature.
    """
    from scipy.special import ndtr

    a, b = np.clip(a, -40, 40), np.clip(b, -40, 40)
    nodes, weights = np.polynomial.legendre.leggauss(32)
    angle = np.arcsin(np.clip(correlation, -1, 1))
    theta = np.multiply.outer((nodes + 1) / 2, angle)
    density = np.exp(-(a**2 + b**2 - 2 * a * b * np.sin(theta)) / (2 * np.cos(theta) ** 2))
    probability: Floats = ndtr(a) * ndtr(b) + angle / (4 * np.pi) * (weights @ density)
    return np.clip(probability, 0, 1)


def _root(variance: Floats) -> Floats:
    return np.sqrt(np.maximum(variance, 0))  # rounding can leave it just below zero
