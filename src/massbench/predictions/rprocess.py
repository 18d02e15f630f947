"""The r-process path in (n,γ)-(γ,n) equilibrium, with equal partition functions.

By Saha's equation, neighbouring isotopes then have the abundance ratio exp((Sn − S)/kT), where
S depends on the temperature and the neutron density alone.
"""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from numbers import Real

import numpy as np
import pandas as pd

from massbench.errors import InputError
from massbench.physics.arrays import Floats, Ints
from massbench.physics.chart import stability_offset
from massbench.physics.masses import LIGHTEST, Masses
from massbench.physics.nuclides import element_symbol, nuclide_name
from massbench.physics.observables import DIFFERENCES
from massbench.physics.shells import MAGIC_NUMBERS
from massbench.predictions.ranges import DRAWS, Range, central_range
from massbench.predictions.trained import TrainedModel
from massbench.running.cache import Arrays

TEMPERATURES = (0.1, 10.0)
"""In GK. Above this, nuclei are in statistical equilibrium and there is no path."""
DENSITIES = (1e10, 1e34)
"""In neutrons per cm³."""
POPULATED = 0.1
"""An isotope with this share of its element counts as lying on the path."""

_GK_PER_DECADE = 5.04  # 1 MeV / (k ln 10), in GK
_INWARDS = 8  # draws reach at least so many isotopes inside the peak,
_PROTON_EXCESS = 5  # and so many protons past the line of stability


@dataclass(frozen=True)
class Conditions:
    """A temperature in GK, and a density of free neutrons in cm⁻³."""

    temperature: float
    density: float

    def __post_init__(self) -> None:
        _require("temperature", self.temperature, TEMPERATURES, "GK, as in 1.5")
        _require("density", self.density, DENSITIES, "neutrons per cm^3, as in 1e24")
        if self.separation_energy <= 0:
            raise InputError(
                f"at {self} the path would lie beyond the drip line: "
                "lower the density, or raise the temperature"
            )

    def __str__(self) -> str:
        return f"{self.temperature:g} GK and {self.density:g} neutrons/cm^3"

    @property
    def separation_energy(self) -> float:
        """The Sn, in MeV, at which two neighbouring isotopes are equally abundant."""
        decades = 34.075 - math.log10(self.density) + 1.5 * math.log10(self.temperature)
        return self.temperature / _GK_PER_DECADE * decades

    def log_abundances(self, n: Ints, binding_energy: Floats) -> Floats:
        """Decimal logarithms of the abundances of one element's isotopes, but for a constant."""
        return (binding_energy - n * self.separation_energy) * _GK_PER_DECADE / self.temperature

    def shares(self, n: Ints, binding_energy: Floats) -> Floats:
        """Each isotope's share of its element."""
        logarithms = self.log_abundances(n, binding_energy)
        abundances = 10 ** (logarithms - logarithms.max())
        return np.asarray(abundances / abundances.sum())

    def peaks(self, n: Ints, binding_energy: Floats) -> Floats:
        """N of the most abundant isotope for each row of energies; ±inf at an end or a gap."""
        peak = n[self.log_abundances(n, binding_energy).argmax(axis=1)]
        # Pairing makes the peak an even isotope, so its rivals are two neutrons away.
        inner, outer = np.isin(peak - 2, n), np.isin(peak + 2, n)
        return np.select([~outer, ~inner], [np.inf, -np.inf], peak)


@dataclass(frozen=True)
class _Element:
    """An element's isotopes with their binding energies, and N of the most abundant."""

    z: int
    n: Ints
    binding_energy: Floats
    peak: int


def path_nuclides(
    predictor: TrainedModel, conditions: Conditions, elements: Sequence[int] | None = None
) -> tuple[Ints, Ints]:
    """Z and N of each element's most abundant isotope, where the table reaches it."""
    z, n = np.array([(e.z, e.peak) for e in _on_path(predictor, conditions, elements)]).T
    return z, n


def equilibrium_path(
    predictor: TrainedModel, conditions: Conditions, elements: Sequence[int] | None = None
) -> pd.DataFrame:
    """A row for each of those, with its range over joint draws of the masses."""
    on_path = _on_path(predictor, conditions, elements)
    z, n = np.array([(element.z, element.peak) for element in on_path]).T

    def uncertainties() -> Arrays:
        return {"ranges": np.array([astuple(_range(predictor, conditions, e)) for e in on_path])}

    ranges = predictor.recall(uncertainties, "r-process path", conditions, z.tolist())["ranges"]
    shares = [conditions.shares(element.n, element.binding_energy) for element in on_path]
    s2n, sigma = predictor.surface.observe(DIFFERENCES["s2n"], z, n)
    return pd.DataFrame(
        {
            "Z": z,
            "N": n,
            "N_low": pd.Series(ranges[:, 0]).astype("Int64"),
            "N_high": pd.Series(ranges[:, 1]).astype("Int64"),
            "A": z + n,
            "element": [element_symbol(element.z) for element in on_path],
            "nuclide": [nuclide_name(element.z, element.peak) for element in on_path],
            "p_peak": ranges[:, 2],
            "share": [share.max() for share in shares],
            "populated": [
                " ".join(nuclide_name(element.z, k) for k in element.n[share >= POPULATED].tolist())
                for element, share in zip(on_path, shares, strict=True)
            ],
            "waiting_point": np.isin(n, MAGIC_NUMBERS),
            "s2n": s2n,
            "s2n_sigma": sigma,
            "measured": predictor.measurements.masses.without_estimates().holds(z, n),
        }
    )


def _on_path(
    predictor: TrainedModel, conditions: Conditions, elements: Sequence[int] | None
) -> list[_Element]:
    z, n = predictor.surface.extent()
    wanted = z >= LIGHTEST if elements is None else np.isin(z, elements)
    chart = Masses(z[wanted], n[wanted], predictor.surface.binding_energy(z[wanted], n[wanted]))
    found = []
    for element in np.unique(chart.z).tolist():
        n, energy = chart.n[chart.z == element], chart.binding_energy[chart.z == element]
        (peak,) = conditions.peaks(n, energy[None])
        if np.isfinite(peak):
            found.append(_Element(element, n, energy, int(peak)))
    if not found:
        raise InputError(f"{predictor.name} does not reach the path at {conditions}")
    return found


def _range(predictor: TrainedModel, conditions: Conditions, element: _Element) -> Range:
    if not predictor.can_draw:
        return Range()
    # Leaving out the proton-rich isotopes saves time. It seldom depends on the conditions, so one
    # cached covariance matrix serves them all.
    z = np.full(len(element.n), element.z)
    rivals = (stability_offset(z, element.n) > -_PROTON_EXCESS) | (
        element.n >= element.peak - _INWARDS
    )
    draws = predictor.surface.draws(z[rivals], element.n[rivals], DRAWS, predictor.seed)
    return central_range(conditions.peaks(element.n[rivals], draws), element.peak)


def _require(name: str, value: float, limits: tuple[float, float], unit: str) -> None:
    if not (isinstance(value, Real) and limits[0] <= value <= limits[1]):
        raise InputError(f"{name} must be from {limits[0]:g} to {limits[1]:g} {unit}, not {value}")
