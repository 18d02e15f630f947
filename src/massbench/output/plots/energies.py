"""Masses and observables as things to draw: their symbols, and their columns in a prediction."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from massbench.errors import InputError
from massbench.output.plots.quantities import ColourScale, Quantity
from massbench.output.plots.style import verbatim
from massbench.physics.arrays import Floats, Ints
from massbench.physics.energies import to_mass_excess
from massbench.physics.masses import Masses
from massbench.physics.observables import Observable
from massbench.predictions import surface

MASS_EXCESS = Observable("mass_excess", {(0, 0): -1}, label="Mass excess")
"""Its constant depends on the nuclide: see `offset`."""
BINDING_ENERGY = replace(surface.BINDING_ENERGY, label="Binding energy")
MASSES = (MASS_EXCESS, BINDING_ENERGY)

_OTHER_COLUMNS = {
    "p_bound": Quantity("Probability of being bound", ColourScale.SHARE),
    "p_neutron_bound": Quantity("Probability of being neutron-bound", ColourScale.SHARE),
    "p_proton_bound": Quantity("Probability of being proton-bound", ColourScale.SHARE),
    "distance": Quantity("Neutrons from a measured isotope"),
}


@dataclass(frozen=True)
class ChartColumn:
    """A column of `predict` that a chart can show."""

    name: str
    quantity: Quantity
    energy: Observable = BINDING_ENERGY
    """What it is the value or the uncertainty of."""


@dataclass(frozen=True)
class Values:
    """One quantity and its uncertainty, for distinct nuclides in the order of Z and N."""

    z: Ints
    n: Ints
    values: Floats
    sigma: Floats

    def at(self, z: Ints, n: Ints) -> tuple[Floats, Floats]:
        """Both for these nuclides, NaN where there are none."""
        rows = Masses(self.z, self.n, 0.0).index(z, n)
        return np.append(self.values, np.nan)[rows], np.append(self.sigma, np.nan)[rows]


def offset(energy: Observable, z: Ints, n: Ints) -> Floats:
    """What is added to its form's value for each nuclide."""
    zero = np.zeros(len(z))
    return to_mass_excess(z, n, zero) if energy is MASS_EXCESS else zero


def sigma_column(energy: Observable) -> str:
    """The column that holds its uncertainty."""
    return "sigma" if energy in MASSES else f"{energy.name}_sigma"


def symbol(energy: Observable) -> str:
    """Its name on an axis: its LaTeX, if matplotlib can set that."""
    from matplotlib.mathtext import MathTextParser

    if energy in MASSES:
        return energy.label
    try:
        MathTextParser("path").parse(f"${energy.latex}$")
    except ValueError:
        return verbatim(energy.label)
    return f"${energy.latex}$"


def chart_columns(energies: Iterable[Observable]) -> dict[str, ChartColumn]:
    """By name: each energy and its uncertainty, the probabilities and the distance."""
    columns = [ChartColumn(name, quantity) for name, quantity in _OTHER_COLUMNS.items()]
    for energy in energies:
        name = "the mass" if energy in MASSES else symbol(energy)
        uncertainty = Quantity(f"Uncertainty of {name}, 1σ (MeV)", ColourScale.LOG)
        columns.append(ChartColumn(energy.name, Quantity(f"{symbol(energy)} (MeV)"), energy))
        columns.append(ChartColumn(sigma_column(energy), uncertainty, energy))
    return {column.name: column for column in columns}


def predicted(rows: pd.DataFrame, energy: Observable, column: str = "") -> Values:
    """An energy and its error, or another `column`, from one model's rows of a prediction.

    What rests on an edition's estimates is left out.
    """
    column = column or energy.name
    if column not in rows:
        cure = "give a table of your own as tables="
        if energy not in MASSES:
            cure = f"make them with observables={energy.name!r}"
        raise InputError(f"these predictions have no column {column}: {cure}")
    if energy in MASSES and "estimated" in rows:
        rows = rows[~rows["estimated"].isin([True])]
    elif "estimated_differences" in rows:
        rows = rows[[energy.name not in str(x).split() for x in rows["estimated_differences"]]]
    numbers = rows[["Z", "N"]].assign(value=rows[column])
    numbers = numbers.assign(sigma=rows.get(sigma_column(energy), np.nan)).drop_duplicates()
    if numbers.duplicated(["Z", "N"]).any():
        raise InputError(
            "these predictions have two values for one nuclide and model: "
            "give each its own name, as in frame.assign(model='mine')"
        )
    z, n, values, sigma = numbers.sort_values(["Z", "N"]).to_numpy(float, na_value=np.nan).T
    return Values(z.astype(np.int64), n.astype(np.int64), values, sigma)
