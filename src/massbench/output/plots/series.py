"""Values against Z, N or A: curves with their bands, and points with their error bars."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from massbench.output.plots.canvas import Ax, Canvas
from massbench.output.plots.measurements import PointKind
from massbench.output.plots.quantities import NUMBERS
from massbench.output.plots.style import GREY, TINY, Style, line_style, marker_style
from massbench.physics.arrays import Floats, Ints
from massbench.physics.shells import MAGIC_NUMBERS

Kind: TypeAlias = Literal["curve", "joined", "scatter"] | PointKind

POINTS: dict[str, Style] = {
    "measured": {"marker": "o", "markersize": 3, "color": "black", "zorder": 4},
    "estimated": {"marker": "o", "markersize": 3.5, "color": GREY, "mfc": "white", "zorder": 3},
    "new": {"marker": "*", "markersize": 9, "color": "black", "mfc": "#F0E442", "zorder": 5},
    "remeasured": {"marker": "D", "markersize": 4, "color": "black", "mfc": "#F0E442", "zorder": 5},
}
_FEW = 300


@dataclass(frozen=True)
class Series:
    """A model's values, as a `curve` with a band, `joined` points or a `scatter`; or data."""

    name: str
    kind: Kind
    x: Ints
    y: Floats
    sigma: Floats | None = None

    @property
    def is_empty(self) -> bool:
        """Whether there is nothing to draw."""
        return not np.isfinite(self.y).any()


@dataclass(frozen=True)
class Panel:
    """Series against one of `Z`, `N` and `A`."""

    title: str
    against: str
    series: Sequence[Series]


def draw_series(
    panels: Sequence[Panel], quantity: str, notes: Iterable[str] = (), ax: Ax = None
) -> Figure:
    """Panels one above another. A model has the same colour in each."""
    canvas = Canvas([3.4 if len(panels) == 1 else 2.6] * len(panels), ax)
    models = [s.name for panel in panels for s in panel.series if s.kind not in POINTS]
    order = {name: i for i, name in enumerate(dict.fromkeys(models))}
    legend = {}
    for axes, panel in zip(canvas.axes, panels, strict=True):
        for series in panel.series:
            if not series.is_empty:
                legend[series.name] = add_series(axes, series, order.get(series.name, 0))
        add_guides(axes, panel.against)
        canvas.label(axes, NUMBERS[panel.against], quantity, panel.title)
    return canvas.finish(notes, legend)


def add_series(axes: Axes, series: Series, index: int, **overrides: Any) -> Any:
    """Draw it in its kind's style, or a model in the style of `index`. Gives its handle."""
    known = np.isfinite(series.y)
    style: Style
    if series.kind in POINTS:
        bars = None if series.sigma is None else series.sigma[known]
        style = {"linestyle": "none", "elinewidth": 0.8, "mew": 0.6, **POINTS[series.kind]}
        style |= overrides
        return axes.errorbar(series.x[known], series.y[known], bars, label=series.name, **style)
    if series.kind == "scatter":
        size = 2.2 if known.sum() > _FEW else 4.5
        style = {"linestyle": "none", "markersize": size, "mew": 0, "alpha": 0.7}
        style |= marker_style(index) | overrides
        return axes.plot(series.x, series.y, label=series.name, **style)[0]

    # A nuclide that is missing leaves a gap: no line pretends to a value there.
    x = np.arange(series.x[known].min(), series.x[known].max() + 1)
    y, sigma = np.full((2, len(x)), np.nan)
    y[series.x[known] - x[0]] = series.y[known]
    present = np.pad(np.isfinite(y), 1)
    alone = present[1:-1] & ~present[:-2] & ~present[2:]
    style = line_style(index)
    if series.kind == "joined" or alone.any():
        style |= marker_style(index) | {"markersize": 3}
        style["markevery"] = None if series.kind == "joined" else alone.tolist()
    style |= overrides if "marker" in style else overrides | {"marker": "none"}
    (line,) = axes.plot(x, y, label=series.name, **style)
    if series.sigma is None or np.isnan(series.sigma[known]).all():
        return line
    sigma[series.x[known] - x[0]] = series.sigma[known]
    band = axes.fill_between(x, y - sigma, y + sigma, color=style["color"], alpha=0.2, linewidth=0)
    if alone.any():
        axes.errorbar(x[alone], y[alone], sigma[alone], fmt="none", color=style["color"], alpha=0.4)
    return band, line


def add_guides(axes: Axes, against: str) -> None:
    """Mark zero and the magic numbers, once the values are drawn."""
    low, high = axes.get_ylim()
    if low < 0 < high:
        axes.axhline(0, color=GREY, linewidth=0.5, zorder=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    if against == "A":
        return
    low, high = axes.get_xlim()
    numbers = [number for number in MAGIC_NUMBERS if low < number < high]
    for number in numbers:
        axes.axvline(number, color=GREY, linewidth=0.6, linestyle=":", zorder=0)
    side = axes.secondary_xaxis("top")
    side.set_ticks(numbers)
    side.tick_params(length=0, pad=2, labelsize=TINY, labelcolor=GREY)
