"""`massbench compare`."""

from pathlib import Path
from typing import Annotated

import typer

import massbench
from massbench.cli import shared
from massbench.files import is_standard_output, reserve


def compare(
    model: shared.Models = None,
    learner: shared.Learners = None,
    benchmark: shared.Benchmarks = None,
    split: shared.SplitName = None,
    truth: shared.Truth = None,
    table: shared.Tables = None,
    plugin: shared.Plugins = None,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="GROUP", help="Break down by mass, side, parity, shell or distance."),
    ] = None,
    observable: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Score this too, such as d2n, and its error bars."),
    ] = None,
    seeds: shared.Seeds = 5,
    common: shared.Common = False,
    max_uncertainty: shared.MaxUncertainty = None,
    data: Annotated[
        str | None,
        typer.Option(metavar="YEAR|FILE", help="For cv and distance: the measured region."),
    ] = None,
    folds: Annotated[int | None, typer.Option(help="For cv: how many. Default: 5.")] = None,
    side: Annotated[
        str | None, typer.Option(help="For distance: neutron, proton or both (default).")
    ] = None,
    bound: Annotated[
        bool, typer.Option("--bound", help="For distance: only nuclei that the truth binds.")
    ] = False,
    max_distance: Annotated[
        int | None, typer.Option(help="For distance: the last step. Default: 30.")
    ] = None,
    fetch: shared.Fetch = False,
    jobs: shared.Jobs = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    no_cache: shared.NoCache = False,
    full: Annotated[bool, typer.Option("--full", help="Show every row in detail.")] = False,
    errors: Annotated[
        Path | None,
        typer.Option(metavar="FILE.csv", help="Write each test nucleus's error and error bar."),
    ] = None,
    bibtex: shared.Bibtex = None,
    force: shared.Force = False,
    format: shared.Format = "table",
) -> None:
    """Print leaderboards of every model with every learner."""
    from massbench.output.record import problems_of
    from massbench.output.text import csv_pieces

    errors_file = reserve(errors, force) if errors else None
    bibtex_file = reserve(bibtex, force) if bibtex else None
    board = massbench.compare(
        model,
        learner,
        benchmark,
        split=split,
        truth=truth,
        tables=table,
        plugins=plugin,
        by=by,
        observables=observable,
        seeds=seeds,
        common=common,
        max_uncertainty=max_uncertainty,
        data=data,
        folds=folds,
        side=side,
        bound=bound,
        max_distance=max_distance,
        fetch=fetch,
        jobs=jobs,
        scheduler=scheduler,
        cache=not no_cache,
    )
    if errors_file:
        errors_file.write(csv_pieces(massbench.nucleus_errors(board)))
    if bibtex_file:
        bibtex_file.write(massbench.citations(board))
    # A file that is sent to standard output takes the place of the board.
    taken = any(is_standard_output(path) for path in (errors, bibtex) if path)
    width = shared.terminal_width()
    text = "" if taken else massbench.format_leaderboard(board, format, full=full, width=width)
    shared.show(text, failed=bool(problems_of(board)))
