"""Run tasks in worker processes.

A death breaks a whole pool and does not say whose fault it was. So each worker is a pool of its
own and holds one task at a time: a crash then costs that task, and one new process.
"""

import atexit
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from massbench.running.failure import Failure
from massbench.running.supervision import ending
from massbench.running.tasks import Arrivals, NotUnpacked, Tasks, packed, run_here, run_packed

T = TypeVar("T")

IDLE_SECONDS = 300
_MOST_GROWTH = 10**9  # bytes
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


class _Worker:
    """One process, kept for the next call since it takes a second to start."""

    def __init__(self) -> None:
        from joblib.externals.loky import ProcessPoolExecutor

        self.surroundings = _surroundings()
        self.pool = ProcessPoolExecutor(
            1, timeout=IDLE_SECONDS, initializer=_prepare, initargs=(os.getpid(),), env=_ONE_THREAD
        )

    def stop(self) -> None:
        self.pool.shutdown(kill_workers=True)


_idle: list[_Worker] = []


@atexit.register
def _stop_idle() -> None:
    while _idle:
        _idle.pop().stop()


def run_in_workers(tasks: Tasks[T], count: int | None = None) -> Arrivals[T]:
    """Run the tasks in order in `count` processes, by default one for each core."""
    from joblib import cpu_count

    unfit: dict[int, Callable[[], T]] = {}
    waiting = packed(tasks, unfit)
    busy: dict[Future[Any], tuple[int, _Worker]] = {}

    def start(how_many: int) -> None:
        for number, payload in islice(waiting, how_many):
            future, worker = _submit(payload)
            busy[future] = number, worker

    try:
        start(count or cpu_count())
        while busy:
            future = wait(busy, return_when=FIRST_COMPLETED).done.pop()
            number, worker = busy.pop(future)
            try:
                result = future.result()
                _idle.append(worker)
            except BrokenExecutor as death:
                result = Failure(_cause(death))
                worker.stop()
            start(1)
            if isinstance(result, NotUnpacked):
                unfit[number] = tasks[number]
            else:
                yield number, result
    finally:
        for _, worker in busy.values():
            worker.stop()
    yield from run_here(unfit)


def _submit(payload: bytes) -> tuple[Future[Any], _Worker]:
    while _idle:
        worker = _idle.pop()
        if worker.surroundings == _surroundings():
            with suppress(BrokenExecutor):  # it was killed while idle
                return worker.pool.submit(run_packed, payload), worker
        worker.stop()
    worker = _Worker()
    return worker.pool.submit(run_packed, payload), worker


def _surroundings() -> object:
    """What a worker inherits at its start, and so must not have changed since."""
    ours = {name: value for name, value in os.environ.items() if name.startswith("MASSBENCH")}
    return os.getpid(), Path.cwd(), list(sys.path), ours


def _cause(death: BrokenExecutor) -> str:
    status = re.search(r"\((-?\d+)\)\}", str(death))  # as in {EXIT(0)} or {SIGSEGV(-11)}
    return f"it {ending(int(status[1]))}" if status else "its worker process died"


def _prepare(parent: int) -> None:
    from joblib.externals.loky import process_executor

    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    # loky replaces a worker that grows by 300 MB, with a warning. Imports and one fit can do that.
    process_executor._MAX_MEMORY_LEAK_SIZE = _MOST_GROWTH
    os.dup2(2, 1)  # nothing that a worker prints is a result
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, lambda *_: None)  # on Ctrl-C the parent stops it
    if os.name == "posix":  # on Windows a launcher may stand between the two
        threading.Thread(target=end_with_parent, daemon=True).start()
