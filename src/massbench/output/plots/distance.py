"""Scores against the distance from the training data."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from massbench.output.plots.style import GREY, TINY, line_style, marker_style

DISTANCE = "Distance from the nearest training isotope (neutrons)"

Steps: TypeAlias = Mapping[int, float | None]
"""A score at each distance."""

_INCHES_A_COUNT = 0.16  # with less, the counts would touch


def add_steps(axes: Axes, name: str, steps: Steps, index: int) -> Any:
    """Draw one curve in the style of `index`, and give its legend's handle."""
    style = line_style(index) | marker_style(index)
    scores = [float("nan") if score is None else score for score in steps.values()]
    return axes.plot(list(steps), scores, label=name, markersize=3, **style)[0]


def frame_steps(axes: Axes, counts: Sequence[Mapping[int, int]] = ()) -> None:
    """Count distances from zero. Where all curves have the same `counts` of nuclei, show them."""
    axes.set_xlim(left=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    if not counts or any(each != counts[0] for each in counts):
        return
    inches = axes.get_position().width * axes.figure.figure.get_figwidth()
    if inches / axes.get_xlim()[1] >= _INCHES_A_COUNT:
        labels = [str(count) for count in counts[0].values()]
        side = axes.secondary_xaxis("top")
        side.set_ticks(list(counts[0]), [f"n = {labels[0]}", *labels[1:]])
        side.tick_params(length=0, pad=2, labelsize=TINY - 1.5, labelcolor=GREY)
        if len(labels) > 1:
            side.get_xticklabels()[0].set_horizontalalignment("right")
