"""Rms values as labelled bars."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from massbench.output.plots.canvas import Canvas
from massbench.output.plots.style import COLOURS, SMALL, TINY, verbatim
from massbench.output.text import number

Bar = tuple[float, int] | None
"""An rms and the number of nuclei that it is of, or None where there is none."""


def draw_bars(
    names: Sequence[str], groups: Mapping[str, Sequence[Bar]], notes: Iterable[str] = ()
) -> Figure:
    """For each name, a bar from each group, with its value and count above it."""
    canvas = Canvas([3.0])
    (axes,) = canvas.axes
    width, legend = 0.76 / len(groups), {}
    for i, (group, bars) in enumerate(groups.items()):
        style = {"facecolor": COLOURS[i], "hatch": "///" * i, "edgecolor": "white"}
        legend[group] = Patch(**style)  # type: ignore[arg-type]
        places = np.arange(len(names)) + (i - (len(groups) - 1) / 2) * width
        for x, bar in zip(places, bars, strict=True):
            if bar:
                axes.bar(x, bar[0], width, **style)  # type: ignore[arg-type]
            axes.annotate(
                f"{number(bar[0])}\nn = {bar[1]}" if bar else "not at\nhand",
                (x, bar[0] if bar else 0),
                (0, 3),
                textcoords="offset points",
                ha="center",
                va="bottom",
                fontsize=TINY,
            )
    axes.set_xticks(range(len(names)), [verbatim(name).replace(" ", "\n") for name in names])
    axes.tick_params(axis="x", length=0, labelsize=SMALL)
    axes.set_xlim(-0.6, len(names) - 0.4)
    axes.margins(y=0.16)
    canvas.label(axes, "", "Rms deviation (MeV)")
    return canvas.finish(notes, legend)
