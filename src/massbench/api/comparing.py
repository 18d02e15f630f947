"""The steps of `compare`: choose, pose, run and record."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import pandas as pd

from massbench.api.arguments import Plugins, Tables, as_list, registry_with
from massbench.api.fetch import fetch_for_run
from massbench.api.record import run_record
from massbench.data.datasets import DataSpec
from massbench.discovery.choosing import (
    choose_benchmark,
    choose_learner,
    choose_model,
    choose_observable,
    find,
    members_of,
)
from massbench.discovery.registry import BUILT_IN, Registry, discover
from massbench.errors import InputError, UnavailableError, describe, require_within
from massbench.models.interfaces import Learner, Model
from massbench.options import parse_options
from massbench.output.frames import FIELDS, leaderboard_frame
from massbench.physics.observables import Observable
from massbench.progress import log
from massbench.running.schedule import run_jobs
from massbench.scoring.board import Row
from massbench.scoring.columns import STANDARD, observable_metrics, score_metric
from massbench.scoring.comparison import Comparison
from massbench.scoring.groups import GROUPINGS
from massbench.scoring.metrics import Column, Metric
from massbench.scoring.notes import Note, Reason, Status
from massbench.scoring.posing import pose_trials
from massbench.scoring.scores import Scorer
from massbench.scoring.trial import Benchmark, Settings, Trial
from massbench.scoring.workload import ALWAYS_SCORED, Workload

T = TypeVar("T", Model, Learner, Benchmark)

MOST_SEEDS, MOST_JOBS = 1000, 1024
_FAR_BENCHMARK, _DEFAULT_TRUTH = "distance", "frdm12"


@dataclass(frozen=True)
class Choices:
    """The arguments of `compare`."""

    models: Any = None
    learners: Any = None
    benchmarks: Any = None
    split: str | tuple[DataSpec, DataSpec] | None = None
    truth: str | Model | None = None
    tables: Tables = None
    plugins: Plugins = None
    by: str | Sequence[str] | None = None
    observables: Any = None
    metrics: Metric | Sequence[Metric] | None = None
    seeds: int = 5
    common: bool = False
    max_uncertainty: float | None = None
    data: DataSpec | None = None
    folds: int | None = None
    side: str | None = None
    bound: bool = False
    max_distance: int | None = None
    fetch: bool = False
    jobs: int | None = None
    scheduler: str | None = None
    cache: bool = True


@dataclass(frozen=True)
class Compared:
    """The result of `compare`, and what it was made from."""

    frame: pd.DataFrame
    registry: Registry
    pairs: list[tuple[Model, Learner]]
    trials: dict[str, Trial]


def run_comparison(choices: Choices, used_elsewhere: Sequence[str] = ()) -> Compared:
    """Do what `compare` does. No benchmark need read the settings that are `used_elsewhere`."""
    require_within("seeds", choices.seeds, 1, MOST_SEEDS)
    require_within("jobs", 1 if choices.jobs is None else choices.jobs, 1, MOST_JOBS)
    groupings = [find("group", name, GROUPINGS) for name in as_list(choices.by)]
    split, wanted = choices.split, as_list(choices.benchmarks)
    if isinstance(split, str) and split.lower() == "cv":
        split, wanted = None, ["cv", *(spec for spec in wanted if spec != "rms")]
    if choices.fetch:
        _fetch(choices, wanted)

    registry, own = registry_with(choices.tables, choices.plugins)
    named = [choose_model(registry, spec) for spec in as_list(choices.models)]
    models = _chosen(registry.models, [*named, *own] if named else [])
    learners = [choose_learner(registry, spec) for spec in as_list(choices.learners)]
    pairs = [(m, learner) for m in models for learner in _chosen(registry.learners, learners)]
    benchmarks = _chosen(registry.benchmarks, [choose_benchmark(registry, b) for b in wanted])
    observables = [choose_observable(registry, spec) for spec in as_list(choices.observables)]
    truth = None if choices.truth is None else choose_model(registry, choices.truth)
    far = (truth, choices.side, choices.bound or None, choices.max_distance)
    settings = Settings(registry.models, split, choices.data, choices.folds, *far)
    trials, unposed = pose_trials(benchmarks, settings, choices.max_uncertainty, used_elsewhere)

    problems = [f"benchmark {name}: {describe(error)}" for name, error in unposed.items()]
    metrics = [*registry.metrics.values(), *as_list(choices.metrics)]
    scorers = {
        name: Scorer(
            trial,
            Workload.of(trial, observables),
            board_columns(trial, observables, metrics, problems),
            groupings,
        )
        for name, trial in trials.items()
    }
    run = partial(
        run_jobs, use_cache=choices.cache, workers=choices.jobs, scheduler=choices.scheduler
    )
    members = [members_of(registry, *pair) for pair in pairs]
    boards = Comparison(pairs, members, choices.seeds, choices.common, run, choices.cache).on(
        scorers
    )

    problems += _problems([row for rows, _ in boards.values() for row in rows], named)
    problems = list(dict.fromkeys(problems))
    for problem in problems:
        log.error("%s", problem)
    options = {key: getattr(choices, key) for key in ("seeds", "common", "max_uncertainty")}
    record = run_record(registry, pairs, scorers, boards, options) | {
        "named": [
            m.name for m in models if named or registry.providers["model", m.name] != BUILT_IN
        ],
        "problems": [f"plugin {name}: {cause}" for name, cause in registry.problems] + problems,
    }
    rows = {
        name: boards[name][0] if name in boards else _unposed_rows(unposed[name], pairs)
        for name in (benchmark.name for benchmark in benchmarks)
    }
    return Compared(leaderboard_frame(rows, record), registry, pairs, trials)


def _fetch(choices: Choices, benchmarks: Sequence[str | Benchmark]) -> None:
    """Download the tables and editions that are named, as options or as parameters."""
    components = [*as_list(choices.models), *as_list(choices.learners), choices.truth]
    data = [*as_list(choices.split), choices.data]
    for spec in benchmarks or [_FAR_BENCHMARK]:
        name, _, text = spec.partition(":") if isinstance(spec, str) else ("", "", "")
        parameters = parse_options(text)
        data += [parameters.get("split"), parameters.get("data")]
        wants_default = name.lower() == _FAR_BENCHMARK and choices.truth is None
        components.append(parameters.get("truth", _DEFAULT_TRUTH if wants_default else None))
    # What a model combines by default may depend on which tables are at hand.
    combining = {name for name, model in discover([]).models.items() if model.combines}
    named = [spec.lower() if isinstance(spec, str) else "" for spec in as_list(choices.models)]
    fetch_for_run(components, data, every_table=not named or not combining.isdisjoint(named))


def _chosen(registered: Mapping[str, T], named: Sequence[T]) -> list[T]:
    """Those named, each once; or else all that run by default."""
    unique: dict[str, T] = {}
    for item in named:
        first, mark = unique.setdefault(item.name, item), getattr(item, "fingerprint", None)
        if first is not item and not (mark and mark == getattr(first, "fingerprint", None)):
            raise InputError(f"the name {item.name!r} is given twice: give each its own")
    return list(unique.values()) or [item for item in registered.values() if item.default]


def board_columns(
    trial: Trial, observables: Sequence[Observable], metrics: Sequence[Metric], problems: list[str]
) -> dict[str, Column]:
    """A board's figures. A score that would take another's name is left out, as a problem."""
    columns = dict(STANDARD)
    for observable in observables:
        if observable in ALWAYS_SCORED:
            columns |= {metric.name: metric for metric in observable_metrics(observable)}
    added = [
        m
        for o in dict.fromkeys(observables)
        if o not in ALWAYS_SCORED
        for m in observable_metrics(o)
    ]
    added += [*metrics, *trial.metrics, *(score_metric(*score) for score in trial.scores.items())]
    for metric in added:
        if not isinstance(metric, Metric):
            raise InputError(f"a metric is a massbench.Metric(name, function), not {metric!r}")
        if metric.name in columns or metric.name in FIELDS:
            problems.append(f"score {metric.name}: that is the name of another column; rename it")
        else:
            columns[metric.name] = metric
    return columns


def _unposed_rows(error: BaseException, pairs: Sequence[tuple[Model, Learner]]) -> list[Row]:
    status = Status.UNAVAILABLE if isinstance(error, UnavailableError) else Status.FAILED
    notes = (Note(Reason.OTHER, describe(error)),)
    return [Row(model.name, learner.name, status, notes) for model, learner in pairs]


def _problems(rows: Sequence[Row], named: Sequence[Model]) -> Iterator[str]:
    """A line for each cause: a failed row or score, or a missing model that was named."""
    asked = {model.name for model in named}
    causes: dict[str, list[Row]] = {}
    for row in rows:
        missed = row.status is Status.UNAVAILABLE and row.model in asked
        for note in row.notes:
            if missed or row.status is Status.FAILED or note.reason is Reason.SCORE_FAILED:
                causes.setdefault(str(note), []).append(row)
    for cause, hit in causes.items():
        models = list(dict.fromkeys(row.model for row in hit))
        learners = list(dict.fromkeys(row.learner for row in hit))
        who = f"{len(models)} models" if len(models) > 3 else ", ".join(models)
        if len(learners) == 1:
            yield f"{who} with {learners[0]}: {cause.removeprefix(f'{learners[0]}: ')}"
        elif any(row.model in models and row.learner not in learners for row in rows):
            yield f"{who} with {', '.join(learners)}: {cause}"
        else:
            yield f"{who}: {cause}"
