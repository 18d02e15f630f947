"""The leaderboards and each row's masses, as one web page."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from massbench.api.arguments import as_list, registry_with
from massbench.api.compare import compare
from massbench.api.predict import Models
from massbench.api.sources import source_record
from massbench.data.datasets import Dataset, load_dataset
from massbench.discovery.choosing import choose_learner, choose_model, members_of
from massbench.files import one_run, reserve
from massbench.models.interfaces import Learner
from massbench.output.report.page import render_report
from massbench.predictions.source import MassSource
from massbench.progress import log
from massbench.running.cache import key_for
from massbench.running.failure import Failure
from massbench.running.schedule import Job, run_jobs


@one_run()
def report(
    out: str | Path,
    models: Models = None,
    learners: str | Learner | Sequence[str | Learner] | None = None,
    benchmarks: str | Sequence[str] | None = None,
    *,
    force: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """Write one HTML file that needs no network, and return its leaderboards.

    The other arguments are those of `compare`. For the chart, each row is fitted again, to all of
    `data`. Whatever failed is in `attrs["run"]["problems"]`, and costs only its own rows.
    """
    target = reserve(out, force, (".html", ".htm"))
    board = compare(models, learners, benchmarks, **options)
    data = load_dataset(options.get("data"))
    sources = _sources(board, as_list(models), as_list(learners), data, options)
    jobs = list(map(_job, sources))
    use_cache, workers = options.get("cache", True), options.get("jobs")
    results = run_jobs(jobs, use_cache, workers, options.get("scheduler"))

    run, charts = board.attrs["run"], []
    for source, result in zip(sources, results, strict=True):
        if isinstance(result, Failure):
            cause = result.cause.removeprefix(f"{source.name}: ")
            run["problems"].append(f"chart of {source.name}: {cause}")
            log.error("%s", run["problems"][-1])
        else:
            charts.append((source, result))
    if charts:
        more = source_record([source for source, _ in charts])
        run |= {key: run[key] | more[key] for key in ("checksums", "references")}
        run["bibtex"] = list(dict.fromkeys([*run["bibtex"], *more["bibtex"]]))
    page = render_report(board, charts, data).encode()
    target.write(page)
    log.info("wrote %s (%.1f MB)", target.path, len(page) / 1e6)
    return board


def _job(source: MassSource) -> Job:
    components = (source.model, source.learner, *source.members)
    key = key_for(components, "report", source.train.checksum)
    return Job(source.masses_alone, key, source.learner.corrects + len(source.members))


def _sources(
    board: pd.DataFrame,
    models: list[Any],
    learners: list[Any],
    data: Dataset,
    options: dict[str, Any],
) -> list[MassSource]:
    """One for each model × learner that has a score, in the order of the leaderboard."""
    registry, _ = registry_with(options.get("tables"), options.get("plugins"))
    named = registry.models | {m.name: m for m in map(partial(choose_model, registry), models)}
    correctors = registry.learners | {
        learner.name: learner for learner in map(partial(choose_learner, registry), learners)
    }
    scored = board[board["status"] == "ok"]
    sources = []
    for model, learner in dict.fromkeys(zip(scored["model"], scored["learner"], strict=True)):
        pair = named[model], correctors[learner]
        sources.append(MassSource(*pair, members_of(registry, *pair), data, use_cache=False))
    return sources
