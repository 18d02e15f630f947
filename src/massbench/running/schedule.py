"""Get each job's result from the cache if it is there, and compute the rest."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from massbench.progress import progress
from massbench.running import cache
from massbench.running.cluster import run_on_cluster
from massbench.running.failure import Failure
from massbench.running.tasks import Arrivals, run_here
from massbench.running.workers import run_in_workers

Result: TypeAlias = cache.Arrays | Failure

# Workers take a second or two to start, about the time of this many ordinary fits.
FITS_WORTH_WORKERS = 25


@dataclass(frozen=True)
class Job:
    """A task, its cache key (None for code with no fingerprint), and how many fits it makes."""

    task: Callable[[], cache.Arrays]
    key: str | None
    fits: int


class Runner(Protocol):
    """`run_jobs`, with the choice of cache and workers made."""

    def __call__(self, jobs: Sequence[Job], *, what: str) -> list[Result]: ...


def run_jobs(
    jobs: Sequence[Job],
    use_cache: bool,
    workers: int | None,
    scheduler: str | None,
    what: str = "rows",
) -> list[Result]:
    """The results, in order. Each is stored as it arrives, so an interrupt loses little.

    `what` is the progress line's word for the jobs.
    """
    results: dict[int, Result] = {}
    for number, job in enumerate(jobs):
        if use_cache and job.key and (stored := cache.load(job.key)) is not None:
            results[number] = stored
    if missing := {number: job for number, job in enumerate(jobs) if number not in results}:
        with progress(f"computing {len(missing)} of {len(jobs)} {what}", len(missing)) as advance:
            for number, result in _compute(missing, workers, scheduler):
                results[number] = result
                if use_cache and (key := jobs[number].key) and not isinstance(result, Failure):
                    cache.store(key, result)
                advance(1)
    return [results[number] for number in range(len(jobs))]


def _compute(
    jobs: Mapping[int, Job], workers: int | None, scheduler: str | None
) -> Arrivals[cache.Arrays]:
    if not (scheduler or (workers > 1 if workers else _workers_pay(list(jobs.values())))):
        return run_here({number: job.task for number, job in jobs.items()})
    # The longest go first, so that no worker is left alone with one at the end.
    tasks = {number: jobs[number].task for number in sorted(jobs, key=lambda i: -jobs[i].fits)}
    return run_on_cluster(tasks, scheduler) if scheduler else run_in_workers(tasks, workers)


def _workers_pay(jobs: Sequence[Job]) -> bool:
    # Code that we know nothing of may be slow, or may crash its process.
    if any(job.key is None for job in jobs):
        return True
    return (os.cpu_count() or 1) > 1 and sum(job.fits for job in jobs) > FITS_WORTH_WORKERS
