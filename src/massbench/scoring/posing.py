"""Ask each benchmark for its trial."""

from dataclasses import replace

from massbench.errors import InputError, PluginError
from massbench.progress import log, plugin_output
from massbench.scoring.trial import Benchmark, Settings, Split, Trial


def pose_trials(
    benchmarks: list[Benchmark], settings: Settings, max_uncertainty: float | None
) -> tuple[dict[str, Trial], dict[str, BaseException]]:
    """The trials by name, and the error of each benchmark that failed. Bad input stops them all."""
    _warn_of_idle_settings(settings, benchmarks)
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


def _warn_of_idle_settings(settings: Settings, benchmarks: list[Benchmark]) -> None:
    heeded = {"models", *(name for benchmark in benchmarks for name in benchmark.reads)}
    for name, value in vars(settings).items():
        if value is not None and name not in heeded:
            running = ", ".join(benchmark.name for benchmark in benchmarks)
            log.warning("--%s has no effect on %s", name.replace("_", "-"), running)


def _pose(benchmark: Benchmark, settings: Settings, max_uncertainty: float | None) -> Trial:
    with plugin_output():
        trial = benchmark.pose(replace(settings, models=dict(settings.models)))
    if not (isinstance(trial, Trial) and trial.folds and len(trial.test)):
        raise PluginError("pose must return a massbench.Trial that has test nuclei")
    if max_uncertainty is None or trial.truth:  # pseudo-data have no experimental error
        return trial
    # A mass with no stated uncertainty is not known to be a good one.
    stated = trial.test.sigma[trial.test.sigma > 0]
    if not (stated <= max_uncertainty).any():
        advice = f"the nearest valid value is {stated.min():g}" if len(stated) else "none is stated"
        raise InputError(
            f"--max-uncertainty: no test nucleus of {benchmark.name} has an uncertainty of "
            f"{max_uncertainty:g} MeV or less; {advice}"
        )
    folds = [
        Split(
            fold.train,
            fold.test.where(fold.test.sigma_at(fold.test.z, fold.test.n) <= max_uncertainty),
        )
        for fold in trial.folds
    ]
    heading = f"{trial.heading}, if known to {max_uncertainty:g} MeV or better"
    return replace(trial, heading=heading, folds=tuple(folds))
