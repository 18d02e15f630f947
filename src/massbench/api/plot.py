"""Figures of models and measurements. Results are only drawn; names are fitted first."""

from collections.abc import Sequence
from typing import Unpack

import numpy as np
from matplotlib.figure import Figure

from massbench.api.arguments import as_list
from massbench.api.fit import FitOptions, check_keywords
from massbench.api.plot_options import check_limits, parse_chains, read_new
from massbench.api.plotted import Learners, Plottable, Plottables, gather
from massbench.data.datasets import DataSpec
from massbench.discovery.choosing import find
from massbench.errors import InputError
from massbench.output.plots.canvas import Ax
from massbench.output.plots.chains import ChainValues, draw_chains
from massbench.output.plots.energies import BINDING_ENERGY, MASSES
from massbench.output.plots.measurements import measured_points, new_masses
from massbench.output.plots.quantities import MOST_CURVES, MOST_PANELS, NUMBERS, Limits
from massbench.output.plots.residuals import residual_chains, residual_charts, residual_scatter
from massbench.physics.arrays import Bools, Ints
from massbench.physics.observables import Observable


def plot_residuals(
    models: Plottables = None,
    learners: Learners = None,
    *,
    against: str | Sequence[str] | None = None,
    chains: str | Sequence[str] | None = None,
    new: DataSpec | None = None,
    limits: Limits = None,
    ax: Ax = None,
    **options: Unpack[FitOptions],
) -> Figure:
    """Draw measured less predicted masses: on the chart, against Z, N or A, or along chains.

    Parameters
    ----------
    models, learners, ax, **options
        As for `plot_chain`.
    against : {"Z", "N", "A"} or a list of those, optional
        A scatter for each, in place of the chart.
    chains : str or list of str, optional
        A panel for each, in place of the chart.
    new : int, str, Path or DataFrame, optional
        The measurements to compare with. By default, those that the models are trained on.
    limits : (float, float), optional
        The ends of the chart's colour scale.

    Returns
    -------
    matplotlib.figure.Figure
    """
    check_keywords(plot_residuals, options)
    numbers = {name: name for name in NUMBERS}
    axes = list(dict.fromkeys(find("axis", name, numbers) for name in as_list(against)))
    along = parse_chains(chains)
    if bool(axes) + bool(along) + (limits is not None) > 1:
        raise InputError("give one of --against, --chain and --limits, which is for the chart")
    if len(along) > MOST_PANELS:
        raise InputError(f"a figure holds {MOST_PANELS} panels at most, not {len(along)}")
    check_limits(limits)
    plotted = gather(models, learners, options, MOST_CURVES if axes or along else MOST_PANELS)
    data, train = plotted.data, plotted.data.masses.measured()
    later = None if new is None else read_new(data, new)
    measured = new_masses(data, later).measured() if later else train

    residuals = {}
    for name in plotted.shown:
        predicted = plotted.values(name, BINDING_ENERGY, where=measured.holds)
        residuals[name] = predicted.at(measured.z, measured.n)[0] - measured.binding_energy
        if np.isnan(residuals[name]).all():
            lack = f"is new in {later.label}" if later else f"is measured in {data.label}"
            raise InputError(f"{name} has no nucleus with Z, N >= 8 that {lack}")

    notes = list(plotted.notes())
    if later:
        again = train.holds(measured.z, measured.n).sum()
        notes.append(f"Measurements: {len(measured)} of {later.label};")
        notes.append(f"{again or 'none'} of these nuclei are measured in {data.label}.")
    else:
        notes.append(f"Measurements: {data.label}, Z, N ≥ 8.")
        if plotted.may_be_trained:
            notes.append("Residuals on training data show the fit, not the error of a prediction.")
    if along:
        return residual_chains(residuals, measured, along, notes, ax)
    if axes:
        return residual_scatter(residuals, measured, axes, notes, ax)
    return residual_charts(residuals, measured, train, data.label, notes, limits, ax)


def plot_chain(
    chain: str | Sequence[str],
    models: Plottables = None,
    learners: Learners = None,
    *,
    observable: str | Observable = "mass_excess",
    reference: Plottable | None = None,
    new: DataSpec | None = None,
    span: Limits = None,
    ax: Ax = None,
    **options: Unpack[FitOptions],
) -> Figure:
    """Draw models with their 1σ bands, and measurements with their error bars, along chains.

    Parameters
    ----------
    chain : str or list of str
        ``"Sn"``, ``"Z=50"``, ``"N=82"``, ``"A=132"`` or ``"N=Z"``; or a range such as ``"Ni..Sn"``
        or ``"N=50..82:2"``. One chain has a panel for all models; several have one for each model.
    models : DataFrame, MassPredictor, str, Model or a list of those, optional
        What `predict` or `fit` gave is drawn as it is. Names are fitted first. The default is
        ``"blend"``.
    learners : str, Learner or a list of those, optional
        Each named model is drawn with each of these.
    observable : str or Observable
        ``"mass_excess"``, ``"binding_energy"`` or any observable.
    reference : optional
        A model to subtract, in any of those forms. For masses the default is the first model;
        ``"none"`` gives the values themselves.
    new : int, str, Path or DataFrame, optional
        Measurements to draw, which the models are not trained on.
    span : (int, int), optional
        The first and last N, or Z for chains that are not isotopes.
    ax : matplotlib.axes.Axes or a list of those, optional
        Your own axes, one for each panel. By default a new figure is made.
    **options
        `data`, `tables`, `plugins`, `seed` and `cache`, as for `fit`.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import massbench
    >>> tin = massbench.predict(chain="Sn", models=["dz28", "bw2"])
    >>> figure = massbench.plot_chain("Sn", tin, observable="s2n")
    >>> figure.axes[0].get_title("left")
    'Sn isotopes (Z = 50)'
    """
    check_keywords(plot_chain, options)
    if not (chains := parse_chains(chain)):
        raise InputError("name a chain: an element such as Sn, or Z=50, N=82, A=132 or N=Z")
    check_limits(span, "span")
    absolute = isinstance(reference, str) and reference.lower() == "none"
    most = MOST_CURVES if len(chains) == 1 else MOST_PANELS
    plotted = gather(models, learners, options, most, None if absolute else reference)
    energy, base = plotted.energy(observable), plotted.reference
    if reference is None and energy in MASSES:
        base = plotted.shown[0]

    def on_a_chain(z: Ints, n: Ints) -> Bools:
        return np.asarray(np.any([each.holds(z, n) for each in chains], axis=0))

    found = {name: plotted.values(name, energy, where=on_a_chain) for name in plotted.results}
    shown = {name: found[name] for name in plotted.shown}
    later = [] if new is None else [read_new(plotted.data, new)]
    points = list(measured_points(plotted.data, later))
    values = ChainValues(energy, shown, points, (base, found[base]) if base else None, span)
    return draw_chains(values, chains, plotted.notes(), ax)
