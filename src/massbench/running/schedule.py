"""Get each job's result from the cache if it is there, and compute the rest."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from massbench.progress import progress
from massbench.running import cache
from massbench.running.failure import Failure
from massbench.running.workers import Result, Task, run_here, run_in_workers

# Workers take a second or two to start, about the time of this many ordinary fits.
FITS_WORTH_WORKERS = 25


@dataclass(frozen=True)
class Job:
    """A task, its cache key (None for code with no fingerprint), and how many fits it makes."""

    task: Task
    key: str | None
    fits: int


def run_jobs(
    jobs: Sequence[Job], use_cache: bool, workers: int | None, scheduler: str | None
) -> list[Result]:
    """The results, in order. Each is stored as it arrives, so an interrupt loses little."""
    results: dict[int, Result] = {}
    for number, job in enumerate(jobs):
        if use_cache and job.key and (stored := cache.load(job.key)) is not None:
            results[number] = stored
    tasks = {number: job.task for number, job in enumerate(jobs) if number not in results}
    if tasks:
        spread = scheduler or (workers > 1 if workers else _pays([jobs[i] for i in tasks]))
        arrivals = run_in_workers(tasks, workers, scheduler) if spread else run_here(tasks)
        with progress(f"computing {len(tasks)} of {len(jobs)} rows", len(tasks)) as advance:
            for number, result in arrivals:
                results[number] = result
                if use_cache and (key := jobs[number].key) and not isinstance(result, Failure):
                    cache.store(key, result)
                advance(1)
        if use_cache:
            cache.prune()
    return [results[number] for number in range(len(jobs))]


def _pays(jobs: Sequence[Job]) -> bool:
    # Code that we know nothing of may be slow, or may crash its process.
    if any(job.key is None for job in jobs):
        return True
    return (os.cpu_count() or 1) > 1 and sum(job.fits for job in jobs) > FITS_WORTH_WORKERS
