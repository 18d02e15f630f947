"""`massbench plot KIND`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import massbench
from massbench.cli import shared
from massbench.cli.predict import Seed
from massbench.cli.selection import with_selection
from massbench.errors import InputError
from massbench.output.plots.quantities import MOST_CURVES, MOST_ROWS
from massbench.output.plots.saving import DPI, reserve_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

app = typer.Typer(
    cls=shared.Commands,
    help="Draw a figure to a PNG, PDF or SVG file.",
    rich_markup_mode=None,
    subcommand_metavar="KIND ...",
)

Out = Annotated[Path, typer.Option(metavar="FILE", help="Ends in .png, .pdf or .svg.")]
Dpi = Annotated[int, typer.Option(help="Dots an inch, for PNG.")]
Rows = Annotated[int, typer.Option(min=1, max=MOST_ROWS, help="How many of the best rows.")]
Curves = Annotated[int, typer.Option(min=1, max=MOST_CURVES, help="How many of the best rows.")]
Models = Annotated[
    list[str] | None,
    typer.Option("--model", metavar="NAME", help="One or several. Default: blend."),
]
Learners = Annotated[
    list[str] | None,
    typer.Option("--learner", metavar="SPEC", help="One or several. Default: none."),
]
New = Annotated[
    str | None, typer.Option(metavar="FILE|YEAR", help="Measurements to show but not train on.")
]
Limits = Annotated[
    tuple[float, float] | None, typer.Option(metavar="LOW HIGH", help="Of the colour scale.")
]


@app.callback(invoke_without_command=True)
def _kinds(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        kinds = (
            command.callback.__name__ for command in app.registered_commands if command.callback
        )
        raise InputError(f"name a kind of plot: {', '.join(kinds)}")


@app.command()
def residuals(
    out: Out,
    model: Models = None,
    learner: Learners = None,
    against: Annotated[
        list[str] | None, typer.Option(metavar="Z|N|A", help="A scatter, in place of the chart.")
    ] = None,
    chain: Annotated[
        list[str] | None, typer.Option(help="Along a chain such as Sn or N=82, or several.")
    ] = None,
    new: New = None,
    limits: Limits = None,
    data: shared.Data = None,
    table: shared.Tables = None,
    plugin: shared.Plugins = None,
    seed: Seed = 0,
    no_cache: shared.NoCache = False,
    dpi: Dpi = DPI,
    force: shared.Force = False,
) -> None:
    """Measured less predicted masses, on the chart of nuclides."""
    save = reserve_figure(out, force, dpi)
    options = shared.source_options("none", data, table, plugin, seed, no_cache)
    figure = massbench.plot_residuals(
        model, learner, against=against, chains=chain, new=new, limits=limits, **options
    )
    save(figure)


@app.command()
def chart(
    out: Out,
    observable: Annotated[
        str, typer.Argument(help="A column of predict: mass_excess, sn, sigma, p_bound...")
    ] = "s2n",
    model: Models = None,
    learner: Learners = None,
    reference: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Draw the difference from this model.")
    ] = None,
    limits: Limits = None,
    data: shared.Data = None,
    table: shared.Tables = None,
    plugin: shared.Plugins = None,
    seed: Seed = 0,
    no_cache: shared.NoCache = False,
    dpi: Dpi = DPI,
    force: shared.Force = False,
) -> None:
    """Any observable, on the chart of nuclides."""
    save = reserve_figure(out, force, dpi)
    options = shared.source_options("none", data, table, plugin, seed, no_cache)
    figure = massbench.plot_chart(
        observable, model, learner, reference=reference, limits=limits, **options
    )
    save(figure)


@app.command()
def chain(
    chain: Annotated[str, typer.Argument(help="An element such as Sn, or Z=50, N=82 or A=132.")],
    out: Out,
    observable: Annotated[
        str, typer.Option(help="mass_excess, binding_energy, sn, s2n, sp, s2p, qalpha, qbeta, qec.")
    ] = "mass_excess",
    model: Models = None,
    learner: Learners = None,
    reference: Annotated[
        str | None,
        typer.Option(metavar="MODEL|none", help="Subtract this. Default for masses: first model."),
    ] = None,
    new: New = None,
    span: Annotated[
        tuple[int, int] | None, typer.Option(metavar="FIRST LAST", help="The N or Z to show.")
    ] = None,
    data: shared.Data = None,
    table: shared.Tables = None,
    plugin: shared.Plugins = None,
    seed: Seed = 0,
    no_cache: shared.NoCache = False,
    dpi: Dpi = DPI,
    force: shared.Force = False,
) -> None:
    """Models and measurements along isotopes, isotones or isobars."""
    save = reserve_figure(out, force, dpi)
    options = shared.source_options("none", data, table, plugin, seed, no_cache)
    options |= {"observable": observable, "reference": reference, "new": new, "span": span}
    figure = massbench.plot_chain(chain, model, learner, **options)
    save(figure)


@app.command()
@with_selection("benchmark", "split", "folds", "max_uncertainty")
def distance(
    selection: dict[str, Any],
    out: Out,
    top: Curves = 8,
    dpi: Dpi = DPI,
    force: shared.Force = False,
) -> None:
    """The rms against the distance from the measured region."""
    selection["benchmarks"] = "distance"
    _draw_board(massbench.plot_distance, selection, out, top, dpi, force)


@app.command()
@with_selection()
def calibration(
    selection: dict[str, Any],
    out: Out,
    top: Curves = 8,
    dpi: Dpi = DPI,
    force: shared.Force = False,
) -> None:
    """How often the error bars hold the test masses."""
    _draw_board(massbench.plot_calibration, selection, out, top, dpi, force)


@app.command()
@with_selection()
def leaderboard(
    selection: dict[str, Any], out: Out, top: Rows = 20, dpi: Dpi = DPI, force: shared.Force = False
) -> None:
    """Each row's rms, with its 95% interval."""
    _draw_board(massbench.plot_leaderboard, selection, out, top, dpi, force)


def _draw_board(
    draw: Callable[..., "Figure"],
    selection: dict[str, Any],
    out: Path,
    top: int,
    dpi: int,
    force: bool,
) -> None:
    save = reserve_figure(out, force, dpi)
    board = massbench.compare(**selection)
    save(draw(board, top=top))
    shared.show("", failed=bool(board.attrs["run"]["problems"]))
