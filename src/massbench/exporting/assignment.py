"""Which source gives each place its mass, and the seams where two sources meet."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from massbench.errors import InputError
from massbench.exporting.exporter import ExportedMass
from massbench.physics.arrays import Floats, Ints
from massbench.physics.energies import to_binding_energy, to_mass_excess
from massbench.physics.masses import Masses, nuclide_key
from massbench.physics.nuclides import nuclide_name

LARGEST_EXCESS = 9999  # MeV: far beyond any nuclide's, and the most that Fortran's F12.6 holds


class MassOrigin(StrEnum):
    """Where an exported mass comes from, in order of preference."""

    MEASURED = "measured"
    MODEL = "model"
    ORIGINAL = "original"


_ORIGINS = np.array([origin.value for origin in MassOrigin])


@dataclass(frozen=True)
class Assignment:
    """The places of a template, and the masses on offer for them."""

    z: Ints
    n: Ints
    old_mass_excess: Floats
    measured: Masses
    model: Masses

    @cached_property
    def origin(self) -> NDArray[np.str_]:
        """Each place's `MassOrigin`."""
        return _ORIGINS[self._chosen]

    @cached_property
    def binding_energy(self) -> Floats:
        """That of each place's ground state, from its source."""
        return self._offers[self._chosen, np.arange(len(self.z))]

    def mass_excess(self, binding_energy: Floats) -> Floats:
        """What each place holds, given these ground states. An isomer keeps its excitation."""
        old, kept = self.old_mass_excess, self.origin == MassOrigin.ORIGINAL
        excitation = np.nan_to_num(old - old[self._ground_state])
        new = to_mass_excess(self.z, self.n, binding_energy) + excitation
        for row in np.flatnonzero(~kept & ~(np.abs(new) < LARGEST_EXCESS))[:1]:
            nuclide = self._names([row])[0]
            raise InputError(f"the mass excess of {nuclide} would be {new[row]:g} MeV: no mass is")
        return np.where(kept, old, new)

    def masses(self, mass_excess: Floats, data: str, model: str) -> list[ExportedMass | None]:
        """What an exporter is handed, given the names of the data and the model."""
        columns = (self.z, self.n, mass_excess, self._chosen)
        names = data, model
        return [
            ExportedMass(z, n, excess, source == 0, names[source]) if source < len(names) else None
            for z, n, excess, source in zip(*(column.tolist() for column in columns), strict=True)
        ]

    def nuclides(self) -> pd.DataFrame:
        """A row for each place: its source, and its old and new mass excess."""
        columns = {"nuclide": self._names(slice(None)), "Z": self.z, "N": self.n}
        columns |= {"A": self.z + self.n, "source": self.origin}
        new = self.mass_excess(self.binding_energy)
        return pd.DataFrame(columns | {"old_mass_excess": self.old_mass_excess, "mass_excess": new})

    def seams(self) -> pd.DataFrame:
        """Neighbours in N or Z whose masses come from two sources.

        The step is the preferred source's mass less the other's, at the nuclide that both hold: the
        amount by which the separation energy across the seam differs from the other source's own.
        """
        rows = np.unique(self._ground_state)
        rows = rows[np.argsort(nuclide_key(self.z[rows], self.n[rows]))]
        present, chosen = Masses(self.z[rows], self.n[rows], 0.0), self._chosen
        steps = ((0, 1), (0, -1), (1, 0), (-1, 0))
        beyond = np.transpose([present.index(present.z + dz, present.n + dn) for dz, dn in steps])
        i, j = np.nonzero((beyond >= 0) & (chosen[rows, None] < chosen[rows[beyond]]))
        inner, outer = rows[i], rows[beyond[i, j]]
        return pd.DataFrame(
            {
                "nuclide": self._names(inner),
                "source": self.origin[inner],
                "neighbour": self._names(outer),
                "neighbour_source": self.origin[outer],
                "step": self._offers[chosen[outer], inner] - self.binding_energy[inner],
            }
        )

    @cached_property
    def _ground_state(self) -> Ints:
        """For each place, the lightest of those that hold its nuclide."""
        keys = nuclide_key(self.z, self.n)
        order = np.lexsort((self.old_mass_excess, keys))
        return order[np.searchsorted(keys[order], keys)]

    @cached_property
    def _offers(self) -> Floats:
        """A row of binding energies for each `MassOrigin`."""
        z, n = self.z, self.n
        original = to_binding_energy(z, n, self.old_mass_excess[self._ground_state])
        return np.array([self.measured.at(z, n), self.model.at(z, n), original])

    @cached_property
    def _chosen(self) -> Ints:
        """For each place, the first row of the offers that has a value; else the original's."""
        usable = ~np.isnan(self._offers)
        usable[-1] = True
        return np.asarray(usable.argmax(axis=0))

    def _names(self, rows: Ints | list[int] | slice) -> list[str]:
        return list(map(nuclide_name, self.z[rows].tolist(), self.n[rows].tolist()))
