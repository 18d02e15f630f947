"""Measurements that a model may learn from, beside its training masses."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from massbench.errors import InputError
from massbench.physics.arrays import Bools, Floats, Ints, checksum, frozen
from massbench.physics.masses import Masses
from massbench.physics.observables import Observable


@dataclass(frozen=True, eq=False, init=False)
class MeasuredDifferences:
    """Measured differences of two binding energies, as a Q value or a separation energy gives.

    Attributes
    ----------
    z, n, partner_z, partner_n : array of int
        The two nuclides of each difference.
    value, sigma : array of float
        B(z, n) − B(partner_z, partner_n), and its uncertainty, in MeV.
    """

    z: Ints
    n: Ints
    partner_z: Ints
    partner_n: Ints
    value: Floats
    sigma: Floats

    def __init__(
        self,
        z: ArrayLike = (),
        n: ArrayLike = (),
        partner_z: ArrayLike = (),
        partner_n: ArrayLike = (),
        value: ArrayLike = (),
        sigma: ArrayLike = (),
    ) -> None:
        columns = np.broadcast_arrays(z, n, partner_z, partner_n, value, sigma)
        types = (np.int64,) * 4 + (np.float64,) * 2
        for item, column, dtype in zip(fields(self), columns, types, strict=True):
            object.__setattr__(self, item.name, frozen(column, dtype))

    @classmethod
    def of(
        cls, observable: Observable, z: ArrayLike, n: ArrayLike, values: ArrayLike, sigma: ArrayLike
    ) -> MeasuredDifferences:
        """From measured values of an observable that is a difference of two masses."""
        form = observable.form(z, n)
        if len(form.z) != 2 or (form.coefficient.sum(axis=0) != 0).any():
            raise InputError(f"{observable.name} is not a difference of two masses here")
        c = form.coefficient[0]
        value = (np.asarray(values) - form.constant) / c
        return cls(form.z[0], form.n[0], form.z[1], form.n[1], value, np.asarray(sigma) / np.abs(c))

    def __len__(self) -> int:
        return len(self.z)

    def __reduce__(self) -> tuple[type[MeasuredDifferences], tuple[Any, ...]]:
        return MeasuredDifferences, self._columns

    @property
    def _columns(self) -> tuple[Any, ...]:
        return self.z, self.n, self.partner_z, self.partner_n, self.value, self.sigma

    @property
    def checksum(self) -> str:
        """The SHA-256 of the values."""
        return checksum(*self._columns)

    def where(self, keep: Bools) -> MeasuredDifferences:
        """The rows for which `keep` is true."""
        return MeasuredDifferences(*(column[keep] for column in self._columns))

    def joined(self, others: MeasuredDifferences) -> MeasuredDifferences:
        """These rows, and then those of `others`."""
        pairs = zip(self._columns, others._columns, strict=True)
        return MeasuredDifferences(*map(np.concatenate, pairs))

    def touches(self, masses: Masses) -> Bools:
        """Whether either nuclide of each difference is among these masses."""
        return masses.holds(self.z, self.n) | masses.holds(self.partner_z, self.partner_n)


def _no_masses() -> Masses:
    return Masses((), (), ())


@dataclass(frozen=True, eq=False)
class Auxiliary:
    """Measurements that a model may learn from beside its training masses. None is scored.

    Attributes
    ----------
    light : Masses
        The measured masses with Z or N below 8.
    differences : MeasuredDifferences
        Differences that do not follow from the measured masses, such as the Qα of superheavy
        nuclei whose chains reach no known mass.
    evaluated : Masses
        Where the training masses are an edition with a user's newer values, as in ``2020+FILE``:
        the measured masses of the edition alone. Otherwise empty.
    """

    light: Masses = field(default_factory=_no_masses)
    differences: MeasuredDifferences = field(default_factory=MeasuredDifferences)
    evaluated: Masses = field(default_factory=_no_masses)

    @cached_property
    def checksum(self) -> str:
        """Equal for equal measurements."""
        return f"{self.light.checksum} {self.differences.checksum} {self.evaluated.checksum}"
