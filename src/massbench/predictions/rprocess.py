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
from massbench.physics.masses import LIGHTEST
from massbench.physics.nuclides import element_symbol, nuclide_name
from massbench.physics.observables import DIFFERENCES
from massbench.physics.shells import MAGIC_NUMBERS
from massbench.predictions.predictor import MassPredictor
from massbench.predictions.ranges import DRAWS, Range, central_range
from massbench.running.cache import Arrays

TEMPERATURES = (0.1, 10.0)
"""In GK. Above this, nuclei are in statistical equilibrium and there is no path."""
DENSITIES = (1e10, 1e34)
"""In neutrons per cm³."""
POPULATED = 0.1
"""An isotope with this share of its element counts as lying on the path."""

_GK_PER_DECADE = 5.04  # 1 MeV / (k ln 10), in GK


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

    def peaks(self, n: Ints, binding_energy: Floats) -> Floats:
        """N of the most abundant isotope for each row of energies; ±inf at an end or a gap."""
        peak = n[self.log_abundances(n, binding_energy).argmax(axis=1)]
        # Pairing makes the peak an even isotope, so its rivals are two neutrons away.
        inner, outer = np.isin(peak - 2, n), np.isin(peak + 2, n)
        return np.select([~outer, ~inner], [np.inf, -np.inf], peak)


def equilibrium_path(
    predictor: MassPredictor, conditions: Conditions, elements: Sequence[int] | None = None
) -> pd.DataFrame:
    """Each element's most abundant isotope, where the table reaches it, in the order of Z."""
    surface = predictor.surface
    z, n = predictor.own_surface.extent()
    elements = sorted(set(z[z >= LIGHTEST].tolist() if elements is None else elements))
    wanted = np.isin(z, elements)
    z, n = z[wanted], n[wanted]
    energy = surface.binding_energy(z, n)

    rows, chains = [], []
    for element in elements:
        isotopes = np.flatnonzero((z == element) & np.isfinite(energy))
        isotopes = isotopes[np.argsort(n[isotopes])]
        if not len(isotopes):
            continue
        (peak,) = conditions.peaks(n[isotopes], energy[None, isotopes])
        if np.isfinite(peak):
            chains.append((isotopes, peak))
            rows.append(_row(element, n[isotopes], energy[isotopes], conditions))
    if not rows:
        raise InputError(f"{predictor.name} does not reach the path at {conditions}")

    def spread(isotopes: Ints, peak: float) -> Range:
        draws = surface.draws(z[isotopes], n[isotopes], DRAWS, predictor.seed)
        return central_range(conditions.peaks(n[isotopes], draws), peak)

    def uncertainties() -> Arrays:
        known = surface.correlated or predictor.evaluation
        return {"ranges": np.array([astuple(spread(*c) if known else Range()) for c in chains])}

    ranges = predictor.recall(uncertainties, "r-process path", conditions, elements)["ranges"]
    return _frame(predictor, rows, *ranges.T)


@dataclass(frozen=True)
class _Peak:
    z: int
    n: int
    share: float
    populated: str


def _row(z: int, n: Ints, binding_energy: Floats, conditions: Conditions) -> _Peak:
    logarithms = conditions.log_abundances(n, binding_energy)
    shares = 10 ** (logarithms - logarithms.max())
    shares /= shares.sum()
    populated = [nuclide_name(z, isotope) for isotope in n[shares >= POPULATED].tolist()]
    return _Peak(z, int(n[shares.argmax()]), shares.max(), " ".join(populated))


def _frame(
    predictor: MassPredictor, peaks: Sequence[_Peak], low: Floats, high: Floats, chance: Floats
) -> pd.DataFrame:
    z, n = np.array([(peak.z, peak.n) for peak in peaks]).T
    s2n, sigma = predictor.surface.observe(DIFFERENCES["s2n"], z, n)
    return pd.DataFrame(
        {
            "Z": z,
            "N": n,
            "N_low": pd.Series(low).astype("Int64"),
            "N_high": pd.Series(high).astype("Int64"),
            "A": z + n,
            "element": [element_symbol(peak.z) for peak in peaks],
            "nuclide": [nuclide_name(peak.z, peak.n) for peak in peaks],
            "p_peak": chance,
            "share": [peak.share for peak in peaks],
            "populated": [peak.populated for peak in peaks],
            "waiting_point": np.isin(n, MAGIC_NUMBERS),
            "s2n": s2n,
            "s2n_sigma": sigma,
            "measured": predictor.measurements.masses.without_estimates().holds(z, n),
        }
    )


def _require(name: str, value: float, limits: tuple[float, float], unit: str) -> None:
    if not (isinstance(value, Real) and limits[0] <= value <= limits[1]):
        raise InputError(f"{name} must be from {limits[0]:g} to {limits[1]:g} {unit}, not {value}")
