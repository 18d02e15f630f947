"""The figures of an assessment: the masses, the observables and the neighbours."""

from collections.abc import Callable
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from massbench.analysis.assessment import Assessment
from massbench.errors import InputError, unknown
from massbench.output.assessment_notes import blindness, by_model
from massbench.output.plots.canvas import Ax, Canvas, list_height, name_rows
from massbench.output.plots.close_up import close_up
from massbench.output.plots.nuclide_chart import NuclideValues
from massbench.output.plots.quantities import NUMBERS, ColourScale, Quantity
from massbench.output.plots.style import COLOURS, GREY, GUIDE, TINY, Handle, Style, marker_style
from massbench.output.record import run_of
from massbench.output.text import require_whole
from massbench.physics.nuclides import element_symbol

_TALLEST = 70  # inches, in which the names of the largest file still fit
_POINT: Style = {"linestyle": "none", "markersize": 4, "elinewidth": 0.8, "mew": 0.8}


class Part(StrEnum):
    """The figures that there are."""

    MASSES = "masses"
    OBSERVABLES = "observables"
    NEIGHBOURS = "neighbours"


def plot_assessment(assessment: Assessment, part: str = "masses", *, ax: Ax = None) -> Figure:
    """Draw new masses against the old and the predicted, or what they change.

    Parameters
    ----------
    assessment : Assessment
        What `assess` gave.
    part : str, default "masses"
        ``"masses"`` has one panel and ``"neighbours"`` two. ``"observables"`` has one for each
        that changes; the name of one, such as ``"s2n"``, draws it alone.
    ax : matplotlib.axes.Axes or a list of those, optional
        Where to draw, one for each panel. By default, on a new figure.

    Returns
    -------
    matplotlib.figure.Figure
    """
    require_whole(assessment, Assessment)
    if not isinstance(assessment, Assessment):
        raise InputError("plot_assessment draws a result of massbench.assess")
    names = list(run_of(assessment.masses)["observables"])
    if part in _FIGURES:
        return _FIGURES[Part(part)](assessment, ax)
    if part not in names:
        raise unknown("part", str(part), [*Part, *names])
    return _observables(assessment, ax, part)


def _masses(assessment: Assessment, ax: Ax) -> Figure:
    masses, models = assessment.masses, list(by_model(assessment))
    names, titles = masses["nuclide"].tolist(), run_of(masses)["titles"]
    canvas = Canvas([min(list_height(names) * (1.3 + 0.2 * len(models)) + 0.6, _TALLEST)], ax)
    axes, rows = canvas.axes[0], np.arange(len(masses))
    axes.axvline(0, **GUIDE)
    band = axes.barh(
        rows, 2 * masses["sigma"], 0.9, -masses["sigma"], color="#F0E442", ec=GREY, lw=0.4
    )
    legend: dict[str, Handle] = {"new, ±1σ": band}
    places = iter(rows + step for step in np.linspace(-0.4, 0.4, len(models) + 3)[1:-1])

    def draw(
        offset: "pd.Series[float]", sigma: "pd.Series[float]", filled: Any, style: Style
    ) -> Line2D:
        y, x, bars, filled = next(places), -offset.to_numpy(), sigma.to_numpy(), np.array(filled)
        for shown, face in ((filled, style["color"]), (~filled, "white")):
            axes.errorbar(
                x[shown], y[shown], xerr=np.nan_to_num(bars[shown]), mfc=face, **style, **_POINT
            )
        return Line2D([], [], linestyle="none", markersize=4, **style)

    black = {"color": "black", "marker": "o"}
    legend[assessment.data.label] = draw(
        masses["shift"], masses["previous_sigma"], masses["remeasured"], black
    )
    for index, (name, own) in enumerate(models):
        style = marker_style(index + 1) | {"color": COLOURS[index % len(COLOURS)]}
        blind = own["blind"].fillna(False).astype(bool)
        legend[titles[name]] = draw(own["deviation"], own["predicted_sigma"], blind, style)
    name_rows(axes, names)
    axes.use_sticky_edges = False
    canvas.label(axes, "Mass excess less the new value (MeV)", "")
    key = "Open symbols: an estimate, or a prediction that is not known to be blind. Bars: 1σ."
    return canvas.finish([key, *(note.lstrip("*? ") for note in blindness(assessment))], legend)


