"""The members' binding energies on one chart, each continued past the end of its table."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from massbench import Context, Floats, InputError, Ints, Masses, in_range

FADE = 10
"""Over about this many nuclides past its end, a table's difference from the others dies away."""


def tabulate(train: Masses, context: Context) -> tuple[Masses, Floats]:
    """The members' mean, and their binding energies on its nuclides, one column each."""
    if not context.models:
        raise InputError("blend has no member that this split allows: name some with members=a+b")
    fitted = [
        (model, model.fit(train, Context(context.seed)))
        for _, model in sorted(context.models.items())
    ]
    z, n = _chart([p for model, p in fitted if not model.refits] or [p for _, p in fitted])
    values = np.column_stack([getattr(p, "predict", p)(z, n) for _, p in fitted])
    covered = np.isfinite(values).any(axis=1)
    chart = Masses(z[covered], n[covered], 0.0)
    values = complete(chart, values[covered])
    return Masses(chart.z, chart.n, values.mean(axis=1)), values


def _chart(predictors: list[Any]) -> tuple[Ints, Ints]:
    """Every nuclide of these tables, in order; without a table, a band past the drip lines."""
    tables = [p.nuclides() for p in predictors if hasattr(p, "nuclides")]
    if tables:
        z, n = np.unique(np.hstack(tables), axis=1)
    else:
        z, n = np.indices((121, 301)).reshape(2, -1)
        band = (z <= 2 * n) & (n <= 2 * z + 40)
        z, n = z[band], n[band]
    return z[in_range(z, n)], n[in_range(z, n)]


def complete(chart: Masses, values: Floats) -> Floats:
    """Fill each gap so that the members' differences from their mean are as smooth as can be.

    Averaging only the members at hand would put a step in the mean wherever one of them ends.
    """
    missing = ~np.isfinite(values).ravel()
    if not missing.any():
        return values
    centring = np.eye(values.shape[1]) - 1 / values.shape[1]
    roughness = _laplacian(chart) + sparse.eye_array(len(chart)) / FADE**2
    equations = sparse.kron(roughness, centring, format="csr")[missing]
    filled = np.where(missing, 0, values.ravel())
    filled[missing] = spsolve(equations[:, missing].tocsc(), -(equations @ filled))
    return filled.reshape(values.shape)


def _laplacian(chart: Masses) -> sparse.csr_array:
    """L, such that fᵀ L f sums the squared steps of f between neighbours."""
    here = np.tile(np.arange(len(chart)), 2)
    there = np.r_[chart.index(chart.z + 1, chart.n), chart.index(chart.z, chart.n + 1)]
    identity = sparse.eye_array(len(chart), format="csr")
    steps = identity[there[there >= 0]] - identity[here[there >= 0]]
    return sparse.csr_array(steps.T @ steps)
