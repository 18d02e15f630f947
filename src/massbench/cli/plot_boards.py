"""The kinds of `massbench plot` that draw leaderboards."""

import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import massbench
from massbench.cli import shared
from massbench.cli.lending import Keywords, with_selection
from massbench.errors import InputError
from massbench.output.plots.quantities import MOST_CURVES, MOST_ROWS
from massbench.output.plots.saving import DPI, reserve_figure

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Rows = Annotated[int, typer.Option(min=1, max=MOST_ROWS, help="How many of the best rows.")]
Curves = Annotated[int, typer.Option(min=1, max=MOST_CURVES, help="How many of the best rows.")]
Stored = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE.json", help="Draw what compare --format json gave, and run nothing."
    ),
]


@with_selection
def leaderboard(
    selection: Keywords,
    out: shared.Figure,
    result: Stored = None,
    top: Rows = 20,
    metric: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="A score to draw in place of the rms.")
    ] = None,
    dpi: shared.Dpi = DPI,
    force: shared.Force = False,
) -> None:
    """Each row's rms, with its 95% interval."""
    draw = partial(massbench.plot_leaderboard, top=top, metric=metric)
    _draw(draw, selection, result, reserve_figure(out, force, dpi))


@with_selection
def learners(
    selection: Keywords,
    out: shared.Figure,
    result: Stored = None,
    top: Annotated[int, typer.Option(min=1, max=MOST_ROWS, help="How many models.")] = 60,
    dpi: shared.Dpi = DPI,
    force: shared.Force = False,
) -> None:
    """Every ranked model with each learner, at a glance."""
    draw = partial(massbench.plot_learners, top=top)
    _draw(draw, selection, result, reserve_figure(out, force, dpi))


@with_selection
def distance(
    selection: Keywords,
    out: shared.Figure,
    result: Stored = None,
    top: Curves = 8,
    dpi: shared.Dpi = DPI,
    force: shared.Force = False,
) -> None:
    """The rms against distance: far from the data, or with --split against measurements."""
    if not (result or selection["benchmarks"]):
        selection["benchmarks"] = "rms" if selection["split"] else "distance"
    draw = partial(massbench.plot_distance, top=top)
    _draw(draw, selection, result, reserve_figure(out, force, dpi))


@with_selection
def breakdown(
    selection: Keywords,
    out: shared.Figure,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="GROUP", help="As for compare; one or several. Default: all."),
    ] = None,
    result: Stored = None,
    top: Curves = 6,
    dpi: shared.Dpi = DPI,
    force: shared.Force = False,
) -> None:
    """The rms for each group of test nuclei."""
    from massbench.scoring.groups import GROUPINGS

    if not result:
        selection["by"] = by or list(GROUPINGS)
    draw = partial(massbench.plot_breakdown, by=by, top=top)
    _draw(draw, selection, result, reserve_figure(out, force, dpi))


@with_selection
def calibration(
    selection: Keywords,
    out: shared.Figure,
    result: Stored = None,
    top: Curves = 8,
    dpi: shared.Dpi = DPI,
    force: shared.Force = False,
) -> None:
    """How often the error bars hold the test masses."""
    draw = partial(massbench.plot_calibration, top=top)
    _draw(draw, selection, result, reserve_figure(out, force, dpi))


def _draw(
    draw: Callable[["pd.DataFrame"], "Figure"],
    selection: Keywords,
    result: Path | None,
    save: Callable[["Figure"], None],
) -> None:
    from massbench.output.record import problems_of

    board = _stored(result, selection) if result else massbench.compare(**selection)
    save(draw(board))
    shared.show("", failed=not result and bool(problems_of(board)))


def _stored(result: Path, selection: Keywords) -> "pd.DataFrame":
    """Its rows of the chosen benchmarks, models and learners. No other option can apply."""
    from massbench.discovery.choosing import find

    board, defaults = massbench.load_result(result), inspect.signature(massbench.compare).parameters
    if "benchmark" not in board:
        raise InputError(f"{result} is no result of compare")
    for column in ("benchmark", "model", "learner"):
        held = {name: name for name in board[column]}
        if typed := selection.pop(f"{column}s"):
            board = board[board[column].isin([find(column, name, held) for name in typed])]
    for key, value in selection.items():
        if value and value != defaults[key].default:
            raise InputError(f"--result draws a finished run, whose {key} cannot be changed")
    return board
