"""`massbench scorecard`."""

from pathlib import Path
from typing import Annotated

import typer

import massbench
from massbench.cli import shared


def scorecard(
    model: Annotated[
        str,
        typer.Argument(help="A model's name, a table as FILE:edition=2016, or a plugin's file."),
    ],
    learner: shared.OneLearner = "none",
    table: shared.Tables = None,
    plugin: shared.Plugins = None,
    benchmark: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME[:key=value,...]", help="Run only these. Default: every test."),
    ] = None,
    title: Annotated[str, typer.Option(help="The model's name in the LaTeX and figures.")] = "",
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Write LaTeX, figures, BibTeX and JSON for a paper there."
        ),
    ] = None,
    figure_format: Annotated[str, typer.Option(help="pdf, png or svg.")] = "pdf",
    seeds: shared.Seeds = 3,
    fetch: shared.Fetch = False,
    jobs: shared.Jobs = None,
    no_cache: shared.NoCache = False,
    force: shared.Force = False,
    format: shared.Format = "table",
) -> None:
    """Run every test that is fair for one model, beside the best published table and method."""
    from massbench.output.record import problems_of

    card = massbench.scorecard(
        model,
        learner,
        benchmarks=benchmark,
        tables=table,
        plugins=plugin,
        title=title,
        out=out,
        figure_format=figure_format,
        force=force,
        seeds=seeds,
        fetch=fetch,
        jobs=jobs,
        cache=not no_cache,
    )
    text = massbench.format_scorecard(card, format, width=shared.terminal_width())
    shared.show(text, failed=bool(problems_of(card.board)))
