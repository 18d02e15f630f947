"""`massbench export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import massbench
from massbench.cli import shared
from massbench.cli.lending import Keywords, with_fit_options
from massbench.files import is_standard_output, reserve


@with_fit_options
def export(
    options: Keywords,
    code: Annotated[
        str, typer.Argument(help="talys, winvn, webnucleo, pynucastro, or a plugin's format.")
    ],
    out: Annotated[Path, typer.Option(help="The new file or folder. With --samples, a folder.")],
    original: Annotated[
        Path | None,
        typer.Argument(help="Your own mass file, or TALYS's folder. pynucastro needs none."),
    ] = None,
    model: shared.OneModel = None,
    model_only: Annotated[
        bool,
        typer.Option("--model-only", help="Replace measured masses too, except below Z, N = 8."),
    ] = False,
    samples: Annotated[
        int | None, typer.Option(metavar="COUNT", help="Write a Monte Carlo set of so many.")
    ] = None,
    seams: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write the step at every seam.")
    ] = None,
    force: shared.Force = False,
    format: shared.Format = "table",
) -> None:
    """Write masses for TALYS, WinNet, SkyNet, XNet or pynucastro."""
    seams_file = reserve(seams, force, [".csv"]) if seams else None
    done = massbench.export(
        code, original, out, model, measured=not model_only, samples=samples, force=force, **options
    )
    if seams_file:
        seams_file.write(f"{massbench.format_frame(done.seams, 'csv')}\n")
    text = massbench.format_export(
        done.nuclides, done.seams, shared.terminal_width(), format=format
    )
    if any(is_standard_output(path) for path in (out, seams) if path):
        print(text, file=sys.stderr)
    else:
        shared.show(text)