def _observables(assessment: Assessment, ax: Ax, only: str = "") -> Figure:
    trends, symbols = assessment.trends, run_of(assessment.masses)["observables"]
    changed = trends[trends["changed"] & ~trends["after_estimated"]]
    names = [only] if only else list(dict.fromkeys(changed["observable"])) or list(symbols)[:1]
    columns = min(len(names), 2)
    canvas = Canvas([3.4 if columns == 1 else 2.2] * len(names), ax, columns=columns)
    for axes, name in zip(canvas.axes, names, strict=True):
        rows = trends[trends["observable"] == name]
        along = rows["along"].iloc[0] if len(rows) else "N"
        fixed = "Z" if along == "N" else "N"
        numbers = sorted(set(changed.loc[changed["observable"] == name, fixed]))
        if len(numbers) > len(COLOURS):  # too many to tell apart
            _chains(axes, rows[rows[fixed].isin(numbers)], [fixed, along], "", COLOURS[0])
        elif numbers:
            for value, colour in zip(numbers, COLOURS, strict=False):
                label = element_symbol(value) if fixed == "Z" else f"N = {value}"
                _chains(axes, rows[rows[fixed] == value], [fixed, along], label, colour)
            axes.legend(fontsize=TINY, frameon=False, handlelength=1.2, ncols=1 + len(numbers) // 6)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        canvas.label(axes, NUMBERS[along], f"${symbols[name]['latex']}$ (MeV)")
    marker: Style = {"color": "black", "linestyle": "none"}
    legend: dict[str, Handle] = {
        "with the new masses": Line2D([], [], marker="D", markersize=4, **marker),
        "unchanged": Line2D([], [], marker="o", markersize=2.5, **marker),
        f"before, in {assessment.data.label}": Line2D(
            [], [], marker="o", markersize=4.5, color=GREY, mfc="white", linestyle="none"
        ),
    }
    if ax is not None:  # there, this legend takes the place of the first panel's
        handles, labels = canvas.axes[0].get_legend_handles_labels()
        legend = dict(zip(labels, handles, strict=True)) | legend
    note = "Values before may rest on estimates; the others are measured. Bars: 1σ."
    return canvas.finish([note if len(changed) else "No measured value changes."], legend)


def _chains(axes: Axes, rows: pd.DataFrame, order: list[str], label: str, colour: str) -> None:
    """`order` names the number that a chain shares, and the one that counts along it."""
    measured, along = rows[~rows["after_estimated"]].sort_values(order), order[1]
    new = measured[measured["changed"]]
    # The line has a gap between chains, and where a value is missing.
    gaps = np.flatnonzero((np.diff(measured[order], axis=0) != [0, 1]).any(axis=1)) + 1
    x, y = np.insert(measured[[along, "after"]].to_numpy(float), gaps, np.nan, axis=0).T
    axes.plot(x, y, label=label, color=colour, linewidth=0.8, marker="o", markersize=2.5)
    old: Style = _POINT | {"marker": "o", "markersize": 4.5, "mfc": "white", "color": GREY}
    axes.errorbar(new[along], new["before"], new["before_sigma"].fillna(0), **old)
    now: Style = _POINT | {"marker": "D", "markersize": 3.5, "color": colour, "zorder": 3}
    axes.errorbar(new[along], new["after"], new["after_sigma"].fillna(0), **now)


def _neighbours(assessment: Assessment, ax: Ax) -> Figure:
    frame, masses = assessment.neighbours, assessment.masses
    z, n = frame["Z"].to_numpy(), frame["N"].to_numpy()
    new = masses["Z"].to_numpy(), masses["N"].to_numpy()
    canvas = Canvas([2.6, 2.6], ax, columns=2)
    shift = Quantity("Shift of the mass excess (MeV)", ColourScale.SIGNED)
    panels = {shift: frame["shift"], Quantity("σ falls by (%)"): 100 * frame["tightening"]}
    legend: dict[str, Handle] = {}
    for axes, (quantity, values) in zip(canvas.axes, panels.items(), strict=True):
        shown = NuclideValues("", z, n, values.to_numpy(float))
        legend = close_up(axes, shown, quantity, assessment.data, np.hstack([(z, n), new]))
        canvas.label(axes, NUMBERS["N"], NUMBERS["Z"])
        style: Style = {
            "linestyle": "none",
            "color": "black",
            "mfc": "#F0E442",
            "mew": 0.4,
        }
        size = np.clip(130 / np.ptp(axes.get_xlim()), 2.5, 7)
        (legend["new mass"],) = axes.plot(new[1], new[0], marker="*", markersize=size, **style)
    note = "No prediction changes."
    if len(frame):
        note = f"What training on the new masses does to the predictions of {frame['model'][0]}."
    return canvas.finish([note], legend)


_FIGURES: dict[Part, Callable[[Assessment, Ax], Figure]] = {
    Part.MASSES: _masses,
    Part.OBSERVABLES: _observables,
    Part.NEIGHBOURS: _neighbours,
}
