"""`massbench report`."""

from pathlib import Path
from typing import Annotated

import typer

import massbench
from massbench.cli import shared
from massbench.cli.lending import Keywords, with_selection
from massbench.cli.plot import New


@with_selection
def report(
    selection: Keywords,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="Where the page goes.")],
    new: New = None,
    all_errors: Annotated[
        bool, typer.Option("--all-errors", help="Chart the error bars of every row. Slower.")
    ] = False,
    force: shared.Force = False,
) -> None:
    """Write leaderboards and an interactive chart to one HTML file that works offline."""
    from massbench.output.record import problems_of

    board = massbench.report(out, new=new, all_errors=all_errors, force=force, **selection)
    shared.show("", failed=bool(problems_of(board)))
