"""`gp`: a Gaussian process on the nuclear chart. docs/predictor.md has its equations."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

import massbench
from massbench import Context, Floats, Ints, Masses, Residuals

if TYPE_CHECKING:
    from massbench_plugins.gp.posterior import Posterior

BLOCK = 130
"""Nuclei in a block of the tuning. Larger ones are slower, and a leaderboard has many models."""

GUIDED_BY = ("paper", "2003:2012", "2012:2016", "2016:2020", "cv", "rim")
"""The tests whose scores shaped the design of `gp` and `blend`."""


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
    # The residuals of a table that has memorised them say nothing of its errors on other nuclei.
    return MeanOnly(process) if context.base and context.base.local_correction else process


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
