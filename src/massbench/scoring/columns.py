"""The figures on every leaderboard, each declared once. All formats derive from these."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

import numpy as np

from massbench.physics.arrays import Floats
from massbench.physics.masses import Masses
from massbench.physics.observables import Observable
from massbench.scoring import statistics as stats
from massbench.scoring.metrics import Column, Errors, Metric, Tally
from massbench.scoring.workload import ALWAYS_SCORED


def _with_sigma(
    score: Callable[[Floats, Floats], float | None],
) -> Callable[[Errors], float | None]:
    return lambda e: None if e.total_sigma is None else score(e.error, e.total_sigma)


def _coverage(width: float) -> Callable[[Errors], float | None]:
    return _with_sigma(lambda errors, sigma: float(stats.inside(errors, sigma, width).mean()))


def _rms_all(e: Errors) -> float | None:
    both = Tally(e.training.size + len(e.error), e.training.squares + float(np.sum(e.error**2)))
    return both.rms if e.folds == 1 and e.tests_masses else None


def observable_metrics(observable: Observable, error_bars: bool = True) -> Iterator[Metric]:
    """An observable's count and rms, and if wanted how well its error bars hold."""
    name, label, symbol = observable.name, observable.label, f"${observable.latex}$"
    metric = partial(Metric, own_nuclei=True, digits=2)

    def sums(e: Errors) -> Tally:
        return e.observables[name]

    def share(e: Errors, total: float) -> float | None:
        return total / sums(e).with_sigma if sums(e).with_sigma else None

    # fmt: off
    yield metric(f"n_{name}", lambda e: sums(e).size, integer=True, priority=0,
                 header=f"n {label}", latex=f"$n$({symbol})", help=f"how many {label} are scored")
    yield metric(f"rms_{name}", lambda e: sums(e).rms, priority=8 if error_bars else 1,
                 header=label, latex=symbol, help="their rms")
    if error_bars:
        yield metric(f"coverage_95_{name}", lambda e: share(e, sums(e).inside_95), priority=7,
                     header=f"{label} in95", latex=rf"{symbol} in 95\%",
                     help="share inside the row's 95% error bars")
        yield metric(f"chi2_{name}", lambda e: share(e, sums(e).chi2), digits=1, priority=3,
                     header=f"{label} chi2", latex=rf"{symbol} $\chi^2$",
                     help="mean squared error in units of the error bars")
    # fmt: on


def score_metric(name: str, score: Callable[[Masses, Floats], float]) -> Metric:
    """The metric for one of `Trial.scores`, which is applied to each repeat by itself."""

    def function(e: Errors) -> float:
        repeats = (e.repeat == repeat for repeat in np.unique(e.repeat))
        tests = ((Masses(e.z[r], e.n[r], e.true[r], e.measured_sigma[r]), r) for r in repeats)
        return float(np.mean([score(test, e.error[r]) for test, r in tests]))

    return Metric(name, function, own_nuclei=True)


_own = partial(Metric, own_nuclei=True)

# In the order of a table's columns. A plain Column depends on all seeds at once, or on other rows.
# fmt: off
_STANDARD = [
    Metric("n_scored", lambda e: len(e.error), integer=True, priority=8,
           header="n", latex="$n$", help="the test nuclei that the rms is of"),
    Metric("rms_scored", lambda e: stats.rms(e.error), priority=9,
           header="rms", latex="rms (MeV)", help="root-mean-square error, which gives the rank"),
    Column("rms_spread", priority=7,
           header="+-", latex=r"$\pm$", help="spread over seeds or repeats"),
    Column("rms_low", digits=2, priority=6,
           header="95% low", help="lower end of the bootstrap interval of the rms"),
    Column("rms_high", digits=2, priority=0, header="95% high", help="its upper end"),
    _own("rms_loo", lambda e: None if e.left_out is None else stats.rms(e.left_out), priority=6,
         header="LOO", help="leave-one-out rms"),
    Metric("mean_error", lambda e: float(e.error.mean()), digits=2,
           header="mean", help="predicted less true value"),
    Metric("chi2", _with_sigma(stats.reduced_chi2), digits=1, priority=3,
           latex=r"$\chi^2$", help="mean squared error in units of the error bars"),
    _own("coverage_68", _coverage(stats.Z_68), digits=2, priority=0,
         header="in68", latex=r"in 68\%", help="share inside the row's 68% error bars"),
    _own("coverage_95", _coverage(stats.Z_95), digits=2, priority=4,
         header="in95", latex=r"in 95\%", help="share inside the row's 95% error bars"),
    Metric("interval_score", _with_sigma(stats.interval_score), digits=2, priority=4,
           header="score", help="interval score, lower is better"),
    *(metric for item in ALWAYS_SCORED for metric in observable_metrics(item, error_bars=False)),
    Metric("model_error", lambda e: stats.model_error(e.error, e.measured_sigma), priority=0,
           header="model error", help="the rms with the experimental error taken out"),
    _own("n_test", lambda e: len(e.error), integer=True, priority=0,
         header="own n", help="all the test nuclei that the row covers"),
    _own("rms_test", lambda e: stats.rms(e.error), priority=0,
         header="own rms", help="rms on all the test nuclei that the row covers"),
    _own("n_train", lambda e: e.training.size, integer=True, priority=0,
         header="train n", help="the training nuclei that the row covers"),
    _own("rms_train", lambda e: e.training.rms, priority=0,
         header="train", help="rms on its training nuclei"),
    _own("rms_all", _rms_all, priority=0,
         header="all", help="rms on training and test nuclei together"),
    Column("n_ranked", integer=True, priority=0, help="the nuclei that it was ranked on"),
    Column("rms_ranked", priority=0, help="the rms that it was ranked by"),
    Column("seeds", integer=True, priority=0, help="how many seeds its scores are averaged over"),
]
# fmt: on

STANDARD: Mapping[str, Column] = {column.name: column for column in _STANDARD}
RANKING = STANDARD["rms_scored"]
COVERAGES = {"coverage_68": 0.6827, "coverage_95": 0.95}
"""The share that honest error bars hold, by column."""
