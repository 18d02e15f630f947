"""`massbench plot KIND`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import massbench
from massbench.cli import plot_boards, shared
from massbench.cli.lending import Keywords, with_fit_options
from massbench.errors import InputError
from massbench.output.plots.saving import DPI, reserve_figure

app = typer.Typer(
    cls=shared.Commands,
    help="Draw a figure to a PNG, PDF or SVG file.",
    rich_markup_mode=None,
    subcommand_metavar="KIND ...",
)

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
Stored = Annotated[
    list[Path] | None,
    typer.Option("--result", metavar="FILE.json", help="Draw this stored result, as a model."),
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
@with_fit_options
def residuals(
    options: Keywords,
    out: shared.Figure,
    model: Models = None,
    learner: Learners = None,
    result: Stored = None,
    against: Annotated[
        list[str] | None, typer.Option(metavar="Z|N|A", help="A scatter, in place of the chart.")
    ] = None,
    chain: Annotated[
        list[str] | None, typer.Option(help="Along a chain such as Sn or N=82, or several.")
    ] = None,
    new: New = None,
    limits: Limits = None,
    dpi: shared.Dpi = DPI,
    force: shared.Force = False,
) -> None:
    """Measured less predicted masses, on the chart of nuclides."""
    save = reserve_figure(out, force, dpi)
    figure = massbench.plot_residuals(
        _models(model, result),
        learner,
        against=against,
        chains=chain,
        new=new,
        limits=limits,
        **options,
    )
    save(figure)


@app.command()
@with_fit_options
def chart(
    options: Keywords,
    out: shared.Figure,
    observable: Annotated[
        str, typer.Argument(help="Any observable, its NAME_sigma, mass_excess, sigma, p_bound...")
    ] = "s2n",
    model: Models = None,
    learner: Learners = None,
    result: Stored = None,
    reference: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Draw the difference from this model.")
    ] = None,
    limits: Limits = None,
    dpi: shared.Dpi = DPI,
    force: shared.Force = False,
) -> None:
    """Any observable, on the chart of nuclides."""
    save = reserve_figure(out, force, dpi)
    figure = massbench.plot_chart(
        observable, _models(model, result), learner, reference=reference, limits=limits, **options
    )
    save(figure)


@app.command()
@with_fit_options
def chain(
    options: Keywords,
    chain: Annotated[
        list[str],
        typer.Argument(help="Sn, Z=50, N=82, A=132 or N=Z; several; or Ni..Sn, Ni..Sn:2."),
    ],
    out: shared.Figure,
    observable: Annotated[
        str, typer.Option(help="mass_excess, binding_energy or any observable.")
    ] = "mass_excess",
    model: Models = None,
    learner: Learners = None,
    result: Stored = None,
    reference: Annotated[
        str | None,
        typer.Option(metavar="MODEL|none", help="Subtract this. Default for masses: first model."),
    ] = None,
    new: New = None,
    span: Annotated[
        tuple[int, int] | None, typer.Option(metavar="FIRST LAST", help="The N or Z to show.")
    ] = None,
    dpi: shared.Dpi = DPI,
    force: shared.Force = False,
) -> None:
    """Models and measurements along one chain of nuclides, or many."""
    save = reserve_figure(out, force, dpi)
    options |= {"observable": observable, "reference": reference, "new": new, "span": span}
    figure = massbench.plot_chain(chain, _models(model, result), learner, **options)
    save(figure)


@app.command()
@with_fit_options
def driplines(
    options: Keywords,
    out: shared.Figure,
    model: Models = None,
    learner: Learners = None,
    result: Stored = None,
    line: Annotated[
        list[str] | None,
        typer.Option(metavar="1n|2n|1p|2p", help="One or several. Default: 2n and 2p."),
    ] = None,
    dpi: shared.Dpi = DPI,
    force: shared.Force = False,
) -> None:
    """Drip lines, over the probability of being bound."""
    save = reserve_figure(out, force, dpi)
    save(massbench.plot_driplines(_models(model, result), learner, lines=line, **options))


for command in (
    plot_boards.leaderboard,
    plot_boards.learners,
    plot_boards.distance,
    plot_boards.breakdown,
    plot_boards.calibration,
):
    app.command()(command)


def _models(names: list[str] | None, results: list[Path] | None) -> list[Any]:
    return [*map(massbench.load_result, results or ()), *(names or ())]
