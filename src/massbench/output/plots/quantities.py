"""What can be drawn, how much of it, and how an axis names it."""

from enum import Enum, auto
from typing import NamedTuple, TypeAlias

Limits: TypeAlias = tuple[float, float] | None

MOST_ROWS, MOST_CURVES = 200, 24

RESIDUAL = "Measured − predicted mass (MeV)"
NUMBERS = {"Z": "Proton number $Z$", "N": "Neutron number $N$", "A": "Mass number $A$"}

ENERGIES = {
    "mass_excess": "Mass excess",
    "binding_energy": "Binding energy",
    "sn": "$S_n$",
    "s2n": "$S_{2n}$",
    "sp": "$S_p$",
    "s2p": "$S_{2p}$",
    "qalpha": r"$Q_\alpha$",
    "qbeta": r"$Q_{\beta^-}$",
    "qec": r"$Q_\mathrm{EC}$",
}
MASSES = ("mass_excess", "binding_energy")


class Scale(Enum):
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
    scale: Scale = Scale.LINEAR


OBSERVABLES = {
    **{name: Quantity(f"{text} (MeV)") for name, text in ENERGIES.items()},
    "sigma": Quantity("Uncertainty of the mass, 1σ (MeV)", Scale.LOG),
    **{
        f"{name}_sigma": Quantity(f"Uncertainty of {text}, 1σ (MeV)", Scale.LOG)
        for name, text in ENERGIES.items()
        if name not in MASSES
    },
    "p_bound": Quantity("Probability of being bound", Scale.SHARE),
    "p_neutron_bound": Quantity("Probability that $S_n$, $S_{2n}$ > 0", Scale.SHARE),
    "p_proton_bound": Quantity("Probability that $S_p$, $S_{2p}$ > 0", Scale.SHARE),
    "distance": Quantity("Neutrons from a measured isotope"),
}
