"""Progress, and all else that is not a result, goes to standard error."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout

log = logging.getLogger("massbench")


def plugin_output() -> AbstractContextManager[object]:
    """Keep what other people's code prints out of the results."""
    return redirect_stdout(sys.stderr)


@contextmanager
def progress(task: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function that counts steps done.

    It shows where the `massbench` logger is at level INFO: a bar on a terminal, else one line.
    """
    if not (total and log.isEnabledFor(logging.INFO) and sys.stderr.isatty()):
        if total:
            log.info("%s", task)
        yield lambda steps: None
        return

    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        identity = bar.add_task(task, total=total)
        yield lambda steps: bar.advance(identity, steps)
