"""Figures of a result of `compare`. They draw its numbers and compute none of their own."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from massbench.errors import InputError, require_within
from massbench.output.leaderboard import Row, place
from massbench.output.plots.canvas import Canvas, list_height, name_rows
from massbench.output.plots.distance import DISTANCE, draw_distance, draw_steps
from massbench.output.plots.quantities import MOST_CURVES, MOST_ROWS
from massbench.output.plots.style import COLOURS, GREY
from massbench.output.text import number, records
from massbench.output.verdict import grouped, remarks, row_name

_NOMINAL = {"coverage_68": (68.27, "o"), "coverage_95": (95.0, "s")}


@dataclass(frozen=True)
class _Board:
    name: str
    about: dict[str, Any]
    rows: list[Row]
    notes: list[str]


def plot_leaderboard(board: pd.DataFrame, *, top: int = 20) -> Figure:
    """The `top` rows of each benchmark: the rms that each was ranked by, and its 95% interval."""
    require_within("top", top, 1, MOST_ROWS)
    boards = _boards(board, top, lambda row: True, "no row has a score")
    canvas = Canvas([list_height([f"{row_name(row)} (=10)" for row in b.rows]) for b in boards])
    panels = canvas.axes
    ranked = {"color": COLOURS[0], "marker": "o", "markersize": 4.5}
    styles: dict[str, dict[str, Any]] = {
        "leader, or cannot be told from it": ranked | {"color": COLOURS[1], "marker": "D"},
        "ranked": ranked,
        "not ranked": ranked | {"color": GREY, "markerfacecolor": "white"},
    }
    legend = {}
    for axes, b in zip(panels, boards, strict=True):
        for y, row in enumerate(b.rows):
            kind = list(styles)[2 if not row["rank"] else 0 if row["tied_with_leader"] else 1]
            if row["rms_low"] is not None:
                axes.hlines(y, row["rms_low"], row["rms_high"], styles[kind]["color"], linewidth=1)
            (legend[kind],) = axes.plot(
                row["rms_scored"], y, ls="none", clip_on=False, **styles[kind]
            )
        names = [f"{row_name(row)} ({place(row)})" for row in b.rows]
        figures = [f"{number(row['rms_scored'])}  n = {row['n_scored']}" for row in b.rows]
        name_rows(axes, names, figures)
        axes.set_xlim(left=0)
        canvas.label(axes, "Rms deviation on the test nuclei (MeV)", "", b.name)
    notes = ["Ranks are in brackets. Bars: 95% bootstrap intervals of the rms."]
    return canvas.finish(notes, legend, (" ".join(b.notes) for b in boards))


def plot_distance(board: pd.DataFrame, *, top: int = 8) -> Figure:
    """The `top` rows' rms against the distance from the measured region."""
    require_within("top", top, 1, MOST_CURVES)
    lack = "no row has scores by distance: run the distance benchmark on a model that reaches there"
    b = _boards(board, top, lambda row: bool(row["by_distance"]), lack)[0]
    curves = {_with_count(row, b.rows): row["by_distance"] for row in b.rows}
    return draw_distance(curves, b.about.get("truth", "the test masses"), [*b.notes, *_unequal(b)])


def plot_calibration(board: pd.DataFrame, *, top: int = 8) -> Figure:
    """How often the `top` rows' error bars hold the test masses, in all and by distance."""
    require_within("top", top, 1, MOST_CURVES)
    lack = "no row has error bars: add --model blend with --learner none, or --learner gp"
    boards = _boards(board, top, lambda row: row["coverage_95"] is not None, lack)
    far = next((b for b in boards if b.rows[0]["by_distance"]), None)
    canvas = Canvas([list_height(list(map(row_name, b.rows))) for b in boards] + [2.2] * bool(far))
    panels = canvas.axes
    legend: dict[str, Line2D] = {}
    for axes, b in zip(panels, boards, strict=False):
        for key, (nominal, marker) in _NOMINAL.items():
            shares = [100 * row[key] for row in b.rows]
            fill = "white" if key == "coverage_68" else "black"
            (legend[f"{nominal:.0f}% interval"],) = axes.plot(
                shares, range(len(shares)), marker, color="black", mfc=fill, markersize=4
            )
            axes.axvline(nominal, color=GREY, linewidth=0.8, linestyle="--", zorder=0)
        name_rows(axes, list(map(row_name, b.rows)), [f"n = {row['n_test']}" for row in b.rows])
        axes.set_xlim(0, 102)
        canvas.label(axes, "Test nuclei inside the interval (%)", "", b.name)
    if far:
        curves = {
            row_name(row): [s | {"inside": 100 * s["coverage_95"]} for s in row["by_distance"]]
            for row in far.rows
        }
        legend |= draw_steps(panels[-1], curves, "inside")
        panels[-1].axhline(95, color=GREY, linewidth=0.8, linestyle="--", zorder=0)
        panels[-1].set_ylim(min(panels[-1].get_ylim()[0], 70), 102)
        canvas.label(panels[-1], DISTANCE, "Inside the 95% interval (%)", far.name)
    notes = ["Dashed: the share that honest error bars hold. Experimental errors are included."]
    return canvas.finish(notes, legend, (" ".join(b.notes) for b in boards))


def _boards(
    frame: pd.DataFrame, top: int, wanted: Callable[[Row], bool], lack: str
) -> list[_Board]:
    """Each benchmark that has wanted rows: the first of them, and what must be said of those."""
    if not isinstance(frame, pd.DataFrame) or "benchmarks" not in frame.attrs.get("run", {}):
        raise InputError("this figure needs a result of compare")
    run, everything, boards = frame.attrs["run"], records(frame), []
    for name, about in run["benchmarks"].items():
        own = [row for row in everything if row["benchmark"] == name]
        rows = [row for row in own if row["status"] == "ok" and wanted(row)]
        if shown := rows[:top]:
            models = dict.fromkeys(row["model"] for row in shown)
            cut = f" The first {top} of {len(rows)} rows." if len(rows) > top else ""
            notes = [f"{name}, {about['heading']}.{cut}", *about["notes"]]
            notes += remarks([*shown, *(row for row in own if row["status"] == "failed")], {})
            notes += grouped((m, run["model_notes"][m]) for m in models if m in run["model_notes"])
            notes += grouped((m, "bundled part only") for m in models if m in run["partial"])
            boards.append(_Board(name, about, shown, notes))
    if not boards:
        raise InputError(f"nothing to draw, since {lack}")
    return boards


def _with_count(row: Row, rows: Sequence[Row]) -> str:
    alike = len({other["n_test"] for other in rows}) == 1
    return row_name(row) + ("" if alike else f" (n = {row['n_test']})")


def _unequal(board: _Board) -> Iterator[str]:
    if len({row["n_test"] for row in board.rows}) > 1:
        yield "Each curve is on the n nuclei that its model covers, which differ."
