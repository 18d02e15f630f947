"""The leaderboards and each row's masses, as one web page."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import pandas as pd

from massbench.api.arguments import as_list
from massbench.api.comparing import Choices, Compared, run_comparison
from massbench.api.fetch import fetch_for_run
from massbench.api.fit import fit_record, note_newer_edition
from massbench.api.plot_options import read_new
from massbench.data.datasets import Dataset, DataSpec, load_dataset
from massbench.discovery.choosing import choose_observable, members_of
from massbench.errors import PluginError, unknown
from massbench.files import one_run, reserve
from massbench.models.interfaces import Learner, Model
from massbench.output.frames import boards_of
from massbench.output.plots.board_panels import has_error_bars
from massbench.output.record import run_of, with_run
from massbench.output.report.boards import board_content
from massbench.output.report.charting import ChartedRow, chart_jobs
from massbench.output.report.masses import mass_content
from massbench.output.report.page import render_report
from massbench.physics.chart import formula_chart
from massbench.physics.observables import Observable
from massbench.predictions.predictor import MassPredictor
from massbench.progress import log
from massbench.running.failure import Failure
from massbench.running.schedule import Job, run_jobs
from massbench.scoring.groups import GROUPINGS
from massbench.scoring.trial import Benchmark

FIRST_SHOWN = "s2n"
LEADERS_WITH_ERRORS = 2  # a whole chart's error bars take longer than a row's benchmarks


@one_run()
def report(
    out: str | Path,
    models: str | Model | Sequence[str | Model] | None = None,
    learners: str | Learner | Sequence[str | Learner] | None = None,
    benchmarks: str | Benchmark | Sequence[str | Benchmark] | None = None,
    *,
    new: DataSpec | None = None,
    all_errors: bool = False,
    force: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """Write leaderboards and an interactive chart of nuclides to one HTML file that works offline.

    Parameters
    ----------
    out : str or Path
        The file, which must end in ``.html``.
    models, learners, benchmarks, **options
        As for `compare`, but that by default the boards are broken down `by` every group. For the
        chart, each row is fitted again, to all of `data`.
    new : int, str, Path or DataFrame, optional
        Measurements to show on the chains, which no row is trained on.
    all_errors : bool
        Give every row that has a covariance its error bars on the chart, which takes longer. By
        default they go to the leading rows, to named models and to small tables.
    force : bool
        Whether to overwrite a file that exists.

    Returns
    -------
    pandas.DataFrame
        The leaderboards, as from `compare`. Whatever failed is in ``attrs["run"]["problems"]``,
        and costs only its own rows.
    """
    keywords = [field.name for field in fields(Choices)]
    for key in sorted(options.keys() - keywords):
        raise unknown("keyword", key, [*keywords, "new", "all_errors", "force"])
    target = reserve(out, force, (".html", ".htm"))
    choices = Choices(models, learners, benchmarks, **options)
    if choices.fetch:
        fetch_for_run([], [choices.data, new])
    data = load_dataset(choices.data)
    later = [] if new is None else [read_new(data, new)]
    given = None if choices.data is None else data
    compared = run_comparison(
        replace(choices, data=given, by=choices.by or list(GROUPINGS)), used_elsewhere=["data"]
    )

    problems: list[str] = []
    observables = list(_observables(compared, choices, problems))
    predictors = _predictors(compared, data)
    note_newer_edition(predictors, options)
    favoured = {each.name for each in predictors} if all_errors else _favoured(compared.frame)
    jobs = chart_jobs(predictors, observables, favoured)
    rows = list(_charted(predictors, jobs, choices, problems))
    for problem in problems:
        log.error("%s", problem)
    board = _recorded(compared.frame, rows, problems)
    own = {each.checksum: each for each in (*later, *_tested_files(compared, data))}
    masses = mass_content(rows, observables, data, list(own.values()), FIRST_SHOWN)
    page = render_report(board_content(board) | masses).encode()
    target.write(page)
    log.info("wrote %s (%.1f MB)", target.path, len(page) / 1e6)
    return board


def _observables(compared: Compared, choices: Choices, problems: list[str]) -> Iterator[Observable]:
    """All that have a name, and the user's own, less any whose code fails."""
    own = [choose_observable(compared.registry, spec) for spec in as_list(choices.observables)]
    for observable in dict.fromkeys([*compared.registry.observables.values(), *own]):
        try:
            observable.form(*formula_chart())
        except PluginError as error:
            problems.append(str(error))
        else:
            yield observable


def _predictors(compared: Compared, data: Dataset) -> list[MassPredictor]:
    """One for each model × learner that has a score, in the order of the leaderboards."""
    named = {(model.name, learner.name): (model, learner) for model, learner in compared.pairs}
    boards = boards_of(compared.frame)
    scored = dict.fromkeys((row.model, row.learner) for board in boards for row in board.scored)
    return [
        MassPredictor(*pair, members_of(compared.registry, *pair), data, use_cache=False)
        for pair in map(named.__getitem__, scored)
    ]


def _favoured(board: pd.DataFrame) -> set[str]:
    """The rows of models that the user named or brought, and the best that have error bars."""
    rows = [row for each in boards_of(board) for row in each.scored]
    leaders = list(dict.fromkeys(row.name for row in rows if has_error_bars(row)))
    named = run_of(board)["named"]
    return {*leaders[:LEADERS_WITH_ERRORS], *(row.name for row in rows if row.model in named)}


def _charted(
    predictors: Sequence[MassPredictor],
    jobs: Sequence[Job],
    choices: Choices,
    problems: list[str],
) -> Iterator[ChartedRow]:
    results = run_jobs(jobs, choices.cache, choices.jobs, choices.scheduler, "charts")
    for predictor, result in zip(predictors, results, strict=True):
        if isinstance(result, Failure):
            cause = result.cause.removeprefix(f"{predictor.name}: ")
            problems.append(f"chart of {predictor.name}: {cause}")
        else:
            yield ChartedRow(predictor, result)


def _recorded(board: pd.DataFrame, rows: Sequence[ChartedRow], problems: list[str]) -> pd.DataFrame:
    """The board, with what the chart used and what failed there added to its record."""
    run = run_of(board)
    run = run | {"problems": [*run["problems"], *problems]}
    if rows:
        more = fit_record([row.predictor for row in rows])
        run |= {key: run[key] | more[key] for key in ("checksums", "references")}
        run["bibtex"] = list(dict.fromkeys([*run["bibtex"], *more["bibtex"]]))
    return with_run(board, run)


def _tested_files(compared: Compared, data: Dataset) -> Iterator[Dataset]:
    """The user's own measurements that a benchmark tested on."""
    for trial in compared.trials.values():
        for dataset in trial.datasets:
            is_own = not dataset.year and dataset.checksum != data.checksum
            if is_own and dataset.masses.holds(trial.test.z, trial.test.n).all():
                yield dataset
