"""What a user or the manifest states about a file. Whatever is not stated is inferred."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeAlias

from massbench.errors import InputError, unknown
from massbench.options import parse_options

Column: TypeAlias = int | str | None
"""A column's number, counted from 1, or its name in the header."""

IDENTITIES = ("z", "n", "a", "nuclide", "element")
QUANTITIES = ("mass_excess", "binding_energy", "binding_per_nucleon", "atomic_mass")
ROLES = (*IDENTITIES, *QUANTITIES, "sigma", "estimated")

_UNITS = ("MeV", "keV", "eV", "GeV", "u", "milli-u", "micro-u")
_CHOICES = {
    "unit": _UNITS,
    "sigma_unit": _UNITS,
    "convention": ("atomic", "nuclear"),
    "format": ("ame", "ripl"),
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
    sigma: Column = None
    estimated: Column = None
    unit: str | None = None
    sigma_unit: str | None = None
    convention: str | None = None
    format: str | None = None
    decimal: str | None = None
    missing: str | None = None
    """A further mark or number that stands for no value."""
    guard: str | None = None
    """`off` accepts values however far they are from a mass formula."""

    def __post_init__(self) -> None:
        for key in LAYOUT_KEYS:
            if (value := getattr(self, key)) is not None:
                object.__setattr__(self, key, _normalised(key, str(value).strip()))
        stated = [quantity for quantity in QUANTITIES if quantity in self.columns]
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
        return {role: column for role in ROLES if (column := getattr(self, role)) is not None}

    def __str__(self) -> str:
        stated = ((key, getattr(self, key)) for key in LAYOUT_KEYS)
        return ",".join(f"{key}={value}" for key, value in stated if value is not None)


LAYOUT_KEYS = tuple(field.name for field in fields(Layout))


def _normalised(key: str, value: str) -> int | str:
    if not value:
        raise InputError(f"the option {key} needs a value")
    if key in _CHOICES:
        for choice in _CHOICES[key]:
            if choice.lower() == value.lower():
                return choice
        raise InputError(f"{key}={value} is not one of {', '.join(_CHOICES[key])}")
    if key in ROLES and re.fullmatch(r"-?\d{1,9}", value):
        if int(value) < 1:
            raise InputError(f"{key}={value} names no column: they count from 1")
        return int(value)
    return value
