"""Figures on the chart of nuclides. Results are only drawn; names are fitted first."""

from collections.abc import Sequence
from typing import Unpack

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from massbench.api.arguments import as_list
from massbench.api.fit import FitOptions, check_keywords
from massbench.api.plot_options import check_limits
from massbench.api.plotted import Learners, Plottable, Plottables, Plotted, gather
from massbench.discovery.choosing import find
from massbench.errors import InputError
from massbench.output.plots.canvas import Ax
from massbench.output.plots.driplines import PROBABILITY, draw_driplines
from massbench.output.plots.energies import MASSES, ChartColumn, chart_columns, symbol
from massbench.output.plots.nuclide_chart import NuclideChart, NuclideValues
from massbench.output.plots.quantities import (
    MOST_CURVES,
    MOST_PANELS,
    ColourScale,
    Limits,
    Quantity,
)
from massbench.output.plots.style import verbatim
from massbench.physics.observables import Observable
from massbench.predictions.driplines import LINES, drip_lines
from massbench.predictions.predictor import MassPredictor

_FOR_ERRORS = ": use blend, or --learner gp on a model with no learned correction"


def plot_chart(
    observable: str | Observable = "s2n",
    models: Plottables = None,
    learners: Learners = None,
    *,
    reference: Plottable | None = None,
    limits: Limits = None,
    ax: Ax = None,
    **options: Unpack[FitOptions],
) -> Figure:
    """Draw an observable, or another column of `predict`, on the chart of nuclides.

    Parameters
    ----------
    observable : str or Observable
        A mass or an observable; its uncertainty, as ``"sigma"`` or ``"sn_sigma"``; ``"p_bound"``
        and the like; ``"distance"``; or a column that you have added to a prediction.
    models, learners, ax, **options
        As for `plot_chain`. Each model has a panel.
    reference : optional
        A model whose energies to subtract.
    limits : (float, float), optional
        The ends of the colour scale. By default it leaves out the most extreme 1% of the values.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import massbench
    >>> figure = massbench.plot_chart("d2n", massbench.fit("dz28"))
    >>> figure.axes[0].get_title("left")
    'dz28'
    """
    check_keywords(plot_chart, options)
    if not isinstance(observable, str | Observable):
        raise InputError("name the observable first, as in plot_chart('sn', predictions)")
    plotted = gather(models, learners, options, MOST_PANELS, reference)
    column, base = _column(observable, plotted), plotted.reference
    quantity = column.quantity
    if base:
        energy = plotted.energy(observable)
        name = symbol(energy).lower() if energy in MASSES else symbol(energy)
        quantity = Quantity(f"Difference in {name} (MeV)", ColourScale.SIGNED)
    check_limits(limits, positive=quantity.scale is ColourScale.LOG)
    zero = plotted.values(base, column.energy) if base else None

    panels = []
    for name in [name for name in plotted.shown if name != base] or plotted.shown:
        own = plotted.values(name, column.energy, column.name)
        values = own.values - (zero.at(own.z, own.n)[0] if zero else 0)
        if np.isnan(values).all():
            cure = _FOR_ERRORS if quantity.scale in (ColourScale.LOG, ColourScale.SHARE) else ""
            raise InputError(f"{name} has no {column.name}{f' where {base} has' if base else cure}")
        panels.append(NuclideValues(f"{name} − {base}" if base else name, own.z, own.n, values))
    chart = NuclideChart(panels, plotted.data.masses.without_estimates(), plotted.data.label, ax)
    chart.colour(quantity, limits)
    return chart.finish(plotted.notes())


def plot_driplines(
    models: Plottables = None,
    learners: Learners = None,
    *,
    lines: str | Sequence[str] | None = None,
    probability: Plottable | None = None,
    ax: Ax = None,
    **options: Unpack[FitOptions],
) -> Figure:
    """Draw drip lines with their 95% ranges, over the probability of being bound.

    Parameters
    ----------
    models : DataFrame, MassPredictor, str, Model or a list of those, optional
        As for `plot_chain`, but a DataFrame is what `driplines` gave. All share one chart.
    learners, ax, **options
        As for `plot_chain`.
    lines : {"1n", "2n", "1p", "2p"} or a list of those, optional
        The default is the two-nucleon lines.
    probability : optional
        The model, or the result of `predict`, whose ``p_bound`` gives the colours. By default it
        is the first model, if that has a covariance.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import massbench
    >>> figure = massbench.plot_driplines(massbench.driplines(model="dz28"), lines="2n")
    >>> [line.get_label() for line in figure.axes[0].lines]
    ['2n drip line']
    """
    check_keywords(plot_driplines, options)
    known = {name: name for name in LINES}
    wanted = [find("drip line", name, known) for name in as_list(lines)] or ["2n", "2p"]
    plotted = gather(models, learners, options, MOST_CURVES, probability)
    found = {}
    for name in plotted.shown:
        result = plotted.results[name]
        rows = result if isinstance(result, pd.DataFrame) else _drip_lines(result)
        if not {"line", "N_low", "N_high"} <= set(rows.columns):
            raise InputError("a DataFrame of drip lines must be what massbench.driplines gives")
        found[name] = rows[rows["line"].isin(wanted)]

    coloured, first = plotted.reference, plotted.results[plotted.shown[0]]
    if not coloured and not isinstance(first, pd.DataFrame) and first.surface.correlated:
        coloured = plotted.shown[0]
    colours = None
    if coloured:
        own = plotted.values(coloured, PROBABILITY.energy, PROBABILITY.name)
        if np.isnan(own.values).all():
            raise InputError(f"{coloured} has no {PROBABILITY.name}{_FOR_ERRORS}")
        colours = NuclideValues(f"Probabilities: {coloured}", own.z, own.n, own.values)
    return draw_driplines(found, colours, plotted.data, plotted.notes("used too"), ax)


def _drip_lines(predictor: MassPredictor) -> pd.DataFrame:
    z, _ = predictor.select(None)
    return drip_lines(predictor, np.unique(z[z > 0]).tolist())


def _column(spec: str | Observable, plotted: Plotted) -> ChartColumn:
    if isinstance(spec, Observable):
        return chart_columns([plotted.energy(spec)])[spec.name]
    columns = chart_columns(plotted.energies())
    frames = [result for result in plotted.results.values() if isinstance(result, pd.DataFrame)]
    if len(frames) == len(plotted.results):
        for name in map(str, frames[0].select_dtypes("number")):
            columns.setdefault(name, ChartColumn(name, Quantity(verbatim(name))))
    return find("observable", spec, columns)
