"""Run tasks here, in worker processes or on a Dask cluster. A task that fails fails alone."""

import os
import pickle
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeAlias

from massbench.errors import InputError, blame
from massbench.progress import plugin_output
from massbench.running.cache import Arrays
from massbench.running.environment import versions
from massbench.running.failure import Failure

Task: TypeAlias = Callable[[], Arrays]
Result: TypeAlias = Arrays | Failure


@contextmanager
def plugin_conditions() -> Iterator[None]:
    """One BLAS thread, since sums depend on the thread count, and no prints among the results."""
    import scipy.linalg  # noqa: F401 - its BLAS must be loaded to be limited
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1), plugin_output():
        yield


def run_here(tasks: Mapping[int, Task]) -> Iterator[tuple[int, Result]]:
    """Run the tasks in this process."""
    if tasks:
        with plugin_conditions():
            for number, task in tasks.items():
                yield number, _attempt(task)


def run_in_workers(
    tasks: Mapping[int, Task], jobs: int | None, scheduler: str | None
) -> Iterator[tuple[int, Result]]:
    """Run the tasks elsewhere, and yield results as they come."""
    import cloudpickle
    import joblib

    pending, left_here = dict(tasks), {}
    required = versions() if scheduler else None

    def calls(numbers: list[int]) -> Iterator[Any]:
        for number in numbers:
            try:
                payload = cloudpickle.dumps(tasks[number])
            except Exception:  # it holds an open file, say, or a table that cannot be read
                left_here[number] = pending.pop(number)
            else:
                yield joblib.delayed(_unpack_and_run)(number, payload, required)

    def attempt(numbers: list[int]) -> Iterator[tuple[int, Result]]:
        parallel = joblib.Parallel(return_as="generator_unordered", batch_size=1)
        for number, result in parallel(calls(numbers)):
            del pending[number]
            yield number, result

    with _backend(min(jobs or joblib.cpu_count(), len(tasks)), scheduler) as death:
        while pending:
            try:
                yield from attempt(list(pending))
            except death:
                # A death takes down the whole pool. Running the first few alone finds its cause.
                for suspect in list(pending)[: joblib.effective_n_jobs(None) * 2]:
                    try:
                        yield from attempt([suspect])
                    except death:
                        del pending[suspect]
                        yield (
                            suspect,
                            Failure("its worker process died: a crash, or too little memory"),
                        )
    yield from run_here(left_here)


@contextmanager
def _backend(jobs: int, scheduler: str | None) -> Iterator[type[Exception]]:
    """Set joblib's backend, and yield the error by which it reports a dead worker."""
    import joblib
    from joblib.externals.loky import BrokenProcessPool

    if scheduler is None:
        # With one job joblib would stay in this process, which a crash would take down.
        watch = {"initializer": _watch_parent, "initargs": (os.getpid(),)}
        with joblib.parallel_config("loky", n_jobs=max(jobs, 2), inner_max_num_threads=1, **watch):
            yield BrokenProcessPool
        return
    try:
        from massbench.running.cluster import ClusterBackend
    except ImportError as error:
        raise InputError('--scheduler needs Dask: pip install "dask[distributed]"') from error
    cluster = ClusterBackend(scheduler)
    with cluster.client, joblib.parallel_config(cluster, n_jobs=-1):
        yield cluster.death


def _watch_parent(parent: int) -> None:
    """End this worker if the run is killed, where it would otherwise idle on for minutes."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":  # on Windows a launcher may stand between the two
        threading.Thread(target=watch, daemon=True).start()


def _unpack_and_run(
    number: int, payload: bytes, required: dict[str, str] | None
) -> tuple[int, Result]:
    if required and (differing := [k for k, v in versions().items() if required[k] != v]):
        parts = ", ".join(differing)
        return number, Failure(f"the worker's installation differs from this one in {parts}")
    with plugin_conditions():
        return number, _attempt(lambda: pickle.loads(payload)())


def _attempt(task: Task) -> Result:
    try:
        return task()
    except (Exception, SystemExit) as error:
        return Failure(blame(error))
