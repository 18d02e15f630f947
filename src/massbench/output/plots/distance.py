"""Scores against the distance from the training data."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from massbench.output.plots.style import GREY, TINY, line_style, marker_style

DISTANCE = "Distance from the nearest training isotope (neutrons)"

Steps: TypeAlias = Mapping[int, float | None]
"""A score at each distance."""

_MOST_COUNTS = 20  # more would touch


def add_steps(axes: Axes, name: str, steps: Steps, index: int) -> Any:
    """Draw one curve in the style of `index`, and give its legend's handle."""
    style = line_style(index) | marker_style(index)
    scores = [float("nan") if score is None else score for score in steps.values()]
    return axes.plot(list(steps), scores, label=name, markersize=3, **style)[0]


def frame_steps(axes: Axes, counts: Sequence[Mapping[int, int]] = ()) -> None:
    """Count distances from zero. Where all curves have the same `counts` of nuclei, show them."""
    axes.set_xlim(left=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    if counts and all(each == counts[0] for each in counts) and max(counts[0]) <= _MOST_COUNTS:
        labels = [str(count) for count in counts[0].values()]
        side = axes.secondary_xaxis("top")
        side.set_ticks(list(counts[0]), [f"n = {labels[0]}", *labels[1:]])
        side.tick_params(length=0, pad=2, labelsize=TINY, labelcolor=GREY)
