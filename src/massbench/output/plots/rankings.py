"""Who leads a result of `compare`. These figures draw its numbers and compute none of their own."""

import pandas as pd
from matplotlib.figure import Figure

from massbench.discovery.choosing import find
from massbench.errors import require_within
from massbench.output.frames import boards_of
from massbench.output.plots.board_panels import Standing, board_panels, fitting, rms_axis
from massbench.output.plots.canvas import Ax, Canvas, list_height, name_rows
from massbench.output.plots.quantities import MOST_ROWS
from massbench.output.plots.style import COLOURS, GREY, Style, marker_style, verbatim
from massbench.output.summary import place
from massbench.output.text import number
from massbench.scoring.columns import RANKING

_MARKS: dict[Standing, Style] = {
    Standing.LEADING: {"color": COLOURS[1], "marker": "D"},
    Standing.RANKED: {"color": COLOURS[0], "marker": "o"},
    Standing.UNRANKED: {"color": GREY, "marker": "o", "markerfacecolor": "white"},
}
_POINT: Style = {"linestyle": "none", "markersize": 4.5, "clip_on": False}


def plot_leaderboard(
    board: pd.DataFrame,
    *,
    top: int = 20,
    metric: str | None = None,
    benchmark: str | None = None,
    ax: Ax = None,
) -> Figure:
    """Draw the leading rows of each benchmark, with the 95% interval of each rms.

    Parameters
    ----------
    board : pandas.DataFrame
        What `compare` or `load_result` gave, whole or filtered.
    top : int
        How many rows of each benchmark.
    metric : str, optional
        A column to draw in place of the rms: any score, your own too.
    benchmark : str, optional
        The only benchmark to draw. By default each has a panel.
    ax : matplotlib.axes.Axes or a list of those, optional
        Your own axes, which get the first panels. By default a new figure is made.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import massbench
    >>> board = massbench.compare(["dz28", "bw2"], "none", "rms")
    >>> figure = massbench.plot_leaderboard(board)
    >>> [name.get_text() for name in figure.axes[0].get_yticklabels()]
    ['dz28 (1)', 'bw2 (2)']
    """
    require_within("top", top, 1, MOST_ROWS)
    column = RANKING
    if metric is not None:
        columns = {name: c for each in boards_of(board) for name, c in each.columns.items()}
        column = find("metric", metric, columns)
    lack = f"no row has {'a score' if metric is None else column.name}"
    panels = board_panels(
        board, benchmark, top, lambda r: r.scores.get(column.name) is not None, lack
    )
    panels, is_rms = list(fitting(panels, ax)), column.name == RANKING.name
    names = [[f"{row.name} ({place(row)})" for row in panel.rows] for panel in panels]
    canvas, legend = Canvas(list(map(list_height, names)), ax), {}
    for axes, panel, own_names in zip(canvas.axes, panels, names, strict=True):
        values = [row.scores[column.name] for row in panel.rows]
        for y, (row, value) in enumerate(zip(panel.rows, values, strict=True)):
            standing = Standing.of(row)
            if is_rms and row.interval:
                axes.hlines(y, *row.interval, _MARKS[standing]["color"], linewidth=1)
            (legend[standing.value],) = axes.plot(value, y, **_POINT, **_MARKS[standing])
        figures = [number(value, 0 if column.integer else column.digits) for value in values]
        if is_rms:
            figures = [f"{f}  n = {row.n}" for f, row in zip(figures, panel.rows, strict=True)]
        name_rows(axes, own_names, figures)
        axes.set_xlim(left=0 if min(values) >= 0 else None)
        meaning = verbatim(": ".join(filter(None, [column.label, column.help])))
        canvas.label(axes, rms_axis(panel.board) if is_rms else meaning, "", panel.title)
    bars = " Bars: 95% bootstrap intervals of the rms." if is_rms else ""
    return canvas.finish([f"Ranks by rms are in brackets.{bars}"], legend, (p.note for p in panels))


def plot_learners(
    board: pd.DataFrame, *, top: int = 60, benchmark: str | None = None, ax: Ax = None
) -> Figure:
    """Draw every ranked row at a glance: a line for each model, and a mark for each learner.

    Parameters
    ----------
    board, benchmark, ax
        As for `plot_leaderboard`.
    top : int
        How many models of each benchmark, in the order of their best rows.

    Returns
    -------
    matplotlib.figure.Figure
    """
    require_within("top", top, 1, MOST_ROWS)
    found = board_panels(board, benchmark, None, lambda r: bool(r.rank), "no row has a rank")
    panels = fitting(found, ax)
    models = [list(dict.fromkeys(row.model for row in panel.rows))[:top] for panel in panels]
    learners = sorted({row.learner for panel in panels for row in panel.rows})
    canvas, legend = Canvas(list(map(list_height, models)), ax), {}
    for axes, panel, names in zip(canvas.axes, panels, models, strict=True):
        for index, learner in enumerate(learners):
            if rows := [r for r in panel.rows if r.learner == learner and r.model in names]:
                x, y = [row.rms for row in rows], [names.index(row.model) for row in rows]
                style = _POINT | marker_style(index)
                (legend[learner],) = axes.plot(x, y, label=learner, alpha=0.85, mew=0, **style)
        name_rows(axes, names)
        axes.set_xlim(left=0)
        canvas.label(axes, rms_axis(panel.board), "", f"{panel.title}: n = {panel.rows[0].n}")
    notes = ["Only ranked rows are drawn, since they alone are scored on the same nuclei."]
    return canvas.finish(notes, legend, (panel.note for panel in panels))
