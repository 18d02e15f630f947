"""Each row of the leaderboards, fitted to all the data and evaluated over its whole chart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from massbench.output.plots.energies import BINDING_ENERGY
from massbench.physics.chart import formula_chart
from massbench.physics.observables import Observable
from massbench.predictions.predictor import MassPredictor
from massbench.running.cache import Arrays, key_for
from massbench.running.schedule import Job

PRINTED = 3
"""The decimals of a MeV that the page prints."""

SMALL_CHART = 3000
"""The covariances of up to so many nuclides cost little beside the fit."""


@dataclass(frozen=True)
class ChartedRow:
    """A row of the leaderboard, with what its job gave."""

    predictor: MassPredictor
    arrays: Arrays


def chart_jobs(
    predictors: Sequence[MassPredictor], observables: Sequence[Observable], favoured: set[str]
) -> list[Job]:
    """A job for each. The covariances of a large chart are computed only for `favoured` names."""
    forms = [observable.form(*formula_chart()).checksum for observable in observables]
    jobs = []
    for each in predictors:
        is_favoured = each.name in favoured
        inputs = each.train.checksum, each.data.auxiliary.checksum, forms, is_favoured
        key = key_for((each.model, each.learner, *each.members), "report", *inputs)
        fits = len(each.members)
        if each.learner.corrects:
            fits += 2 if is_favoured else 1
        jobs.append(Job(partial(_whole_chart, each, observables, is_favoured), key, fits))
    return jobs


def _whole_chart(
    predictor: MassPredictor, observables: Sequence[Observable], is_favoured: bool
) -> Arrays:
    """Its masses, and the errors that it has: a row for the mass, and one for each observable."""
    predictor = replace(predictor)  # a copy, so that the caller's does not keep the fit in memory
    chart, surface = predictor.model_surface.chart(), predictor.surface
    z, n, variances = chart.z, chart.n, []
    if is_favoured or len(chart) <= SMALL_CHART or not surface.correlated:
        energies = [BINDING_ENERGY, *(observables if surface.correlated else ())]
        forms = [energy.form(z, n) for energy in energies]
        variances = surface.covariances([(form, form) for form in forms])
    sigmas = np.sqrt(np.maximum(variances, 0)).round(PRINTED).astype(np.float32)
    return {"z": z, "n": n, "masses": surface.binding_energy(z, n), "sigmas": sigmas}
