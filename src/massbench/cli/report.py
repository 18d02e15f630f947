"""`massbench report`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import massbench
from massbench.cli import shared
from massbench.cli.selection import with_selection


@with_selection()
def report(
    selection: dict[str, Any],
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="Where the page goes.")],
    force: shared.Force = False,
) -> None:
    """Write leaderboards and an interactive chart to one HTML file that works offline."""
    board = massbench.report(out, force=force, **selection)
    shared.show("", failed=bool(board.attrs["run"]["problems"]))
