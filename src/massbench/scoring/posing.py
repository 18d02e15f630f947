"""Ask each benchmark for its trial."""

from collections.abc import Iterable
from dataclasses import replace

from massbench.errors import InputError, PluginError
from massbench.progress import log, plugin_code
from massbench.scoring.cases import Split
from massbench.scoring.trial import Benchmark, Settings, Trial


def pose_trials(
    benchmarks: list[Benchmark],
    settings: Settings,
    max_uncertainty: float | None,
    used_elsewhere: Iterable[str] = (),
) -> tuple[dict[str, Trial], dict[str, BaseException]]:
    """The trials by name, and the error of each benchmark that failed. Bad input stops them all."""
    _warn_of_idle_settings(settings, benchmarks, used_elsewhere)
    trials: dict[str, Trial] = {}
    unposed: dict[str, BaseException] = {}
    for benchmark in benchmarks:
        try:
            trials[benchmark.name] = _pose(benchmark, settings, max_uncertainty)
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            unposed[benchmark.name] = error
    return trials, unposed


def _warn_of_idle_settings(
    settings: Settings, benchmarks: list[Benchmark], used_elsewhere: Iterable[str]
) -> None:
    heeded = {
        "models",
        *used_elsewhere,
        *(name for benchmark in benchmarks for name in benchmark.reads),
    }
    for name, value in vars(settings).items():
        if value is not None and name not in heeded:
            running = ", ".join(benchmark.name for benchmark in benchmarks)
            log.warning("--%s has no effect on %s", name.replace("_", "-"), running)


def _pose(benchmark: Benchmark, settings: Settings, max_uncertainty: float | None) -> Trial:
    with plugin_code(f"benchmark {benchmark.name}"):
        trial = benchmark.pose(replace(settings, models=dict(settings.models)))
    if not (isinstance(trial, Trial) and trial.folds and len(trial.test)):
        raise PluginError("pose must return a massbench.Trial that has test nuclei")
    trial = replace(trial, known_as=trial.known_as or (benchmark.name.partition(":")[0],))
    # Pseudo-data and ideal values have no experimental error.
    if max_uncertainty is not None and trial.has_truth and not trial.truth:
        trial = _well_measured(trial, benchmark.name, max_uncertainty)
    with plugin_code(f"benchmark {benchmark.name}"):
        len(trial.cases)  # a fault in its `distance` is the benchmark's
    return trial


def _well_measured(trial: Trial, name: str, max_uncertainty: float) -> Trial:
    # A mass with no stated uncertainty is not known to be a good one.
    stated = trial.test.sigma[trial.test.sigma > 0]
    if not (stated <= max_uncertainty).any():
        advice = f"the nearest valid value is {stated.min():g}" if len(stated) else "none is stated"
        raise InputError(
            f"--max-uncertainty: no test nucleus of {name} has an uncertainty of "
            f"{max_uncertainty:g} MeV or less; {advice}"
        )

    def narrowed(splits: Iterable[Split]) -> tuple[Split, ...]:
        return tuple(
            replace(s, test=s.test.where(s.test.sigma_at(s.test.z, s.test.n) <= max_uncertainty))
            for s in splits
        )

    return replace(
        trial,
        heading=f"{trial.heading}, if known to {max_uncertainty:g} MeV or better",
        folds=narrowed(trial.folds),
        curve={share: narrowed(splits) for share, splits in trial.curve.items()},
    )
