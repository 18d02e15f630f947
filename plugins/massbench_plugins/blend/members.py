"""The members' binding energies on one chart, each continued past the end of its table."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from massbench import Floats, Masses, Model, in_range, load_dataset, table_entries, tabulate_model
from massbench_plugins.blend.radial import corrections
from massbench_plugins.gp.learning import require_size

FADE = 10
"""Over about this many nuclides past its end, a table's difference from the others dies away."""


def tabulate(train: Masses, models: Mapping[str, Model]) -> tuple[Masses, Floats]:
    """The chart that the tables cover, and the members' binding energies on it, a column each."""
    members = [models[name] for name in sorted(models)]
    tables = [tabulate_model(member, train) for member in members]
    bounding = [t for t, member in zip(tables, members, strict=True) if not member.refits]
    chart = reduce(Masses.updated, bounding or tables)
    chart = chart.where(in_range(chart.z, chart.n))
    require_size(int(chart.holds(train.z, train.n).sum()))
    values = np.column_stack([table.at(chart.z, chart.n) for table in tables])

    editions = np.array([m.edition if _is_radial(m) else 0 for m in members])
    for year in np.unique(editions[editions > 0]):
        columns = np.flatnonzero(editions == year)
        edition = load_dataset(int(year)).masses.measured()
        fitted = np.column_stack([tables[c].at(edition.z, edition.n) for c in columns])
        left = edition.binding_energy[:, None] - fitted
        values[:, columns] -= corrections(edition, left, chart.z, chart.n)
    return chart, complete(chart, values)


def _is_radial(model: Model) -> bool:
    """Whether it is one of the catalogue's corrected tables, whose recipe is known."""
    return model.name in table_entries() and model.family == "ws" and model.local_correction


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
