"""An observable's measured value: from measured masses, or from a measurement of its own."""

import numpy as np
import pandas as pd

from massbench.data.datasets import Dataset
from massbench.physics.arrays import Floats, Ints
from massbench.physics.auxiliary import MeasuredDifferences
from massbench.physics.observables import Observable


def measured_observable(
    data: Dataset, observable: Observable, z: Ints, n: Ints
) -> tuple[Floats, Floats]:
    """Its value and error for each nuclide, without estimates."""
    masses = data.masses.without_estimates()
    derived = observable.of(masses.at, z, n), observable.measured_sigma(masses, z, n)
    direct = directly_measured(data.differences, observable, z, n)
    value, sigma = np.where(np.isnan(derived[0]), direct, derived)
    return value, sigma


def directly_measured(
    differences: MeasuredDifferences, observable: Observable, z: Ints, n: Ints
) -> tuple[Floats, Floats]:
    """Its value and error where it is one of these differences, such as a superheavy's Qα."""
    form = observable.form(z, n)
    if len(form.z) != 2 or not len(differences):
        return np.full(len(z), np.nan), np.full(len(z), np.nan)
    one = differences.z, differences.n
    other = differences.partner_z, differences.partner_n
    both_ways = pd.DataFrame(
        {"value": np.r_[differences.value, -differences.value]},
        pd.MultiIndex.from_arrays(list(np.hstack([one + other, other + one]))),
    ).assign(sigma=np.tile(differences.sigma, 2))
    asked = pd.MultiIndex.from_arrays([form.z[0], form.n[0], form.z[1], form.n[1]])
    value, sigma = both_ways.reindex(asked).to_numpy().T
    factor = np.where(form.coefficient.sum(axis=0) == 0, form.coefficient[0], np.nan)
    return factor * value + form.constant, np.abs(factor) * sigma
