"""The learner that predicts zero, and so leaves each model as it is."""

from collections.abc import Callable

import numpy as np

import massbench
from massbench import Context, Floats, Ints, Learner, Residuals


def fit(data: Residuals, context: Context) -> Callable[[Ints, Ints], Floats]:
    return lambda z, n: np.where(massbench.in_range(z, n), 0.0, np.nan)


@massbench.hookimpl
def massbench_learners() -> list[Learner]:
    return [Learner("none", fit, corrects=False, title="none")]
