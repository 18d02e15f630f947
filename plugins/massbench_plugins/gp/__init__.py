"""`gp`: a Gaussian process on the nuclear chart. docs/predictor.md has its equations."""

from __future__ import annotations

from typing import TYPE_CHECKING

import massbench

if TYPE_CHECKING:
    from massbench_plugins.gp.posterior import Posterior


def fit(residuals: massbench.Residuals, context: massbench.Context) -> Posterior:
    """Tune the kernel on the residuals, then condition on them."""
    # Imported here, since listing plugins must not load scipy.
    from massbench_plugins.gp.chart import LAYERS
    from massbench_plugins.gp.posterior import learn

    return learn(LAYERS, residuals)


@massbench.hookimpl
def massbench_learners() -> list[massbench.Learner]:
    reference = "Gaussian process with a kernel built for the nuclear chart (massbench)"
    return [massbench.Learner("gp", fit, reference=reference)]
