"""A joblib backend for an existing Dask cluster.

joblib's own never returns if a task kills its worker (seen in joblib 1.6).
"""

from collections.abc import Callable
from typing import Any

from distributed import Client, KilledWorker
from joblib import ParallelBackendBase

from massbench.errors import MassbenchError, describe

CONNECT_TIMEOUT = 10  # seconds


class ClusterBackend(ParallelBackendBase):  # type: ignore[misc]
    """Sends each batch to the cluster as one task."""

    supports_retrieve_callback = True
    death: type[Exception] = KilledWorker

    def __init__(self, address: str) -> None:
        super().__init__(nesting_level=0)
        try:
            self.client = Client(address, timeout=CONNECT_TIMEOUT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise MassbenchError(f"no Dask scheduler at {address}: {describe(error)}") from error
        self._executor = self.client.get_executor(pure=False)

    def effective_n_jobs(self, n_jobs: int) -> int:
        # At 1 joblib would stay in this process; at 0 an adaptive cluster has yet to grow.
        return max(2, int(sum(self.client.nthreads().values())))

    def submit(self, func: Callable[[], Any], callback: Callable[[Any], None]) -> Any:
        future = self._executor.submit(func)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Any) -> Any:
        return future.result()
