"""`massbench paper`."""

from pathlib import Path
from typing import Annotated

import typer

import massbench
from massbench.cli import shared


def paper(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the eight figures to this folder.")
    ] = None,
    seeds: Annotated[int, typer.Option(help="How many seeds of XGBoost: 100 or more.")] = 100,
    figure_format: Annotated[str, typer.Option(help="png, pdf or svg.")] = "png",
    no_cache: shared.NoCache = False,
    force: shared.Force = False,
    format: shared.Format = "table",
) -> None:
    """Set each number of the paper beside ours, with a verdict."""
    result = massbench.paper(
        out, seeds=seeds, figure_format=figure_format, force=force, cache=not no_cache
    )
    shared.show(massbench.format_paper(result, format, width=shared.terminal_width()))
