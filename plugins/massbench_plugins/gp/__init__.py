"""`gp`: a Gaussian process on the nuclear chart. docs/predictor.md has its equations."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

import massbench
from massbench import Context, Floats, Ints, Masses, Model, Residuals

if TYPE_CHECKING:
    from massbench_plugins.gp.posterior import Posterior

BLOCK = 130
"""Nuclei in a block of the tuning. Larger ones are slower, and a leaderboard has many models."""

LEAST_RESIDUAL = 0.15
"""In MeV. The median residual is 0.19 for WS4, the closest global model, and 0.11 for WS4-RBF."""

_EDITIONS = (1983, 1993, 1995, 2003, 2012, 2016, 2020)
_TRUTHS = "bskg1 bskg3 d1m dd-pc1 dz28 frdm12 hfb27 hfb31 ktuy rmf unedf1 ws3-rbf ws4"
GUIDED_BY = (
    *("paper", "cv", "random", "rim", "regularity"),
    *(f"{earlier}:{later}" for earlier, later in combinations(_EDITIONS, 2)),
    *(f"truth {name}" for name in _TRUTHS.split()),
)
"""The tests that shaped the design of `gp` and `blend`, and those on much the same nuclei."""


@dataclass(frozen=True)
class MeanOnly:
    """A process without its error bars."""

    process: Posterior

    def predict(self, z: Ints, n: Ints) -> Floats:
        return self.process.predict(z, n)

    def leave_one_out(self) -> Floats:
        return self.process.leave_one_out()


def fit(residuals: Residuals, context: Context) -> Posterior | MeanOnly:
    """Tune the kernel on the residuals, then condition on them."""
    # Imported here, since listing plugins must not load scipy.
    from massbench_plugins.gp.learning import learn

    process = learn(residuals, _tabulate(residuals, context), context.auxiliary, BLOCK)
    return MeanOnly(process) if _memorised(residuals, context.base) else process


def _memorised(residuals: Residuals, model: Model | None) -> bool:
    """Whether the model has learned these masses, which then hide its errors elsewhere."""
    if model is None or not residuals.sigma.any():  # Exact values are a table's, not experiment's.
        return False
    return model.local_correction or bool(np.median(abs(residuals.residual)) < LEAST_RESIDUAL)


def _tabulate(residuals: Residuals, context: Context) -> Masses:
    """The masses of the model that is being corrected, where the context has them."""
    if context.modelled is None:
        return Masses([], [], [])
    chart = Masses(*massbench.formula_chart(), 0.0).updated(Masses(residuals.z, residuals.n, 0.0))
    return Masses(chart.z, chart.n, np.asarray(context.modelled(chart.z, chart.n)))


@massbench.hookimpl
def massbench_learners() -> list[massbench.Learner]:
    reference = "Gaussian process with a kernel built for the nuclear chart (massbench)"
    return [massbench.Learner("gp", fit, reference=reference, guided_by=GUIDED_BY)]
