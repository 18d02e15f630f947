"""Values on the chart of nuclides."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullFormatter

from massbench.output.plots.quantities import NUMBERS, Quantity, Scale
from massbench.output.plots.style import GREY, LARGE, SMALL, TINY, WIDTH, canvas, finish, label
from massbench.physics.arrays import Floats, Ints
from massbench.physics.masses import Masses
from massbench.physics.shells import MAGIC_NUMBERS

_MARGIN = 4
_CROWDED = 230  # on a chart of more neutrons, the labels 20 and 28 would touch
_CLIPPED = 0.005  # the share at each end that lies beyond the colour scale
_BACKGROUND = "0.86"  # so that no value is not mistaken for the white of zero


@dataclass(frozen=True)
class Chart:
    """One panel: a value for each nuclide, NaN for none."""

    title: str
    z: Ints
    n: Ints
    values: Floats

    def known(self) -> "Chart":
        """Only the nuclides that have a value."""
        keep = np.isfinite(self.values)
        return Chart(self.title, self.z[keep], self.n[keep], self.values[keep])


def draw_charts(
    charts: Sequence[Chart],
    quantity: Quantity,
    measured: Masses,
    region: str,
    notes: Iterable[str] = (),
    limits: tuple[float, float] | None = None,
) -> Figure:
    """Panels on one colour scale, with the outline of the `measured` nuclei, named `region`."""
    charts = [chart.known() for chart in charts]
    top = int(np.concatenate([measured.z, *(chart.z for chart in charts)]).max()) + _MARGIN
    right = int(np.concatenate([measured.n, *(chart.n for chart in charts)]).max()) + _MARGIN
    columns = 1 if len(charts) <= 3 else 2
    width = WIDTH if columns == 1 else 1.7 * WIDTH
    height = min((width - 1.6) / columns * top / right, 4.5) + 0.4
    figure, panels = canvas([height] * -(-len(charts) // columns), columns, width)
    values = np.concatenate([chart.values for chart in charts])
    norm, low, high = _norm(values, quantity.scale, limits)
    colours = "RdBu_r" if quantity.scale == "signed" else "viridis"

    for axes, chart in zip(panels, charts, strict=False):
        grid = np.full((top, right), np.nan)
        grid[chart.z, chart.n] = chart.values
        if quantity.scale == "log":
            grid[grid <= 0] = low / 2  # or an exact value would look like none
        image = axes.imshow(grid, colours, norm, origin="lower", interpolation="none")
        axes.set_facecolor(_BACKGROUND)
        axes.add_collection(LineCollection(_outline(measured), colors="black", linewidths=0.6))
        _mark_shells(axes, top, right)
        label(axes, NUMBERS["N"], NUMBERS["Z"], chart.title)
    for spare in panels[len(charts) :]:
        spare.remove()

    ends = ("neither", "min", "max", "both")[(values.min() < low) + 2 * (values.max() > high)]
    shrink = min(1.0, 1.3 * columns / len(charts)) * 0.9
    bar = figure.colorbar(image, ax=panels[: len(charts)], extend=ends, shrink=shrink, pad=0.015)
    bar.set_label(quantity.label, fontsize=LARGE)
    bar.ax.tick_params(labelsize=SMALL)
    if quantity.scale == "log":
        bar.ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 1e3 * low else (1,)))
        bar.ax.yaxis.set_major_formatter("{x:g}")
        bar.ax.yaxis.set_minor_formatter(NullFormatter())
    legend = {
        region: Line2D([], [], color="black", linewidth=0.8),
        "magic numbers": Line2D([], [], color=GREY, linewidth=0.8, linestyle=":"),
    }
    return finish(figure, notes, legend)


def _norm(
    values: Floats, scale: Scale, limits: tuple[float, float] | None
) -> tuple[Normalize, float, float]:
    if limits:
        low, high = limits
    elif scale == "share":
        low, high = 0.0, 1.0
    elif scale == "signed":
        high = float(np.quantile(np.abs(values), 1 - 2 * _CLIPPED)) or 1.0
        low = -high
    else:
        usable = values[values > 0] if scale == "log" else values
        low, high = np.quantile(usable if len(usable) else [1.0], [_CLIPPED, 1 - _CLIPPED])
        if low == high:
            low, high = (low / 2, high * 2) if scale == "log" else (low - 1, high + 1)
    return (LogNorm if scale == "log" else Normalize)(low, high), low, high


def _outline(region: Masses) -> list[Any]:
    """The edges between a nuclide of the region and one outside it."""
    edges = []
    for dz, dn in ((0, 1), (0, -1), (1, 0), (-1, 0)):
        outer = ~region.holds(region.z + dz, region.n + dn)
        middles = np.column_stack([region.n[outer] + dn / 2, region.z[outer] + dz / 2])
        half = np.array([dz, dn]) / 2
        edges += list(np.stack([middles - half, middles + half], axis=1))
    return edges


def _mark_shells(axes: Axes, top: int, right: int) -> None:
    protons = [z for z in MAGIC_NUMBERS if z < top]
    neutrons = [n for n in MAGIC_NUMBERS if n < right]
    axes.hlines(protons, 0, right, GREY, "dotted", linewidth=0.6)
    axes.vlines(neutrons, 0, top, GREY, "dotted", linewidth=0.6)
    axes.set(xlim=(-0.5, right - 0.5), ylim=(-0.5, top - 0.5))
    axes.tick_params(top=False, right=False)
    above, beside = axes.secondary_xaxis("top"), axes.secondary_yaxis("right")
    for side, numbers in ((above, neutrons), (beside, protons)):
        side.set_ticks(numbers)
        side.tick_params(length=0, pad=2, labelsize=TINY - 1, labelcolor=GREY)
    if right > _CROWDED:
        above.get_xticklabels()[neutrons.index(28)].set_horizontalalignment("left")
