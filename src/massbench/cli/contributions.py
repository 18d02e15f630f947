"""`massbench contributions`."""

from pathlib import Path
from typing import Annotated

import typer

import massbench
from massbench.cli import shared


def contributions(
    nuclides: Annotated[
        list[str] | None, typer.Argument(help="Such as 132Sn. Default: the training nuclei.")
    ] = None,
    chain: Annotated[str | None, typer.Option(help="An element such as Sn, or N=82.")] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: bw2, or your --table.")
    ] = None,
    learner: shared.OneLearner = "xgboost",
    data: shared.Data = None,
    table: shared.Tables = None,
    plugin: shared.Plugins = None,
    seed: Annotated[int, typer.Option(help="For a learner with random parts.")] = 0,
    plot: Annotated[
        Path | None,
        typer.Option("--plot", "--out", metavar="FILE", help="Draw them: .png, .pdf or .svg."),
    ] = None,
    force: shared.Force = False,
    format: shared.Format = "table",
) -> None:
    """Print how much of XGBoost's correction each feature gives."""
    from massbench.output.plots.saving import reserve_figure

    save = reserve_figure(plot, force) if plot else None
    options = shared.source_options(learner, data, table, plugin, seed, False)
    result = massbench.contributions(nuclides or None, model, chain=chain, **options)
    if save:
        save(massbench.plot_contributions(result))
    shared.show(massbench.format_contributions(result, format, width=shared.terminal_width()))
