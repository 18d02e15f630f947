"""The command line. It parses and prints; each command is one call of the API.

Commands reach the API through `massbench`'s lazy names, so that `--help` imports none of it.
"""

import gc
import logging
import os
import sys
from typing import Annotated

import typer

from massbench.cli import (
    check,
    compare,
    contributions,
    export,
    measurements,
    new,
    paper,
    plot,
    predict,
    report,
    scorecard,
    shared,
    tables,
)
from massbench.errors import InputError, MassbenchError
from massbench.files import one_run
from massbench.running.supervision import supervised

app = typer.Typer(
    cls=shared.Commands,
    help="Compare nuclear mass models, and predict masses with error bars. Energies are in MeV.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    compare.compare,
    paper.paper,
    report.report,
    predict.predict,
    predict.driplines,
    predict.sample,
    predict.rpath,
    export.export,
    contributions.contributions,
    measurements.assess,
    measurements.plan,
    scorecard.scorecard,
    tables.fetch,
    check.check,
    new.new,
    tables.cite,
    tables.cache,
):
    app.command()(command)
app.command("list")(tables.listing)
app.add_typer(plot.app, name="plot")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"massbench {version('massbench')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def _options(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    if context.invoked_subcommand is None:
        print(context.get_help())


class _Notes(logging.Handler):
    """Prints to standard error, on one line and with no control characters."""

    def emit(self, record: logging.LogRecord) -> None:
        from massbench.output.text import printable

        prefix = "error: " if record.levelno >= logging.ERROR else ""
        print(prefix + printable(record.getMessage()), file=sys.stderr)


_NOTES = _Notes()


def launch() -> None:
    """The `massbench` program: `main`, in a process that is set up to start and stop quickly."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # fits use one; idle ones are slow to start
    gc.set_threshold(200_000)  # imports make many objects and little garbage
    try:
        with supervised():
            main()
    finally:
        gc.freeze()  # spares a last collection


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Exit with 0 when done, 1 if something failed, 2 for wrong usage or input."""
    log = logging.getLogger("massbench")
    log.setLevel(logging.INFO)
    log.addHandler(_NOTES)
    log.propagate = False
    try:
        with one_run():
            status = app(arguments, prog_name="massbench", standalone_mode=False)
    except (MassbenchError, OSError) as error:
        log.error("%s", error)
        status = 2 if isinstance(error, InputError) else 1
    except typer.TyperException as error:
        log.error("%s", getattr(error, "format_message", error.__str__)())
        status = 2
    sys.exit(status or 0)
