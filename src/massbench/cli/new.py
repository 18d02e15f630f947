"""`massbench new`."""

from typing import Annotated

import typer

import massbench
from massbench.cli import shared


def new(
    kind: Annotated[str, typer.Argument(help="model or learner.")],
    name: Annotated[str, typer.Argument(help="Its name, and that of the new folder.")],
) -> None:
    """Start a plugin package, with a working example and tests."""
    folder = massbench.new(kind, name)
    shared.show(f"Wrote ./{folder}. To install it: pip install --editable ./{folder}")
