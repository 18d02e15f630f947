"""Run a task so that, if it fails, it fails alone."""

import copyreg
import pickle
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any, TypeAlias, TypeVar

from massbench.errors import blame
from massbench.progress import plugin_code
from massbench.running.failure import Failure

T = TypeVar("T")
Tasks: TypeAlias = Mapping[int, Callable[[], T]]
Arrivals: TypeAlias = Iterator[tuple[int, T | Failure]]
"""Each task's number and result, as they come."""


@contextmanager
def plugin_conditions() -> Iterator[None]:
    """One BLAS thread, since sums depend on the thread count, and no prints among the results."""
    import scipy.linalg  # noqa: F401 - its BLAS must be loaded to be limited
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1), plugin_code(""):
        yield


def attempt(task: Callable[[], T]) -> T | Failure:
    """The task's result, or why it has none."""
    try:
        return task()
    except (Exception, SystemExit) as error:
        return Failure(blame(error))


def run_here(tasks: Tasks[T]) -> Arrivals[T]:
    """Run the tasks in this process."""
    if tasks:
        with plugin_conditions():
            for number, task in tasks.items():
                yield number, attempt(task)


def pack(thing: object) -> bytes:
    """An object as bytes for another process, with any code of its own."""
    import cloudpickle

    # cloudpickle knows plain modules only, and the lazy loader makes ours a subclass.
    own = type(sys.modules["massbench"])
    if own is not ModuleType:
        copyreg.pickle(own, lambda module: (import_module, (module.__name__,)))
    return bytes(cloudpickle.dumps(thing))


def packed(tasks: Tasks[T], unfit: dict[int, Callable[[], T]]) -> Iterator[tuple[int, bytes]]:
    """Each task as bytes for another process. Those that cannot be sent are put in `unfit`."""
    for number, task in tasks.items():
        try:
            payload = pack(task)
        except Exception:  # it holds an open file, say, or a table that cannot be read
            unfit[number] = task
        else:
            yield number, payload


class NotUnpacked(Failure):
    """The other process could not rebuild the task, as with a cached function of a plugin file."""


def run_packed(payload: bytes) -> Any:
    """In the other process: the result of such a task, or why it has none."""
    task = attempt(partial(pickle.loads, payload))
    return NotUnpacked(task.cause) if isinstance(task, Failure) else attempt(task)
