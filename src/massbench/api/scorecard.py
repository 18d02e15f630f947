"""`scorecard`: every test that is fair for one model, beside the best that has been published."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from massbench.analysis.scorecard.card import (
    CardTest,
    Omission,
    Outcome,
    Scorecard,
    comparison_frame,
)
from massbench.analysis.scorecard.fitting import Fitter, fit_all
from massbench.analysis.scorecard.matches import result_of
from massbench.api.arguments import Plugins, Tables, as_list
from massbench.api.comparing import MOST_JOBS, MOST_SEEDS, board_columns
from massbench.api.fetch import fetch_for_run
from massbench.api.record import run_record
from massbench.api.scorecard_choices import (
    TESTS,
    ModelOrFile,
    choose_model_and_learner,
    choose_tests,
    plugin_file,
    published_rivals,
)
from massbench.api.scorecard_files import reserve_files
from massbench.discovery.registry import Registry
from massbench.errors import UnavailableError, describe, require_within
from massbench.files import one_run
from massbench.models.interfaces import Learner, Model, pair_title
from massbench.output.frames import boards_of, leaderboard_frame
from massbench.output.record import with_run
from massbench.progress import log
from massbench.running.schedule import run_jobs
from massbench.scoring.notes import Reason
from massbench.scoring.posing import pose_trials
from massbench.scoring.ranking import rank
from massbench.scoring.scores import Scorer
from massbench.scoring.trial import Benchmark, Settings, Trial
from massbench.scoring.workload import Workload


@one_run()
def scorecard(
    model: ModelOrFile,
    learner: str | Learner = "none",
    *,
    benchmarks: str | Benchmark | Sequence[str | Benchmark] | None = None,
    tables: Tables = None,
    plugins: Plugins = None,
    title: str = "",
    out: str | Path | None = None,
    figure_format: str = "pdf",
    force: bool = False,
    seeds: int = 3,
    fetch: bool = False,
    jobs: int | None = None,
    cache: bool = True,
) -> Scorecard:
    """Run every test that is fair for a model, beside the best published table and method.

    Parameters
    ----------
    model : str, Path, DataFrame or Model
        A model or its name; a table, as ``FILE[:key=value,...]`` or a DataFrame; or a single-file
        plugin that provides one model.
    learner : str or Learner
        A learner to correct it with.
    benchmarks : str, Benchmark or a list of those, optional
        The tests, in place of the standard ones and those of plugins.
    tables, plugins : optional
        Your own, as for `compare`.
    title : str, optional
        The model's name in the LaTeX and the figures.
    out : str or Path, optional
        A folder for the LaTeX tables, figures, BibTeX, methods paragraph and JSON.
    figure_format : {"pdf", "png", "svg"}
        Of those figures.
    force : bool
        Whether to overwrite files in `out`.
    seeds : int
        Whatever has random parts is scored with seeds 0 to ``seeds - 1``, and averaged.
    fetch : bool
        First download every published table, and AME2026.
    jobs, cache
        As for `compare`.

    Returns
    -------
    Scorecard
        With the DataFrames ``comparisons`` and ``board``. `format_scorecard` puts it into words.

    Examples
    --------
    >>> import massbench
    >>> card = massbench.scorecard("bw2", benchmarks="rms:split=1995:2020")
    >>> card.comparisons[["role", "rival", "outcome", "n", "rival_rms"]].head(1).round(3)
        role rival outcome    n  rival_rms
    0  table  dz28   loses  695      0.578
    """
    require_within("seeds", seeds, 1, MOST_SEEDS)
    require_within("jobs", 1 if jobs is None else jobs, 1, MOST_JOBS)
    write = None if out is None else reserve_files(out, figure_format, force)
    named = as_list(benchmarks)
    if fetch:
        specs = [spec.partition("=")[2] for spec in named or TESTS if isinstance(spec, str)]
        fetch_for_run([], specs, every_table=True)

    registry, scored, corrector = choose_model_and_learner(model, learner, tables, plugins)
    tests = choose_tests(registry, named, [*as_list(plugins), *plugin_file(model)])
    run = partial(run_jobs, use_cache=cache, workers=jobs, scheduler=None)
    scorers, omissions, problems = _pose(registry, tests, must_run=bool(named))
    fitter = Fitter(registry, scorers, seeds, run)
    card = _card(scored, corrector, tests, fitter, omissions, problems)
    card = replace(card, title=title or card.title)
    if write:
        write(card, registry)
    return card


def _pose(
    registry: Registry, tests: Sequence[CardTest], must_run: bool
) -> tuple[dict[str, Scorer], dict[str, tuple[Outcome, str]], list[str]]:
    """A scorer for each test that can be posed, why the others cannot, and what failed."""
    trials, unposed = pose_trials([t.benchmark for t in tests], Settings(registry.models), None)
    omitted, problems = {}, []
    for name, error in unposed.items():
        missing = isinstance(error, UnavailableError)
        omitted[name] = Outcome.UNAVAILABLE if missing else Outcome.FAILED, describe(error)
        if must_run or not missing:
            problems.append(f"benchmark {name}: {describe(error)}")
    scorers = {}
    for test in (test for test in tests if test.name in trials):
        trial = _economical(trials[test.name])
        columns = board_columns(trial, [], list(registry.metrics.values()), problems)
        # A worker takes `in_sample` as the call for a further fit, for the leave-one-out score.
        scorers[test.name] = Scorer(trial, replace(Workload.of(trial), in_sample=False), columns)
    return scorers, omitted, problems


def _economical(trial: Trial) -> Trial:
    """The trial with one split for each point of its learning curve."""
    curve = {share: splits[:1] for share, splits in trial.curve.items()}
    return replace(trial, curve=curve)


def _card(
    model: Model,
    learner: Learner,
    tests: Sequence[CardTest],
    fitter: Fitter,
    unposed: Mapping[str, tuple[Outcome, str]],
    problems: Sequence[str],
) -> Scorecard:
    registry, rivals = fitter.registry, published_rivals(fitter.registry)
    fits = fit_all(model, learner, rivals, fitter)
    scorers = {name: fitter.scorers[name] for name in fits.entries}
    ranked = {
        name: rank(scorers[name], [e.candidate for e in own], [e.result for e in own], common=True)
        for name, own in fits.entries.items()
    }
    notes = (note for rows, _ in ranked.values() for row in rows for note in row.notes)
    failed = [str(note) for note in notes if note.reason is Reason.SCORE_FAILED]
    problems = list(dict.fromkeys([*problems, *fits.problems, *failed]))
    for problem in problems:
        log.error("%s", problem)

    pairs = [(m, rivals.no_learner) for m in (*rivals.models, rivals.blend)]
    pairs += [(model, corrector) for corrector in (*rivals.learners, learner)]
    record = run_record(registry, pairs, scorers, ranked, {"seeds": fitter.seeds, "common": True})
    record["named"] = [model.name]
    record["problems"] = [f"plugin {name}: {why}" for name, why in registry.problems] + problems
    frame = leaderboard_frame({name: rows for name, (rows, _) in ranked.items()}, record)

    boards = {board.benchmark: board for board in boards_of(frame)}
    results = [
        result_of(model, learner, rivals, test, scorers[test.name], boards[test.name])
        for test in tests
        if test.name in boards
    ]
    omitted = {**unposed, **fits.omitted}
    omissions = [Omission(test, *omitted[test.name]) for test in tests if test.name in omitted]
    comparisons = with_run(comparison_frame(model, learner, results, omissions), record)
    title = pair_title(model, learner)
    return Scorecard(comparisons, frame, model, learner, title, results, omissions, rivals)
