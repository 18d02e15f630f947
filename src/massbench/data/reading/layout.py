"""What a user or the manifest states about a file. Whatever is not stated is inferred."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeAlias

from massbench.errors import InputError, unknown
from massbench.options import parse_options
from massbench.physics.observables import DIFFERENCES

Column: TypeAlias = int | str | None
"""A column's number, counted from 1, or its name in the header."""

IDENTITIES = ("z", "n", "a", "nuclide", "element")
QUANTITIES = ("mass_excess", "binding_energy", "binding_per_nucleon", "atomic_mass")
VALUES = (*QUANTITIES, "difference")
MARKS = ("estimated", "measured", "level")
ROLES = (*IDENTITIES, *VALUES, *MARKS)
TABLE_KEYS = ("family", "edition", "local_correction", "reference")
"""What may be said of a model's table beside its layout."""

NONE = "none"

_UNITS = ("MeV", "keV", "eV", "GeV", "u", "milli-u", "micro-u")
_CHOICES = {
    "unit": _UNITS,
    "sigma_unit": _UNITS,
    "convention": ("atomic", "ionic", "nuclear"),
    "format": ("ame", "nubase", "ripl"),
    "observable": tuple(DIFFERENCES),
    "decimal": ("point", "comma"),
    "guard": ("on", "off"),
}


@dataclass(frozen=True)
class Layout:
    """How to read a file: the column of each role, and what its numbers mean."""

    z: Column = None
    n: Column = None
    a: Column = None
    nuclide: Column = None
    element: Column = None
    mass_excess: Column = None
    binding_energy: Column = None
    binding_per_nucleon: Column = None
    atomic_mass: Column = None
    difference: Column = None
    observable: str | None = None
    """Which separation energy or Q value `difference` holds."""
    sigma: str | None = None
    """Columns joined by +, and a number for the rows that have none."""
    estimated: Column = None
    """`none` says that no value is an estimate."""
    measured: Column = None
    level: Column = None
    ignore: str | None = None
    """Columns joined by +."""
    where: str | None = None
    """`COLUMN=VALUE` or `COLUMN!=VALUE`, or several joined by +."""
    omit: str | None = None
    """Marks on values, joined by +, whose rows are left out."""
    footnotes: str | None = None
    """Marks on values, joined by +, that do not bear on them."""
    sheet: str | None = None
    unit: str | None = None
    sigma_unit: str | None = None
    coverage: str | None = None
    """How many standard deviations the uncertainties are."""
    convention: str | None = None
    format: str | None = None
    decimal: str | None = None
    missing: str | None = None
    """A further mark or number that stands for no value."""
    guard: str | None = None
    """`off` accepts values however far they are from a mass formula."""
    about: tuple[tuple[str, str], ...] = ()
    """The `TABLE_KEYS` that were typed with it, so that advice can repeat them."""

    def __post_init__(self) -> None:
        for key in LAYOUT_KEYS:
            if (value := getattr(self, key)) is not None:
                object.__setattr__(self, key, _normalised(key, str(value).strip()))
        stated = [quantity for quantity in VALUES if quantity in self.columns]
        if len(stated) > 1:
            raise InputError(f"state one column of masses, not {' and '.join(stated)}")

    @classmethod
    def parse(cls, text: str) -> Layout:
        """The layout for options such as `z=1,n=2,mass_excess=15,unit=keV`."""
        return cls.from_options(parse_options(text))

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Layout:
        """The layout for a mapping of `LAYOUT_KEYS` to their values."""
        stated = {key.strip().lower().replace("-", "_"): value for key, value in options.items()}
        for key in stated:
            if key not in LAYOUT_KEYS:
                raise unknown("file option", key, LAYOUT_KEYS)
        return cls(**stated)

    @property
    def columns(self) -> dict[str, int | str]:
        """The stated column of each role that has one."""
        stated = self.options.items()
        return {role: column for role, column in stated if role in ROLES and column != NONE}

    @property
    def options(self) -> dict[str, int | str]:
        """All that is stated."""
        stated = {key: value for key in LAYOUT_KEYS if (value := getattr(self, key)) is not None}
        return stated | dict(self.about)

    def __str__(self) -> str:
        return ",".join(f"{key}={value}" for key, value in self.options.items())


LAYOUT_KEYS = tuple(field.name for field in fields(Layout) if field.name != "about")


def _normalised(key: str, value: str) -> int | str:
    if not value:
        raise InputError(f"the option {key} needs a value")
    if key in _CHOICES:
        for choice in _CHOICES[key]:
            if choice.lower() == value.lower():
                return choice
        raise InputError(f"{key}={value} is not one of {', '.join(_CHOICES[key])}")
    if key == "where" and "=" not in value:
        raise InputError(f"where={value} needs a column and a value, as in where=source={value}")
    if key == "coverage" and not re.fullmatch(r"[1-9](?:\.\d+)?", value):
        raise InputError(f"coverage={value} is no number of standard deviations, such as 2")
    if key in ROLES and re.fullmatch(r"-?\d{1,9}", value):
        if int(value) < 1:
            raise InputError(f"{key}={value} names no column: they count from 1")
        return int(value)
    return value
