"""Run tasks on an existing Dask cluster."""

from collections.abc import Callable
from typing import Any, TypeVar

from massbench.errors import InputError, MassbenchError, describe
from massbench.running.environment import versions
from massbench.running.failure import Failure
from massbench.running.tasks import Arrivals, Tasks, packed, plugin_conditions, run_here, run_packed

T = TypeVar("T")

CONNECT_TIMEOUT = 10  # seconds


def run_on_cluster(tasks: Tasks[T], address: str) -> Arrivals[T]:
    """Run the tasks on the workers of the scheduler at `address`."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError as error:
        raise InputError('--scheduler needs Dask: pip install "dask[distributed]"') from error
    try:
        client = Client(address, timeout=CONNECT_TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MassbenchError(f"no Dask scheduler at {address}: {describe(error)}") from error

    def submit(payload: bytes) -> Any:
        return client.submit(_run_if_alike, payload, versions(), pure=False)

    unfit: dict[int, Callable[[], T]] = {}
    suspects = []
    with client:
        sent = {submit(payload): number for number, payload in packed(tasks, unfit)}
        for future in as_completed(list(sent), loop=client.loop):
            number = sent.pop(future)
            try:
                yield number, future.result()
            except KilledWorker:
                suspects.append(number)
        # A worker's death is put down to every task that it held. Running each alone finds whose.
        for number, payload in packed({number: tasks[number] for number in suspects}, unfit):
            try:
                yield number, submit(payload).result()
            except KilledWorker:
                yield number, Failure("its worker process died: a crash, or too little memory")
    yield from run_here(unfit)


def _run_if_alike(payload: bytes, required: dict[str, str]) -> Any:
    if differing := ", ".join(name for name, own in versions().items() if required[name] != own):
        return Failure(f"the worker's installation differs from this one in {differing}")
    with plugin_conditions():
        return run_packed(payload)
