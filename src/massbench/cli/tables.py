"""`massbench list`, `fetch`, `cite` and `cache`: what is at hand."""

from typing import Annotated

import typer

import massbench
from massbench.cli import shared
from massbench.progress import log


def listing(
    table: shared.Tables = None, plugin: shared.Plugins = None, format: shared.Format = "table"
) -> None:
    """List the models, learners, benchmarks, observables, metrics, exporters and editions."""
    items = massbench.listing(tables=table, plugins=plugin)
    text = massbench.format_listing(items, format, width=shared.terminal_width())
    shared.show(text, failed=bool((items["state"] == "failed").any()))


def fetch(
    names: Annotated[list[str] | None, typer.Argument(help="Default: every download.")] = None,
) -> None:
    """Download tables and AME2026 into the cache, checking their SHA-256."""
    result = massbench.fetch(names)
    failed = result["status"].isin(["failed", "unreachable"])
    for cause, rows in result[failed].groupby("note"):
        log.error("could not download %s: %s", ", ".join(rows["name"]), cause)
    text = "" if failed.all() else massbench.format_frame(result[~failed])
    shared.show(text, failed=bool(failed.any()))


def cite(
    names: Annotated[list[str] | None, typer.Argument(help="Default: all of them.")] = None,
    table: shared.Tables = None,
    plugin: shared.Plugins = None,
) -> None:
    """Print BibTeX for models, learners and editions. For a run's, give that run --bibtex."""
    entries = massbench.citations(names, tables=table, plugins=plugin)
    if not entries:
        log.warning("there is no paper to cite for that")
    shared.show(entries.rstrip())


def cache(
    clear: Annotated[bool, typer.Option("--clear", help="Delete results; downloads stay.")] = False,
) -> None:
    """Show where cached results are and how much room they take."""
    if clear:
        massbench.clear_cache()
    shared.show(massbench.format_frame(massbench.cache_info()))
