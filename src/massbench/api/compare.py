"""The leaderboards."""

from collections.abc import Sequence

import pandas as pd

from massbench.api.arguments import Plugins, Tables
from massbench.api.comparing import Choices, run_comparison
from massbench.data.datasets import DataSpec
from massbench.models.interfaces import Learner, Model
from massbench.physics.observables import Observable
from massbench.scoring.metrics import Metric
from massbench.scoring.trial import Benchmark


def compare(
    models: str | Model | Sequence[str | Model] | None = None,
    learners: str | Learner | Sequence[str | Learner] | None = None,
    benchmarks: str | Benchmark | Sequence[str | Benchmark] | None = None,
    *,
    split: str | tuple[DataSpec, DataSpec] | None = None,
    truth: str | Model | None = None,
    tables: Tables = None,
    plugins: Plugins = None,
    by: str | Sequence[str] | None = None,
    observables: str | Observable | Sequence[str | Observable] | None = None,
    metrics: Metric | Sequence[Metric] | None = None,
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
    """Score and rank every chosen model × learner on every chosen benchmark.

    Parameters
    ----------
    models, learners, benchmarks : str, object or list of them, optional
        Names, with any parameters as in ``"xgboost:max_depth=3"``, or your own `Model`, `Learner`
        and `Benchmark` objects. By default, all that are not slow.
    split : str or pair, optional
        For ``rms``: ``"paper"`` (the default), or ``"A:B"`` to train on A and test on what is new
        in B. Each is an AME year or a file; in a pair it may be a DataFrame too.
    truth : str or Model, optional
        For ``distance``: the model that stands in for experiment.
    tables : path, DataFrame, or list or mapping of them, optional
        Mass tables of your own, as further models.
    plugins : path or list of paths, optional
        Single-file plugins to load.
    by : {"mass", "side", "parity", "shell", "distance"} or list of them, optional
        Break each row's rms down into these groups, in the column ``by``.
    observables : str, Observable or list of them, optional
        Score these too, and their error bars, in columns such as ``rms_d2n``.
    metrics : Metric or list of them, optional
        Scores of your own, as further columns.
    seeds : int
        Whatever has random parts is scored with seeds 0 to ``seeds - 1``, and averaged.
    common : bool
        Rank all rows on the nuclei that they share, however few.
    max_uncertainty : float, optional
        Test only on nuclei that are known at least this well, in MeV.
    data : int, str, path or DataFrame, optional
        For benchmarks on one edition: the measurements. The default is AME2020.
    folds : int, optional
        For ``cv``: how many. The default is 5.
    side : {"both", "neutron", "proton"}, optional
        For ``distance``: the side of the chart to test on.
    bound : bool
        For ``distance``: test only on nuclei that the truth binds.
    max_distance : int, optional
        For ``distance``: the most neutrons from a measured isotope. The default is 30.
    fetch : bool
        First download the tables that the run needs.
    jobs : int, optional
        The number of worker processes. By default, all cores if that pays.
    scheduler : str, optional
        The address of a Dask cluster to run on.
    cache : bool
        False to neither read nor store results.

    Returns
    -------
    DataFrame
        A row for each model, learner and benchmark, best first within each benchmark.
        ``attrs["run"]`` holds what is needed to repeat the run, and under ``"problems"`` a line
        for whatever failed. `nucleus_errors` and `paired_test` look further into it.

    Examples
    --------
    >>> import massbench
    >>> board = massbench.compare(["bw2", "dz28"], "none", "rms")
    >>> board[["model", "rank", "rms_scored"]].round(3)
      model  rank  rms_scored
    0  dz28     1       0.633
    1   bw2     2       1.804
    """
    return run_comparison(Choices(**locals())).frame
