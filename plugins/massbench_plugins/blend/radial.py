"""Takes the radial-basis correction back out of the Weizsäcker-Skyrme tables.

A corrected table has memorised its edition, so it looks far better on those nuclei than it is on
any other, and a blend would learn to trust it. The correction is linear in the model's residuals
r, and so can be solved for:

    c(x) = Σ_j α_j |x − x_j| interpolates r, with each measured nucleus left out of its own value;
    the table is the model plus the Garvey-Kelson average of c.

This form reproduces WS4-RBF from WS4 to the rounding of those tables.
"""

from __future__ import annotations

import numpy as np
from scipy.linalg import blas, cho_factor, cho_solve, cholesky, lapack
from scipy.ndimage import convolve

from massbench import Floats, Ints, Masses

_QUADRANT = np.array([[0, 4, 2], [4, 0, -2], [2, -2, 1]]) / 12
GARVEY_KELSON = np.pad(_QUADRANT, (2, 0), "reflect")
"""A mass from its neighbours', as the mean of the twelve Garvey-Kelson relations."""

ROUNDING, STEP, SPREAD = 0.01, 0.1, 2.0
"""In MeV: the tables' precision, and a weak prior on r, whose smoothest part leaves little trace
in them. It moves by STEP between neighbours, and every tenth nucleus holds it within SPREAD."""


def corrections(edition: Masses, left: Floats, z: Ints, n: Ints) -> Floats:
    """The corrections at (z, n) of tables that leave the residuals `left` on `edition`.

    Both have one column for each table.
    """
    sizes = [
        64 * (2 + int(max(a.max(), b.max())) // 32) for a, b in ((z, edition.z), (n, edition.n))
    ]
    # Offsets wrap around on a grid over twice the chart's size, so sums over nuclei are FFTs.
    distance = np.hypot(*np.ix_(*(np.fft.fftfreq(size, 1 / size) for size in sizes)))
    alphas, own = _coefficients(edition, left, distance)
    columns = []
    for alpha in alphas.T:
        spikes = np.zeros(distance.shape)
        spikes[edition.z, edition.n] = alpha
        field = np.fft.irfft2(np.fft.rfft2(spikes) * np.fft.rfft2(distance))
        field[edition.z, edition.n] -= alpha * own
        columns.append(convolve(field, GARVEY_KELSON)[z, n])
    return np.column_stack(columns)


def _coefficients(edition: Masses, left: Floats, distance: Floats) -> tuple[Floats, Floats]:
    """α for each table, and `own`: leaving nucleus j out takes α_j own_j off c(x_j)."""
    pairs = tuple(abs(a[:, None] - a) for a in (edition.z.astype("i2"), edition.n.astype("i2")))
    walk = (distance.max() - distance)[pairs]  # The covariance of a random walk.
    whiten, _ = lapack.dtrtri(cholesky(walk.T, lower=True), lower=True, overwrite_c=True)
    # 1/own is the diagonal of distance[pairs]⁻¹, here by Sherman-Morrison from the walk's factor.
    sums = whiten.T @ whiten.sum(axis=1)
    own = 1 / (sums**2 / (sums.sum() - 1 / distance.max()) - np.einsum("ij,ij->j", whiten, whiten))

    design = (distance - convolve(distance, GARVEY_KELSON, mode="wrap"))[pairs]
    near = np.nonzero((pairs[0] <= 2) & (pairs[1] <= 2))
    design[near] += _QUADRANT[pairs[0][near], pairs[1][near]] * own[near[1]]
    anchors = (distance.max() - walk[::10]) * ROUNDING / SPREAD
    normal = walk.T  # Becomes DᵀD + (ROUNDING / STEP)² walk + anchorsᵀ anchors, in place.
    for rows, scale in (design, (ROUNDING / STEP) ** 2), (anchors, 1.0):
        normal = blas.dsyrk(1.0, rows.T, beta=scale, c=normal, lower=True, overwrite_c=True)
    factor = cho_factor(normal, lower=True, overwrite_a=True)
    return cho_solve(factor, design.T @ left), own
