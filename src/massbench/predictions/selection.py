"""Which nuclides a user asks for: a list of them, or a chain."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from massbench.errors import InputError, listed
from massbench.physics.arrays import Bools, Ints
from massbench.physics.masses import MAX_N, MAX_Z
from massbench.physics.nuclides import element_number, element_symbol, nuclide_name, parse_nuclide

Nuclide: TypeAlias = str | tuple[int, int]
Nuclides: TypeAlias = Nuclide | Sequence[Nuclide] | pd.DataFrame
"""Names such as `132Sn`, pairs (Z, N), or a DataFrame with the columns Z and N."""

_CHAIN = re.compile(r"([ZNA])=(\d{1,4})|N-Z=([+-]?\d{1,4})|N=Z([+-]\d{1,4})?|Z=N")


class Constant(StrEnum):
    """The number that the nuclides of a chain share."""

    Z = "Z"
    N = "N"
    A = "A"
    NEUTRON_EXCESS = "N-Z"

    def of(self, z: Ints, n: Ints) -> Ints:
        """Its value for each nuclide."""
        return {"Z": z, "N": n, "A": z + n, "N-Z": n - z}[self]


@dataclass(frozen=True)
class Chain:
    """A line on the chart: isotopes, isotones, isobars, or nuclides of one N − Z."""

    constant: Constant
    value: int

    @classmethod
    def parse(cls, text: str | int | Chain) -> Chain:
        """The chain for `Sn`, `50`, `Z=50`, `N=82`, `A=132`, `N=Z`, `N=Z+2` or `N-Z=2`."""
        if isinstance(text, Chain):
            return text
        plain = "".join(str(text).upper().replace("−", "-").split())
        if match := _CHAIN.fullmatch(f"Z={plain}" if plain.isdecimal() else plain):
            if match[1]:
                return cls(Constant(match[1]), int(match[2]))
            return cls(Constant.NEUTRON_EXCESS, int(match[3] or match[4] or 0))
        if not plain.isalpha():
            raise InputError(
                f"chain {text!r}: write an element such as Sn, or Z=50, N=82, A=132 or N=Z"
            )
        return cls(Constant.Z, element_number(str(text)))

    def __str__(self) -> str:
        if self.constant is Constant.NEUTRON_EXCESS:
            return f"N - Z = {self.value}" if self.value else "N = Z"
        return f"{self.constant} = {self.value}"

    @property
    def axis(self) -> str:
        """The number that counts along it."""
        return "N" if self.constant is Constant.Z else "Z"

    @property
    def title(self) -> str:
        """`Sn isotopes (Z = 50)` and the like."""
        if self.constant is Constant.Z:
            return f"{element_symbol(self.value)} isotopes ({self})"
        kind = {Constant.N: "isotones", Constant.A: "isobars"}.get(self.constant, "nuclei")
        return f"{self} {kind}"

    def holds(self, z: Ints, n: Ints) -> Bools:
        """Whether each nuclide lies on it."""
        return np.equal(self.constant.of(z, n), self.value)

    def nuclides(self) -> tuple[Ints, Ints]:
        """Every Z and N on it that any table could have, in order."""
        z, n = np.mgrid[: MAX_Z + 1, : MAX_N + 1].reshape(2, -1)[:, 1:]
        on_it = self.holds(z, n)
        return z[on_it], n[on_it]


def listed_or_chain(
    nuclides: Nuclides | None, chain: str | int | Chain | None
) -> Nuclides | Chain | None:
    """Whichever of the two is given, or None for the whole chart."""
    if chain is not None and nuclides is not None:
        raise InputError("give a chain or nuclides, not both")
    return nuclides if chain is None else Chain.parse(chain)


def as_nuclides(nuclides: Nuclides | Chain) -> tuple[Ints, Ints]:
    """Z and N of the nuclides, in the order given."""
    if isinstance(nuclides, Chain):
        return nuclides.nuclides()
    items: list[Any]
    if isinstance(nuclides, pd.DataFrame):
        if not {"Z", "N"} <= set(nuclides.columns):
            raise InputError("a DataFrame of nuclides needs the columns Z and N")
        items = nuclides[["Z", "N"]].to_numpy().tolist()
    else:
        many = isinstance(nuclides, Iterable) and not isinstance(nuclides, str)
        items = list(nuclides) if many else [nuclides]
    if len(items) == 2 and all(isinstance(item, Integral) for item in items):
        items = [items]
    pairs = [parse_nuclide(item) if isinstance(item, str) else _pair(item) for item in items]
    z, n = np.array(pairs, np.int64).reshape(-1, 2).T
    return z, n


def _pair(item: Any) -> tuple[int, int]:
    z, n = item if isinstance(item, Collection) and len(item) == 2 else (0, 0)
    if z not in range(MAX_Z + 1) or n not in range(MAX_N + 1) or not (z or n):
        raise InputError(f"{item!r} is no nuclide: give a name such as '132Sn', or (Z, N)")
    return z, n


def as_elements(elements: Iterable[str | int]) -> list[int]:
    """Z for each symbol, name or number."""
    return [int(e) if str(e).isdecimal() else element_number(str(e)) for e in elements]


def some_names(z: Ints, n: Ints) -> str:
    """The first few distinct nuclides by name, and how many more there are."""
    distinct = dict.fromkeys(zip(z.tolist(), n.tolist(), strict=True))
    return listed([nuclide_name(*pair) for pair in distinct])
