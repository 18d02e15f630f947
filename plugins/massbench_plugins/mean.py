"""`mean`: the plain mean of the tables that a split allows, which any blend of them must beat."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

import massbench
from massbench import Context, Floats, Ints, Masses, Model

FUNCTIONALS = ("rmf", "skyrme", "unedf")
"""Families fitted to a few nuclei only. With errors of 1.4 to 7 MeV, they would make it easy."""


@dataclass(frozen=True)
class Mean:
    """`tables` has each member's masses, by name."""

    tables: dict[str, Masses]

    def predict(self, z: Ints, n: Ints) -> Floats:
        values = np.column_stack([table.at(z, n) for table in self.tables.values()])
        covered = massbench.in_range(z, n) & np.isfinite(values).any(axis=1)
        return massbench.fill_where(covered, lambda rows: np.nanmean(rows, axis=1), values)

    def nuclides(self) -> tuple[Ints, Ints]:
        chart = reduce(Masses.updated, self.tables.values())
        inside = massbench.in_range(chart.z, chart.n)
        return chart.z[inside], chart.n[inside]


def fit(train: Masses, context: Context, members: str = "") -> Mean:
    """Average `context.models`, which are those of `members` that the split allows."""
    if not context.models:
        raise massbench.InputError("mean has no member that this split allows: try members=a+b")
    models = sorted(context.models.items())
    return Mean({name: massbench.tabulate_model(model, train) for name, model in models})


def mean_of(tables: Iterable[Model]) -> Model:
    """The model whose default members are the global mass fits that are at hand whole."""
    members = [
        t.name for t in tables if t.available and not t.partial and t.family not in FUNCTIONALS
    ]
    return Model(
        "mean",
        partial(fit, members="+".join(members)),
        combines=True,
        refits=True,
        takes_learners=False,
        title="Mean of tables",
        coverage="wherever a member table is, Z, N >= 8",
        note=f"the plain mean of those of {len(members)} mass tables that the split allows",
    )
