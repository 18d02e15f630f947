"""Parts of the chart as users write them: nuclides, chains, boxes and the r-process path."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from massbench.errors import InputError, listed
from massbench.physics.arrays import Bools, Ints
from massbench.physics.masses import Masses
from massbench.physics.nuclides import parse_nuclide
from massbench.physics.observables import DIFFERENCES
from massbench.predictions.algebra import distinct
from massbench.predictions.predictor import MassPredictor
from massbench.predictions.rprocess import Conditions, path_nuclides
from massbench.predictions.selection import Chain, Constant, Nuclides, as_nuclides, some_names

Places: TypeAlias = Nuclides | Sequence[Nuclides]
"""Nuclides in any of their forms, and regions such as `Sn`, `Z=48-52,N=84-90` or `rpath`."""

LEAST_S2P = -2.0
"""In MeV. The Coulomb barrier lets nuclides this far past the proton drip line be measured."""

_RANGE = re.compile(r"(N-Z|[ZNA])=(-?\d{1,4})(?:-|–|\.\.|:)(-?\d{1,4})")
_PATH = ("RPATH", "R-PROCESS", "RPROCESS")


@dataclass(frozen=True)
class Region:
    """The nuclides within all of some bounds on Z, N, A or N − Z, and perhaps on the path."""

    text: str
    bounds: tuple[tuple[Constant, int, int], ...]
    on_path: bool

    @classmethod
    def parse(cls, text: str) -> "Region":
        """The region for conditions joined by commas: `Sn,N=84-90`, `N=Z`, `rpath,Z=40-60`."""
        parts = "".join(text.upper().replace("−", "-").split()).split(",")
        try:
            bounds = tuple(_bound(part) for part in parts if part not in _PATH)
        except InputError:
            raise InputError(
                f"{text!r} is neither a nuclide nor a region: "
                "write 140Sn, Sn, N=82, Z=48-52,N=84-90 or rpath"
            ) from None
        return cls(text.strip(), bounds, len(bounds) < len(parts))

    def holds(self, z: Ints, n: Ints) -> Bools:
        """Whether each nuclide is within its bounds."""
        inside = np.ones(len(z), bool)
        for constant, low, high in self.bounds:
            inside &= (low <= constant.of(z, n)) & (constant.of(z, n) <= high)
        return inside

    def nuclides(self, predictor: MassPredictor, conditions: Conditions) -> tuple[Ints, Ints]:
        """Those of the predictor's nuclides that lie in it and can exist."""
        z, n = predictor.model_surface.extent()
        if self.on_path and (elements := np.unique(z[self.holds(z, n)]).tolist()):
            z, n = path_nuclides(predictor, conditions, elements)
        inside = self.holds(z, n)
        z, n = existing(predictor, z[inside], n[inside])
        if not len(z):
            raise InputError(
                f"{predictor.name} has no nuclide between the drip lines in {self.text}"
            )
        return z, n


def _bound(condition: str) -> tuple[Constant, int, int]:
    if match := _RANGE.fullmatch(condition):
        low, high = sorted([int(match[2]), int(match[3])])
        return Constant(match[1]), low, high
    first, dots, last = condition.partition("..")
    ends = Chain.parse(first), Chain.parse(last if dots else first)
    if ends[0].constant is not ends[1].constant:
        raise InputError(f"the ends of {condition} are not of one kind")
    low, high = sorted(end.value for end in ends)
    return ends[0].constant, low, high


def existing(predictor: MassPredictor, z: Ints, n: Ints) -> tuple[Ints, Ints]:
    """Those that it predicts, and that are measured or within its two-nucleon drip lines."""
    s2n, s2p = (DIFFERENCES[s].of(predictor.surface.binding_energy, z, n) for s in ("s2n", "s2p"))
    keep = ~((s2n <= 0) | (s2p <= LEAST_S2P)) | predictor.train.holds(z, n)
    keep &= np.isfinite(predictor.model_surface.binding_energy(z, n))
    return z[keep], n[keep]


@dataclass(frozen=True)
class Selection:
    """Nuclides that were named one by one, and regions."""

    z: Ints
    n: Ints
    regions: tuple[Region, ...] = ()

    @classmethod
    def parse(cls, kind: str, *places: Places) -> "Selection":
        """Sort what a user gave. `kind` is what the messages call it."""
        named, regions = [as_nuclides([])], []
        for item in (item for part in places for item in _items(part)):
            if not isinstance(item, str):
                named.append(as_nuclides(item))
            elif not item.strip():
                raise InputError(f"a {kind} is empty: name a nuclide such as 140Sn, or a region")
            elif names := _nuclide_names(item):
                named.append(as_nuclides(names))
            else:
                regions.append(Region.parse(item))
        z, n, _ = distinct(*np.hstack(named))
        if not (len(z) or regions):
            raise InputError(f"the list of {kind}s is empty: name a nuclide such as 140Sn")
        return cls(z, n, tuple(regions))

    def __str__(self) -> str:
        named = [some_names(self.z, self.n)] if len(self.z) else []
        return listed([*named, *(region.text for region in self.regions)])

    @property
    def on_path(self) -> bool:
        """Whether any of it is the r-process path."""
        return any(region.on_path for region in self.regions)

    def names(self, z: Ints, n: Ints) -> Bools:
        """Whether each nuclide was named."""
        return Masses(self.z, self.n, 0.0).holds(z, n)

    def nuclides(self, predictor: MassPredictor, conditions: Conditions) -> tuple[Ints, Ints]:
        """All its distinct nuclides."""
        parts = [region.nuclides(predictor, conditions) for region in self.regions]
        return distinct(*np.hstack([(self.z, self.n), *parts]))[:2]


def _items(places: Any) -> list[Any]:
    if isinstance(places, str | pd.DataFrame) or not isinstance(places, Iterable):
        return [places]
    items = list(places)
    is_pair = len(items) == 2 and all(isinstance(item, Integral) for item in items)
    return [items] if is_pair else items


def _nuclide_names(text: str) -> list[str]:
    """The nuclides that the text names, or none if it is meant as a region."""
    with suppress(InputError):
        parse_nuclide(text)
        return [text]
    # A mass number with no = is a nuclide, and a slip in it gets that message.
    parts = text.split(",")
    is_list = all(re.search(r"\d", p) and re.search(r"[^\W\d]", p) and "=" not in p for p in parts)
    return parts if is_list else []
