"""What can be drawn, how much of it, and how an axis names it."""

from typing import Literal, NamedTuple

Scale = Literal["linear", "signed", "log", "share"]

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


class Quantity(NamedTuple):
    """A column of `predict` on a colour scale."""

    label: str
    scale: Scale


OBSERVABLES = {
    **{name: Quantity(f"{text} (MeV)", "linear") for name, text in ENERGIES.items()},
    "sigma": Quantity("Uncertainty of the mass, 1σ (MeV)", "log"),
    **{
        f"{name}_sigma": Quantity(f"Uncertainty of {text}, 1σ (MeV)", "log")
        for name, text in ENERGIES.items()
        if name not in MASSES
    },
    "p_bound": Quantity("Probability of being bound", "share"),
    "p_neutron_bound": Quantity("Probability that $S_n$, $S_{2n}$ > 0", "share"),
    "p_proton_bound": Quantity("Probability that $S_p$, $S_{2p}$ > 0", "share"),
    "distance": Quantity("Neutrons from a measured isotope", "linear"),
}
