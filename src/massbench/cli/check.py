"""`massbench check`."""

from typing import Annotated

import typer

import massbench
from massbench.cli import shared


def check(
    target: Annotated[
        str,
        typer.Argument(
            metavar="NAME|FILE",
            help="A model or learner, a plugin FILE.py, or a table FILE[:key=value,...].",
        ),
    ],
    plugin: shared.Plugins = None,
    format: shared.Format = "table",
) -> None:
    """Check a table, model or learner. Exit with 1 if it breaks a rule."""
    findings = massbench.check(target, plugins=plugin)
    text = massbench.format_checks(findings, format, width=shared.terminal_width())
    shared.show(text, failed=bool((findings["status"] == "failed").any()))
