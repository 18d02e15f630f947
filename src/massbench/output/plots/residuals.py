"""Measured less predicted masses: on the chart, against a nucleon number, or along chains."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np
from matplotlib.figure import Figure

from massbench.errors import InputError
from massbench.output.plots.canvas import Ax
from massbench.output.plots.nuclide_chart import NuclideChart, NuclideValues
from massbench.output.plots.quantities import RESIDUAL, ColourScale, Limits, Quantity
from massbench.output.plots.series import Panel, Series, draw_series
from massbench.output.text import number
from massbench.physics.arrays import Floats
from massbench.physics.masses import Masses
from massbench.predictions.selection import Chain, Constant
from massbench.scoring.statistics import rms

MassResiduals: TypeAlias = Mapping[str, Floats]
"""For each name, the measured less the predicted mass of each measured nucleus, or NaN.

A learner's `Residuals` are of binding energies, and so have the opposite sign.
"""


def residual_charts(
    residuals: MassResiduals,
    measured: Masses,
    outlined: Masses,
    edition: str,
    notes: Iterable[str],
    limits: Limits = None,
    ax: Ax = None,
) -> Figure:
    """A chart for each name, with the outline of the `outlined` nuclei of this `edition`."""
    z, n = measured.z, measured.n
    panels = [NuclideValues(_scored(name, r), z, n, r) for name, r in residuals.items()]
    chart = NuclideChart(panels, outlined, edition, ax)
    chart.colour(Quantity(RESIDUAL, ColourScale.SIGNED), limits)
    return chart.finish(notes)


def residual_scatter(
    residuals: MassResiduals,
    measured: Masses,
    against: Sequence[str],
    notes: Iterable[str],
    ax: Ax = None,
) -> Figure:
    """A panel for each of `Z`, `N` and `A` that is in `against`."""
    panels = []
    for by in against:
        x = Constant(by).of(measured.z, measured.n)
        series = [Series(_scored(name, r), "scatter", x, r) for name, r in residuals.items()]
        panels.append(Panel("", by, series))
    return draw_series(panels, RESIDUAL, notes, ax)


def residual_chains(
    residuals: MassResiduals,
    measured: Masses,
    chains: Sequence[Chain],
    notes: Iterable[str],
    ax: Ax = None,
) -> Figure:
    """A panel for each chain, with the measurements' error bars about zero."""
    panels = []
    for chain in chains:
        here = chain.holds(measured.z, measured.n)
        if not any(np.isfinite(r[here]).any() for r in residuals.values()):
            raise InputError(f"no nuclide with {chain} is measured and predicted")
        x = Constant(chain.axis).of(measured.z, measured.n)[here]
        series = [Series(name, "joined", x, r[here]) for name, r in residuals.items()]
        bars = Series("experimental error", "measured", x, np.zeros(len(x)), measured.sigma[here])
        panels.append(Panel(chain.title, chain.axis, [*series, bars]))
    return draw_series(panels, RESIDUAL, notes, ax)


def _scored(name: str, residuals: Floats) -> str:
    known = residuals[np.isfinite(residuals)]
    return f"{name}: rms {number(rms(known))} MeV, n = {len(known)}"
