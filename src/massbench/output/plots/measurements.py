"""Measurements as sets of points: an edition's, its estimates, and the user's new ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from massbench.data.datasets import Dataset
from massbench.output.plots.energies import offset
from massbench.physics.arrays import Floats, Ints
from massbench.physics.masses import Masses
from massbench.physics.observables import Observable

PointKind: TypeAlias = Literal["measured", "estimated", "new", "remeasured"]

_NOTHING = Masses((), (), ())


@dataclass(frozen=True)
class MeasuredPoints:
    """The values from `masses` that need one of `needing`, if it is set, and none of `avoiding`."""

    name: str
    kind: PointKind
    masses: Masses
    needing: Masses | None = None
    avoiding: Masses = _NOTHING

    def observe(self, energy: Observable, z: Ints, n: Ints) -> tuple[Floats, Floats]:
        """An energy and its error for each nuclide, NaN where it is not among these points."""
        form = energy.form(z, n)
        values = form.value(self.masses.at) + offset(energy, z, n)
        values[form.touches(self.avoiding)] = np.nan
        if self.needing is not None:
            values[~form.touches(self.needing)] = np.nan
        return values, np.where(np.isnan(values), np.nan, energy.measured_sigma(self.masses, z, n))


def own_masses(dataset: Dataset) -> Masses:
    """Its measurements, less those that are as in the edition that it adds to."""
    masses = dataset.masses.without_estimates()
    if not dataset.edition:
        return masses
    before = dataset.edition.masses.without_estimates().at(masses.z, masses.n)
    return masses.where(before != masses.binding_energy)


def new_masses(data: Dataset, new: Dataset) -> Masses:
    """The user's measurements in `new`. Of an edition, those of the nuclides that `data` lacks."""
    masses, old = own_masses(new), data.masses.without_estimates()
    return masses.where(~old.holds(masses.z, masses.n)) if new.year else masses


def measured_points(data: Dataset, new: Sequence[Dataset] = ()) -> Iterator[MeasuredPoints]:
    """The measurements of `data`, and apart from them its estimates and those of each `new`."""
    measured = data.masses.without_estimates()
    estimates = data.masses.where(data.masses.estimated)
    yield MeasuredPoints(f"{data.label}, measured", "measured", measured)
    yield MeasuredPoints(f"{data.label}, estimated (#)", "estimated", data.masses, estimates)
    for later in new:
        added = new_masses(data, later)
        both, fresh = measured.updated(added), added.where(~measured.holds(added.z, added.n))
        yield MeasuredPoints(f"{later.label}, not trained on", "new", both, fresh)
        again = f"{later.label}, nuclide also in {data.label}"
        yield MeasuredPoints(again, "remeasured", both, added, fresh)
