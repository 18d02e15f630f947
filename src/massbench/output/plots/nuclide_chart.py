"""The chart of nuclides: its frame, and values on it as colours."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import Colormap, LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullFormatter

from massbench.output.plots.canvas import Ax, Canvas, Legend
from massbench.output.plots.quantities import NUMBERS, ColourScale, Limits, Quantity
from massbench.output.plots.style import GREY, LARGE, SMALL, TINY, WIDTH
from massbench.physics.arrays import Floats, Ints
from massbench.physics.masses import Masses
from massbench.physics.shells import MAGIC_NUMBERS

_MARGIN = 4
_CROWDED = 230  # on a chart of more neutrons, the labels 20 and 28 would touch
_CLIPPED = 0.005  # the share at each end that lies beyond the colour scale
_BACKGROUND = "0.86"  # so that no value is not mistaken for the white of zero


@dataclass(frozen=True)
class NuclideValues:
    """One panel of a chart: a value for each nuclide, NaN for none."""

    title: str
    z: Ints
    n: Ints
    values: Floats

    def known(self) -> "NuclideValues":
        """Only the nuclides that have a value."""
        keep = np.isfinite(self.values)
        return NuclideValues(self.title, self.z[keep], self.n[keep], self.values[keep])


class NuclideChart(Canvas):
    """Panels with N across and Z up, the magic numbers and the outline of the measured nuclei.

    Each is large enough for those nuclei and for the values of all `panels`. Draw on `axes`, or
    call `colour`, and then call `finish`. `edition` names the measurements in the legend.
    """

    corner = "lower right"

    def __init__(
        self, panels: Sequence[NuclideValues], measured: Masses, edition: str, ax: Ax = None
    ) -> None:
        self._panels, self._edition = [panel.known() for panel in panels], edition
        top = int(np.concatenate([measured.z, *(p.z for p in self._panels)]).max()) + _MARGIN
        right = int(np.concatenate([measured.n, *(p.n for p in self._panels)]).max()) + _MARGIN
        self._shape, self._columns = (top, right), 1 if len(panels) <= 3 else 2
        width = WIDTH if self._columns == 1 else 1.7 * WIDTH
        height = min((width - 1.6) / self._columns * top / right, 4.5) + 0.4
        super().__init__([height] * len(panels), ax, columns=self._columns, width=width)
        edges = _outline(measured)
        for axes, panel in zip(self.axes, panels, strict=True):
            axes.add_collection(LineCollection(edges, colors="black", linewidths=0.6))
            _mark_shells(axes, top, right)
            axes.set_aspect("equal")
            self.label(axes, NUMBERS["N"], NUMBERS["Z"], panel.title)

    def colour(
        self, quantity: Quantity, limits: Limits = None, colours: str | Colormap | None = None
    ) -> None:
        """Show the panels' values on one scale, with its bar. `colours` is a colour map."""
        values = np.concatenate([panel.values for panel in self._panels])
        norm, low, high = _norm(values, quantity.scale, limits)
        colours = colours or ("RdBu_r" if quantity.scale is ColourScale.SIGNED else "viridis")
        for axes, panel in zip(self.axes, self._panels, strict=True):
            grid = np.full(self._shape, np.nan)
            grid[panel.z, panel.n] = panel.values
            if quantity.scale is ColourScale.LOG:
                grid[grid <= 0] = low / 2  # or an exact value would look like none
            image = axes.imshow(grid, colours, norm, origin="lower", interpolation="none")
            axes.set_facecolor(_BACKGROUND)

        ends = ("neither", "min", "max", "both")[(values.min() < low) + 2 * (values.max() > high)]
        shrink = min(1.0, 1.3 * self._columns / len(self.axes)) * 0.9
        bar = self.axes[0].figure.colorbar(
            image, ax=self.axes, extend=ends, shrink=shrink, pad=0.015 if self._is_ours else 0.05
        )
        bar.set_label(quantity.label, fontsize=LARGE)
        bar.ax.tick_params(labelsize=SMALL)
        if quantity.scale is ColourScale.LOG:
            bar.ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 1e3 * low else (1,)))
            bar.ax.yaxis.set_major_formatter("{x:g}")
            bar.ax.yaxis.set_minor_formatter(NullFormatter())

    def finish(
        self, notes: Iterable[str] = (), legend: Legend | None = None, more: Iterable[str] = ()
    ) -> Figure:
        """As for any canvas, with the outline and the magic numbers added to the legend."""
        frame = {
            f"measured in {self._edition}": Line2D([], [], color="black", linewidth=0.8),
            "magic numbers": Line2D([], [], color=GREY, linewidth=0.8, linestyle=":"),
        }
        return super().finish(notes, {**(legend or {}), **frame}, more)


def _norm(values: Floats, scale: ColourScale, limits: Limits) -> tuple[Normalize, float, float]:
    if limits:
        low, high = limits
    elif scale is ColourScale.SHARE:
        low, high = 0.0, 1.0
    elif scale is ColourScale.SIGNED:
        high = float(np.quantile(np.abs(values), 1 - 2 * _CLIPPED)) or 1.0
        low = -high
    else:
        usable = values[values > 0] if scale is ColourScale.LOG else values
        low, high = np.quantile(usable if len(usable) else [1.0], [_CLIPPED, 1 - _CLIPPED])
        if low == high:
            low, high = (low / 2, high * 2) if scale is ColourScale.LOG else (low - 1, high + 1)
    return (LogNorm if scale is ColourScale.LOG else Normalize)(low, high), low, high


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
