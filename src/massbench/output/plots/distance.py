"""Scores against the distance from the measured region."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from massbench.output.plots.canvas import Ax, Canvas
from massbench.output.plots.style import line_style, marker_style

DISTANCE = "Distance from the nearest measured isotope (neutrons)"

Curves = Mapping[str, Sequence[Mapping[str, Any]]]
"""For each name, steps as in a leaderboard's `by_distance`."""


def draw_distance(curves: Curves, truth: str, notes: Iterable[str] = (), ax: Ax = None) -> Figure:
    """The rms at each step, with a band where the steps have a `low` and a `high`."""
    canvas = Canvas([3.3], ax)
    (axes,) = canvas.axes
    legend = draw_steps(axes, curves, "rms")
    for line, steps in zip(legend.values(), curves.values(), strict=True):
        if "low" in steps[0]:
            x, low, high = ([step[key] for step in steps] for key in ("distance", "low", "high"))
            axes.fill_between(x, low, high, color=line.get_color(), alpha=0.25, linewidth=0)
    axes.set_ylim(bottom=0)
    canvas.label(axes, DISTANCE, "Rms deviation (MeV)", f"Against {truth}")
    return canvas.finish(notes, legend)


def draw_steps(axes: Axes, curves: Curves, score: str) -> dict[str, Line2D]:
    """A line of one score for each curve, by name."""
    lines = {}
    for i, (name, steps) in enumerate(curves.items()):
        x, y = ([step[key] for step in steps] for key in ("distance", score))
        style = line_style(i) | marker_style(i)
        (lines[name],) = axes.plot(x, y, label=name, markersize=3, **style)
    axes.set_xlim(left=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    return lines
