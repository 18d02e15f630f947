"""Keep a command's results and its exit status safe from the code that it runs.

Wrapped Fortran or C writes to descriptor 1, and ends its process on an error, often with status 0.
So the command works in a child process whose descriptor 1 is standard error, and the parent stays
behind to speak up if the child does not come back. Forking before the imports costs a millisecond.
"""

import mmap
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from massbench.progress import plugin_watchers

_NOTE_SIZE = 1024
_FINISHED = "\n"
_BY_LINE = 1


@contextmanager
def supervised() -> Iterator[None]:
    """Run the rest of this program so, with `sys.stdout` as the only way to standard output."""
    # A standard descriptor that the shell closed would be given to the next file that is opened.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(spare, True)
    os.close(spare)
    note = mmap.mmap(-1, _NOTE_SIZE)  # shared with the parent: the name of the plugin at work

    def post(text: str) -> None:
        note[:] = text.encode(errors="replace")[:_NOTE_SIZE].ljust(_NOTE_SIZE, b"\0")

    if hasattr(os, "fork"):
        _continue_as_child(note)
    plugin_watchers.append(post)
    sys.stdout = results = os.fdopen(os.dup(1), "w", -1, "utf-8", "backslashreplace")
    sys.stderr = os.fdopen(2, "w", _BY_LINE, "utf-8", "backslashreplace", closefd=False)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout = sys.stderr  # for whatever prints as Python shuts down
        post(_FINISHED)
        try:
            results.close()
        except OSError:  # a closed pipe or a full disk, which the command has met and reported
            sys.exit(1)
        # The Ctrl-C that the parent passes on may come late, when Python has dropped its handler.
        signal.signal(signal.SIGINT, signal.SIG_IGN)


def ending(status: int) -> str:
    """How a process ended, in words, from an exit status that is negative for a signal."""
    if status >= 0:
        return f"ended its process with status {status}, as exit() or a Fortran STOP does"
    if status == -9:
        return "was killed, perhaps for too little memory"
    return f"crashed its process ({signal.strsignal(-status)})"


def _continue_as_child(note: mmap.mmap) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # were it ignored, the status would be lost
    lifeline, held_by_parent = os.pipe()
    if child := os.fork():
        _outlive(child, note)
    os.close(held_by_parent)
    last_interrupt = -1.0

    def end_with_parent() -> None:
        os.read(lifeline, 1)
        os._exit(1)

    def interrupt(*_: object) -> None:
        # Ctrl-C arrives twice: from the terminal, and passed on by the parent.
        nonlocal last_interrupt
        if time.monotonic() > last_interrupt + 1:
            last_interrupt = time.monotonic()
            raise KeyboardInterrupt

    threading.Thread(target=end_with_parent, daemon=True).start()
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)


def _outlive(child: int, note: mmap.mmap) -> NoReturn:
    """Pass signals on, and end as the child does, unless it ended before its command did."""
    passed_on = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)

    def pass_on(number: int, _: object) -> None:
        with suppress(ProcessLookupError):
            os.kill(child, number)

    for number in passed_on:
        signal.signal(number, pass_on)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    plugin = note[:].rstrip(b"\0").decode(errors="replace")
    if -status in passed_on:
        signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
    if plugin != _FINISHED or status < 0:
        print(f"error: {plugin.strip() or 'a plugin or library'} {ending(status)}", file=sys.stderr)
        status = 1
    os._exit(status)
