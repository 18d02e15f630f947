"""Measured less predicted masses: on the chart, against a nucleon number, or along chains."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from massbench.errors import InputError
from massbench.output.plots.nuclide_chart import NuclideChart, NuclideValues
from massbench.output.plots.quantities import RESIDUAL, Quantity, Scale
from massbench.output.plots.series import Panel, Series, draw_series
from massbench.output.plots.sources import Chain, chain_axis, chain_title, numbers
from massbench.output.text import number
from massbench.physics.arrays import Floats
from massbench.physics.masses import Masses
from massbench.scoring.statistics import rms

Residuals = Mapping[str, Floats]
"""For each name, a residual or NaN for each of the measured nuclei."""


def residual_charts(
    residuals: Residuals,
    measured: Masses,
    outlined: Masses,
    edition: str,
    notes: Iterable[str],
    limits: tuple[float, float] | None = None,
) -> Figure:
    """A chart for each name."""
    charts = [
        NuclideValues(_scored(name, r), measured.z, measured.n, r) for name, r in residuals.items()
    ]
    chart = NuclideChart(charts, outlined, edition)
    chart.colour(Quantity(RESIDUAL, Scale.SIGNED), limits)
    return chart.finish(notes)


def residual_scatter(
    residuals: Residuals, measured: Masses, against: Sequence[str], notes: Iterable[str]
) -> Figure:
    """A panel for each of `Z`, `N` and `A` that is in `against`."""
    x = numbers(measured.z, measured.n)
    panels = [
        Panel(
            "", by, [Series(_scored(name, r), "scatter", x[by], r) for name, r in residuals.items()]
        )
        for by in against
    ]
    return draw_series(panels, RESIDUAL, notes)


def residual_chains(
    residuals: Residuals, measured: Masses, chains: Sequence[Chain], notes: Iterable[str]
) -> Figure:
    """A panel for each chain, with the measurements' error bars about zero."""
    x, panels = numbers(measured.z, measured.n), []
    for chain in chains:
        here, by = x[chain[0]] == chain[1], chain_axis(chain)
        if not any(np.isfinite(r[here]).any() for r in residuals.values()):
            raise InputError(f"no nuclide with {chain[0]} = {chain[1]} is measured and predicted")
        series = [Series(name, "joined", x[by][here], r[here]) for name, r in residuals.items()]
        zero = np.zeros(here.sum())
        bars = Series("experimental error", "measured", x[by][here], zero, measured.sigma[here])
        panels.append(Panel(chain_title(chain), by, [*series, bars]))
    return draw_series(panels, RESIDUAL, notes)


def _scored(name: str, residuals: Floats) -> str:
    known = residuals[np.isfinite(residuals)]
    return f"{name}: rms {number(rms(known))} MeV, n = {len(known)}"
