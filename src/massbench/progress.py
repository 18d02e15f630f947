"""Progress, and all else that is not a result, goes to standard error."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout

log = logging.getLogger("massbench")

plugin_watchers: list[Callable[[str], None]] = []
"""Each is told whose code runs now, so that it can name a plugin that ends the process."""
_at_work = [""]


@contextmanager
def plugin_code(name: str) -> Iterator[None]:
    """Run other people's code: what it prints is no result, and a crash is put down to `name`."""
    _at_work.append(name)
    try:
        _tell_watchers()
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _at_work.pop()
        _tell_watchers()


def _tell_watchers() -> None:
    for watcher in plugin_watchers:
        watcher(_at_work[-1])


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
