"""`massbench contributions`."""

from typing import Annotated

import typer

import massbench
from massbench.cli import shared
from massbench.cli.lending import Keywords, with_fit_options
from massbench.output.plots.saving import reserve_figure


@with_fit_options
def contributions(
    options: Keywords,
    nuclides: Annotated[
        list[str] | None, typer.Argument(help="Such as 132Sn. Default: the training nuclei.")
    ] = None,
    chain: Annotated[str | None, typer.Option(help="An element such as Sn, or N=82.")] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: bw2, or your --table.")
    ] = None,
    learner: shared.OneLearner = "xgboost",
    plot: shared.Plot = None,
    force: shared.Force = False,
    format: shared.Format = "table",
) -> None:
    """Print how much of XGBoost's correction each feature gives."""
    save = reserve_figure(plot, force) if plot else None
    result = massbench.contributions(
        nuclides or None, model, chain=chain, learner=learner, **options
    )
    if save:
        save(massbench.plot_contributions(result))
    shared.show(massbench.format_contributions(result, format, width=shared.terminal_width()))
