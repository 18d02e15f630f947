"""Where the errors of a result of `compare` lie: by distance, and by group of nuclei."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from massbench.discovery.choosing import find
from massbench.errors import InputError, require_within
from massbench.output.plots.board_panels import (
    BoardPanel,
    board_panels,
    fitting,
    rms_axis,
    style_order,
)
from massbench.output.plots.canvas import Ax, Canvas
from massbench.output.plots.distance import DISTANCE, add_steps, frame_steps
from massbench.output.plots.quantities import MOST_CURVES
from massbench.output.plots.style import SMALL, marker_style, verbatim
from massbench.output.summary import grouped
from massbench.scoring.board import Row
from massbench.scoring.groups import GROUPINGS


def plot_distance(
    board: pd.DataFrame, *, top: int = 8, benchmark: str | None = None, ax: Ax = None
) -> Figure:
    """Draw the leading rows' rms against the distance from their training data.

    Parameters
    ----------
    board, top, benchmark, ax
        As for `plot_leaderboard`. The distance benchmark and each time split have a panel, the
        one that reaches furthest first.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import massbench
    >>> board = massbench.compare("dz28", "none", "rms", split="1995:2020")
    >>> [line.get_label() for line in massbench.plot_distance(board).axes[0].lines]
    ['dz28']
    """
    require_within("top", top, 1, MOST_CURVES)
    lack = "no row has scores by distance: run a time split or the distance benchmark"
    found = board_panels(board, benchmark, top, lambda row: bool(row.by_distance), lack)
    panels = fitting(sorted(found, key=lambda p: -p.rows[0].by_distance[-1].distance), ax)
    canvas = Canvas([3.3 if len(panels) == 1 else 2.6] * len(panels), ax)
    order, legend, notes = style_order(panels), {}, []
    for axes, panel in zip(canvas.axes, panels, strict=True):
        notes += _unequal(panel, {row.name: row.n_covered for row in panel.rows})
        for row in panel.rows:
            steps = {step.distance: step.rms for step in row.by_distance}
            legend[row.name] = add_steps(axes, row.name, steps, order[row.name])
        frame_steps(axes, [{s.distance: s.n for s in row.by_distance} for row in panel.rows])
        axes.set_ylim(bottom=0)
        canvas.label(axes, DISTANCE, rms_axis(panel.board), panel.title)
    return canvas.finish(notes, legend, (panel.note for panel in panels))


def plot_breakdown(
    board: pd.DataFrame,
    by: str | Sequence[str] | None = None,
    *,
    top: int = 6,
    benchmark: str | None = None,
    ax: Ax = None,
) -> Figure:
    """Draw the leading rows' rms for each group of test nuclei.

    Parameters
    ----------
    board : pandas.DataFrame
        What ``compare(by=...)`` gave.
    by : str or list of str, optional
        Which of its breakdowns to draw. By default each has a panel.
    top, benchmark, ax
        As for `plot_leaderboard`.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import massbench
    >>> board = massbench.compare(["dz28", "bw2"], "none", "rms", by="parity")
    >>> massbench.plot_breakdown(board).axes[0].get_xlabel()
    'Parity of Z and N'
    """
    require_within("top", top, 1, MOST_CURVES)
    lack = f"no row is broken down: run compare with --by {'|'.join(GROUPINGS)}"
    boards = board_panels(board, benchmark, top, lambda row: bool(row.by), lack)
    typed = [by] if isinstance(by, str) else by or ()
    asked = dict.fromkeys(find("group", name, GROUPINGS).name for name in typed)
    held = [(panel, group) for panel in boards for group in panel.rows[0].by]
    for group in asked.keys() - {group for _, group in held}:
        raise InputError(
            f"this result is not broken down by {group}: run compare with --by {group}"
        )
    panels = fitting([pair for pair in held if not asked or pair[1] in asked], ax)
    columns = 1 if len(panels) < 4 else 2
    canvas = Canvas([2.3] * len(panels), ax, columns=columns, width=7.0 + 3.5 * (columns - 1))
    order, legend, notes = style_order(boards), {}, []
    for axes, (panel, group) in zip(canvas.axes, panels, strict=True):
        unequal = _unequal(panel, {row.name: row.n for row in panel.rows})
        notes += unequal
        labels = _name_groups(axes, panel, group, counted=not unequal)
        shifts = np.linspace(-0.3, 0.3, len(panel.rows) + 2)[1:-1]
        for row, shift in zip(panel.rows, shifts, strict=True):
            name, bands = row.name, row.by[group]
            x, y = [labels.index(band.label) + shift for band in bands], [b.rms for b in bands]
            style = marker_style(order[row.name])
            (legend[name],) = axes.plot(x, y, label=name, ls="none", markersize=4.5, **style)
        axes.set_ylim(0, 1.08 * axes.dataLim.ymax or 1)
        canvas.label(axes, group_axis(group), rms_axis(panel.board), panel.title)
    return canvas.finish(notes, legend, dict.fromkeys(panel.note for panel, _ in panels))


def group_axis(group: str) -> str:
    """What an axis calls a breakdown."""
    text = GROUPINGS[group].help
    return text[0].upper() + text[1:]


def group_labels(rows: Sequence[Row], group: str) -> list[str]:
    """The groups that hold a test nucleus of any of these rows, in their declared order."""
    present = {band.label for row in rows for band in row.by[group]}
    return [label for label in GROUPINGS[group].labels if label in present]


def _unequal(panel: BoardPanel, counts: Mapping[str, int]) -> list[str]:
    """A warning, if its rows are not all on the same number of nuclei."""
    if len(set(counts.values())) == 1:
        return []
    sizes = " ".join(grouped((name, f"n = {count}") for name, count in counts.items()))
    return [f"In {panel.board.benchmark}, each row is on the nuclei that it covers. {sizes}"]


def _name_groups(axes: Axes, panel: BoardPanel, group: str, counted: bool) -> list[str]:
    labels = group_labels(panel.rows, group)
    counts = {band.label: f"\nn = {band.n}" for band in panel.rows[0].by[group] if counted}
    axes.set_xticks(range(len(labels)), [verbatim(each) + counts.get(each, "") for each in labels])
    axes.tick_params(axis="x", length=0, labelsize=SMALL)
    axes.set_xlim(-0.5, len(labels) - 0.5)
    for place in range(1, len(labels)):
        axes.axvline(place - 0.5, color="0.9", linewidth=0.6, zorder=0)
    return labels
