"""What can be drawn, how much of it, and how an axis names it."""

from enum import Enum, auto
from typing import NamedTuple, TypeAlias

Limits: TypeAlias = tuple[float, float] | None

MOST_ROWS, MOST_CURVES, MOST_PANELS = 200, 50, 24

RESIDUAL = "Measured − predicted mass (MeV)"
NUMBERS = {"Z": "Proton number $Z$", "N": "Neutron number $N$", "A": "Mass number $A$"}


class ColourScale(Enum):
    """How values become colours."""

    LINEAR = auto()
    SIGNED = auto()
    """Symmetric about zero."""
    LOG = auto()
    SHARE = auto()
    """From 0 to 1."""


class Quantity(NamedTuple):
    """What a colour bar shows. The label is mathtext."""

    label: str
    scale: ColourScale = ColourScale.LINEAR
