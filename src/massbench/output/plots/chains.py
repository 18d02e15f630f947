"""An energy along one chain, for several models; or along many chains, with a panel a model."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

from massbench.errors import InputError, listed
from massbench.output.plots.canvas import Ax, Canvas
from massbench.output.plots.energies import MASSES, Values, symbol
from massbench.output.plots.measurements import MeasuredPoints
from massbench.output.plots.quantities import NUMBERS, Limits
from massbench.output.plots.series import (
    POINTS,
    Panel,
    Series,
    add_guides,
    add_series,
    draw_series,
)
from massbench.output.plots.style import COLOURS, GREY, TINY, verbatim
from massbench.physics.nuclides import element_symbol
from massbench.physics.observables import Observable
from massbench.predictions.selection import Chain, Constant
from massbench.progress import log

_OWN = ("new", "remeasured")


@dataclass(frozen=True)
class ChainValues:
    """What is drawn along the chains: `reference`, if there is one, is taken from all else."""

    energy: Observable
    models: Mapping[str, Values]
    points: Sequence[MeasuredPoints]
    reference: tuple[str, Values] | None = None
    span: Limits = None

    def along(self, chain: Chain, subtract: bool = True) -> list[Series]:
        """A series for each model, and then for each set of points."""
        z, n = chain.nuclides()
        x = Constant(chain.axis).of(z, n)
        if self.span:
            z, n, x = (a[(self.span[0] <= x) & (x <= self.span[1])] for a in (z, n, x))
        series = [Series(name, "curve", x, *own.at(z, n)) for name, own in self.models.items()]
        series += [Series(p.name, p.kind, x, *p.observe(self.energy, z, n)) for p in self.points]
        zero = self.reference[1].at(z, n)[0] if self.reference and subtract else 0
        return [replace(each, y=each.y - zero) for each in series]


def draw_chains(
    values: ChainValues, chains: Sequence[Chain], notes: Iterable[str], ax: Ax = None
) -> Figure:
    """The figure, with notes on what it lacks and on its error bars."""
    drawn = {chain: values.along(chain) for chain in chains}
    gaps = list(_gaps(values, drawn))
    for gap in gaps:
        log.warning("%s", gap)
    base = values.reference[0] if values.reference else None
    alone = ", each of its own values alone" if base else ""
    notes = [*notes, *gaps, f"Bands and error bars are 1σ{alone}."]
    if values.energy not in MASSES:
        notes.append("A measured value has its masses' errors in quadrature.")
        if any(points.kind in _OWN for points in values.points):
            notes.append("A new one may take its other masses from the older measurements.")
    quantity = symbol(values.energy) + (f" − {verbatim(base)}" if base else "") + " (MeV)"
    if len(chains) > 1:
        return _draw_many(drawn, list(values.models), quantity, notes, ax)
    (chain,) = chains
    return draw_series([Panel(chain.title, chain.axis, drawn[chain])], quantity, notes, ax)


def _gaps(values: ChainValues, drawn: Mapping[Chain, list[Series]]) -> Iterator[str]:
    """Says what is missing, and refuses a figure that would have no curve."""
    name, where = values.energy.name, listed(list(map(str, drawn)))
    if values.span:
        where += f" and {next(iter(drawn)).axis} from {values.span[0]:g} to {values.span[1]:g}"
    pairs = [
        pair
        for chain, series in drawn.items()
        for pair in zip(values.along(chain, subtract=False), series, strict=True)
    ]
    present = [whole for whole, _ in pairs if not whole.is_empty]
    lacking = [model for model in values.models if model not in {s.name for s in present}]
    if len(lacking) == len(values.models):
        raise InputError(f"{', '.join(lacking)} has no {name} with {where}")
    if lacking:
        yield f"{', '.join(lacking)}: no value with {where}."
    if any(p.kind in _OWN for p in values.points) and not any(s.kind in _OWN for s in present):
        yield f"The new measurements have no {name} with {where}."
    if values.reference:
        base = values.reference[0]
        if all(shown.is_empty for _, shown in pairs if shown.kind == "curve"):
            raise InputError(f"{base} has no {name} with {where}: name another --reference")
        hidden = [a.name for a, b in pairs if (np.isfinite(a.y) & np.isnan(b.y)).any()]
        if hidden:
            yield f"Not drawn where {base} has no value: {'; '.join(dict.fromkeys(hidden))}."


def _draw_many(
    drawn: Mapping[Chain, list[Series]],
    models: Sequence[str],
    quantity: str,
    notes: Iterable[str],
    ax: Ax,
) -> Figure:
    """Each chain has a colour. Where colours repeat, a chain is named at the end of its curve."""
    panels = list(product(models, dict.fromkeys(chain.axis for chain in drawn)))
    canvas = Canvas([4.2 if len(panels) == 1 else 3.0] * len(panels), ax)
    chains, kinds = {}, {}
    for axes, (model, against) in zip(canvas.axes, panels, strict=True):
        for index, chain in enumerate(drawn):
            colour, own = COLOURS[index % len(COLOURS)], drawn[chain]
            own = [s for s in own if not s.is_empty and (s.kind in POINTS or s.name == model)]
            if chain.axis != against or not own:
                continue
            for series in own:
                style = {"linestyle": "-", "linewidth": 0.9, "marker": "_"}
                if series.kind in POINTS:
                    small = {"color": colour, "markersize": 2.4}
                    style = {} if series.kind in _OWN else small
                    kinds[series.name] = Line2D([], [], ls="none", mew=0.6, **POINTS[series.kind])
                add_series(axes, series, index, **style)
            if len(drawn) > len(COLOURS):
                _name_end(axes, own[0], _short_name(chain), colour)
            else:
                chains[_short_name(chain)] = Line2D([], [], color=colour)
        add_guides(axes, against)
        canvas.label(axes, NUMBERS[against], quantity, model)
    return canvas.finish(notes, (chains or {"predicted": Line2D([], [], color=GREY)}) | kinds)


def _short_name(chain: Chain) -> str:
    return element_symbol(chain.value) if chain.constant is Constant.Z else str(chain)


def _name_end(axes: Axes, series: Series, name: str, colour: str) -> None:
    last = np.flatnonzero(np.isfinite(series.y))[-1]
    end = series.x[last], series.y[last]
    text = axes.annotate(name, end, (2, 0), textcoords="offset points", va="center", zorder=6)
    text.set(
        fontsize=TINY, color=colour, path_effects=[withStroke(linewidth=2, foreground="white")]
    )
