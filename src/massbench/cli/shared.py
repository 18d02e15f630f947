"""Options that several commands take, and printing."""

import shutil
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from massbench.errors import InputError

WIDTH = 100


class Commands(TyperGroup):
    """Refuses a second value for an option that takes one, where the parser would keep the last."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, command, rest = super().resolve_command(ctx, args)
        typed = [argument.partition("=")[0] for argument in rest]
        for option in command.params if command else ():
            single = option.opts[0].startswith("--") and not option.multiple
            if single and not getattr(option, "is_flag", False) and typed.count(option.opts[0]) > 1:
                raise InputError(f"{name} takes one {option.opts[0]}: run it once for each")
        return name, command, rest


def _known_format(name: str) -> str:
    from massbench.output.text import check_format

    return check_format(name)


Format = Annotated[
    str, typer.Option(callback=_known_format, help="table, markdown, latex, csv or json.")
]
Tables = Annotated[
    list[str] | None,
    typer.Option(
        "--table",
        metavar="[NAME=]FILE",
        help="A table of your own, as a model. Options may follow: FILE:edition=2016,unit=keV.",
    ),
]
Plugins = Annotated[
    list[Path] | None, typer.Option("--plugin", metavar="FILE.py", help="A single-file plugin.")
]
Models = Annotated[
    list[str] | None,
    typer.Option("--model", metavar="NAME", help="A model, or several. Default: all of them."),
]
Learners = Annotated[
    list[str] | None,
    typer.Option(
        "--learner",
        metavar="SPEC",
        help="NAME or a regressor's import path, with :key=value,... Default: all but slow ones.",
    ),
]
Benchmarks = Annotated[
    list[str] | None,
    typer.Option(
        "--benchmark",
        metavar="NAME[:key=value,...]",
        help="rms and distance (the default), cv, random, rim, alpha, regularity or a plugin's.",
    ),
]
SplitName = Annotated[
    str | None,
    typer.Option(
        metavar="paper|A:B|cv",
        help="For rms: train on A, test on what is new in B. Each is an AME year or a file.",
    ),
]
Truth = Annotated[
    str | None,
    typer.Option(metavar="MODEL", help="For distance: the stand-in for experiment."),
]
Seeds = Annotated[int, typer.Option(help="How many seeds to average random learners' scores over.")]
Common = Annotated[bool, typer.Option("--common", help="Score all rows on the nuclei they share.")]
MaxUncertainty = Annotated[
    float | None, typer.Option(metavar="MEV", help="Test only on nuclei known at least this well.")
]
Fetch = Annotated[bool, typer.Option("--fetch", help="First download the tables that are needed.")]
Jobs = Annotated[int | None, typer.Option(help="Worker processes. Default: all cores if it pays.")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor store results.")]
OneModel = Annotated[
    str | None,
    typer.Option(
        "--model", metavar="NAME", help="Default: blend, or your --table if you give one."
    ),
]
OneLearner = Annotated[
    str, typer.Option("--learner", metavar="SPEC", help="A learner to correct the model with.")
]
Data = Annotated[
    str | None,
    typer.Option(metavar="YEAR|FILE", help="Measurements: 2020 (default), FILE or 2020+FILE."),
]
Seed = Annotated[int, typer.Option(help="For samples, and for a learner with random parts.")]
Dpi = Annotated[int, typer.Option(help="Dots an inch, for PNG.")]
Figure = Annotated[Path, typer.Option(metavar="FILE", help="Ends in .png, .pdf or .svg.")]
Plot = Annotated[
    Path | None,
    typer.Option("--plot", "--out", metavar="FILE", help="Draw it: .png, .pdf or .svg."),
]
Force = Annotated[bool, typer.Option("--force", help="Overwrite an existing output.")]
Bibtex = Annotated[
    Path | None, typer.Option(metavar="FILE.bib", help="Write BibTeX for what this run used.")
]


def terminal_width() -> int:
    """The columns to fill: 100, or fewer on a narrow terminal."""
    return max(min(shutil.get_terminal_size((WIDTH, 24)).columns, WIDTH), 20)


def show(text: str, failed: bool = False) -> None:
    """Print a result, then exit with 1 if a part of it failed."""
    if text:
        print(text, flush=True)
    if failed:
        raise typer.Exit(1)
