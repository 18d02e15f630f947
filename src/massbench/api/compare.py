"""The leaderboards."""

from collections.abc import Sequence
from functools import partial
from typing import Any, TypeVar

import pandas as pd

from massbench.api.arguments import Plugins, Tables, as_list, registry_with
from massbench.api.columns import leaderboard_frame
from massbench.api.fetch import fetch_for_run
from massbench.api.record import run_record
from massbench.data.datasets import DataSpec
from massbench.discovery.choosing import choose_learner, choose_model, find, members_of
from massbench.errors import InputError, UnavailableError, describe, require_within
from massbench.models.interfaces import Learner, Model
from massbench.progress import log
from massbench.running.schedule import run_jobs
from massbench.scoring.contest import hold_contest
from massbench.scoring.posing import pose_trials
from massbench.scoring.trial import Benchmark, Settings

T = TypeVar("T", Model, Learner, Benchmark)

MOST_SEEDS, MOST_JOBS = 1000, 1024


def compare(
    models: str | Model | Sequence[str | Model] | None = None,
    learners: str | Learner | Sequence[str | Learner] | None = None,
    benchmarks: str | Sequence[str] | None = None,
    *,
    split: str | tuple[DataSpec, DataSpec] | None = None,
    truth: str | Model | None = None,
    tables: Tables = None,
    plugins: Plugins = None,
    seeds: int = 5,
    common: bool = False,
    max_uncertainty: float | None = None,
    data: DataSpec | None = None,
    folds: int | None = None,
    side: str | None = None,
    bound: bool = False,
    max_distance: int | None = None,
    fetch: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: bool = True,
) -> pd.DataFrame:
    """Score every chosen model × learner on every chosen benchmark.

    The arguments are the options of `massbench compare`. Returns one row for each combination,
    best first within each benchmark. `attrs["run"]` holds what is needed to repeat the run, each
    benchmark's heading and reference row, and under "problems" whatever failed.
    """
    require_within("seeds", seeds, 1, MOST_SEEDS)
    require_within("jobs", 1 if jobs is None else jobs, 1, MOST_JOBS)
    names = as_list(benchmarks)
    if isinstance(split, str) and split.lower() == "cv":
        split, names = None, ["cv", *(name for name in names if name != "rms")]
    if fetch:
        wants_truth = truth is None and (not names or "distance" in map(str.lower, names))
        typed = [*as_list(models), *as_list(learners), *as_list(split), truth, data]
        fetch_for_run([*typed, "frdm12" * wants_truth], every_table=not as_list(models))

    registry, own = registry_with(tables, plugins)
    asked = [choose_model(registry, spec) for spec in as_list(models)]
    chosen_models = _chosen(registry.models, asked and [*asked, *own])
    chosen_learners = _chosen(
        registry.learners, [choose_learner(registry, spec) for spec in as_list(learners)]
    )
    chosen_benchmarks = _chosen(
        registry.benchmarks, [find("benchmark", name, registry.benchmarks) for name in names]
    )
    stand_in = None if truth is None else choose_model(registry, truth)
    settings = Settings(
        registry.models, split, data, folds, stand_in, side, bound or None, max_distance
    )
    trials, unposed = pose_trials(chosen_benchmarks, settings, max_uncertainty)

    pairs = [(model, learner) for model in chosen_models for learner in chosen_learners]
    run = partial(run_jobs, use_cache=cache, workers=jobs, scheduler=scheduler)
    boards = hold_contest(trials, pairs, partial(members_of, registry), seeds, common, run)

    rows: list[dict[str, Any]] = []
    for name in (benchmark.name for benchmark in chosen_benchmarks):
        found = boards[name].rows if name in boards else _unposed_rows(unposed[name], pairs)
        rows += [{"benchmark": name} | row for row in found]
    problems = [f"benchmark {name}: {describe(error)}" for name, error in unposed.items()]
    problems += _problems([row for row in rows if row["benchmark"] in boards], asked)
    for problem in problems:
        log.error("%s", problem)

    frame = leaderboard_frame(rows)
    options = {"seeds": seeds, "common": common, "max_uncertainty": max_uncertainty}
    frame.attrs["run"] = run_record(registry, pairs, trials, boards, options) | {
        "problems": [f"plugin {name}: {cause}" for name, cause in registry.problems] + problems
    }
    return frame


def _chosen(registered: dict[str, T], named: list[T]) -> list[T]:
    """Those named, each once; or else all that run by default."""
    unique: dict[str, T] = {}
    for item in named:
        first, mark = unique.setdefault(item.name, item), getattr(item, "fingerprint", None)
        if first is not item and not (mark and mark == getattr(first, "fingerprint", None)):
            raise InputError(f"the name {item.name!r} is given twice: give each its own")
    return list(unique.values()) or [item for item in registered.values() if item.default]


def _unposed_rows(error: BaseException, pairs: list[tuple[Model, Learner]]) -> list[dict[str, Any]]:
    status = "unavailable" if isinstance(error, UnavailableError) else "failed"
    verdict = {"status": status, "note": describe(error)}
    return [{"model": model.name, "learner": learner.name} | verdict for model, learner in pairs]


def _problems(rows: list[dict[str, Any]], asked: list[Model]) -> list[str]:
    """A line for each cause: a failed row, or an unavailable model that was asked for by name."""
    named = {model.name for model in asked}
    causes: dict[str, list[dict[str, Any]]] = {}
    for row in rows:
        if row["status"] == "failed" or (row["status"] == "unavailable" and row["model"] in named):
            causes.setdefault(row["note"], []).append(row)
    lines = []
    for cause, hit in causes.items():
        models, learners = (
            list(dict.fromkeys(r[key] for r in hit)) for key in ("model", "learner")
        )
        who = f"{len(models)} models" if len(models) > 3 else ", ".join(models)
        lines.append(f"{who}{f' with {learners[0]}' if len(learners) == 1 else ''}: {cause}")
    return lines
