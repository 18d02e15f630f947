"""The rules of fair play that follow from a row's errors, whatever it declares."""

import numpy as np

from massbench.models.interfaces import Model
from massbench.physics.arrays import Floats
from massbench.physics.energies import to_mass_excess
from massbench.physics.masses import nuclide_key
from massbench.scoring import statistics as stats
from massbench.scoring.eligibility import LEARNED_THESE, NEEDS_EDITION
from massbench.scoring.metrics import Tally
from massbench.scoring.notes import Note, Reason
from massbench.scoring.trial import Trial
from massbench.scoring.workload import Evaluation

CHANCE = 1e-6
"""Errors that an honest row would have less often than this are put down to a leak."""

_FEWEST, _MANY = 3, 30  # nuclei

# All in MeV.
_NEAR = 0.05  # no honest prediction can be counted on to come nearer than this
_BEST_HONEST_RMS = 0.09
_STEPS = (0.1, 0.01, 0.001)  # that masses are rounded to
_EXACT = 1e-6

# (least number of training nuclei, rms below which they were learned one by one). The best global
# model, WS4, has 0.29 over the chart and 0.24 in its best region, and a small region may be lucky.
_MEMORISED = ((1000, 0.25), (100, 0.15), (20, 0.08))


def exclusion(model: Model, seen: bool | None, trial: Trial, found: Evaluation) -> Note | None:
    """Why a row's errors, or those of its model alone, rule it out; None if they do not."""
    if not trial.has_truth:
        return None
    memorised = not trial.truth and _has_memorised(model, found)
    if memorised and model.edition is None:
        return NEEDS_EDITION
    for errors in (found.model_error, found.error[0]):
        if cause := _leak(errors, trial):
            return Note(Reason.LEAK, cause)
    return LEARNED_THESE if memorised and trial.in_sample and seen is not False else None


def _leak(errors: Floats, trial: Trial) -> str:
    cases = trial.cases
    covered = np.flatnonzero(np.isfinite(errors))
    if not len(covered):
        return ""
    if trial.truth:
        return "a copy of the truth" if stats.rms(errors[covered]) < _NEAR else ""
    # Repeats of one nucleus are no further evidence.
    once = covered[np.unique(nuclide_key(cases.z, cases.n)[covered], return_index=True)[1]]
    published = cases.true if trial.observable else to_mass_excess(cases.z, cases.n, cases.true)
    if copies_values(errors[once], published[once]):
        return "it copies test values, which only a leak can explain"
    if beats_measurements(errors[once], cases.sigma[once]):
        return "its errors are far below the measurements' own, which only a leak can explain"
    # A table that was copied with other constants is off by the same amount everywhere.
    centred = errors[once] - errors[once].mean()
    if len(once) >= _MANY and beats_measurements(centred, cases.sigma[once]):
        return "its errors are one constant, which only a leak can explain"
    return ""


def copies_values(errors: Floats, published: Floats) -> bool:
    """Whether more errors vanish than chance allows: honest ones are spread evenly near zero.

    `published` are the true values as they were printed. A round one is the easier to hit.
    """
    from scipy.special import bdtrc

    near = np.abs(errors) <= _NEAR
    sizes, values = np.abs(errors[near]), published[near]
    on_grid = [np.abs(values - np.round(values / step) * step) < _EXACT for step in _STEPS]
    own_step = np.select(on_grid, _STEPS, 0)
    for within in (_EXACT, *(step / 2 + _EXACT for step in _STEPS[1:])):
        if count := int((sizes <= within).sum()):
            # Twice what an even spread gives, to allow for a peak at zero.
            each = np.minimum(np.maximum(2 * within, own_step) / _NEAR, 1).mean()
            if bdtrc(count - 1, len(sizes), each) < CHANCE:
                return True
    return False


def beats_measurements(errors: Floats, sigma: Floats) -> bool:
    """Whether the errors are smaller than even the true masses would have against these data.

    No prediction knows a measurement's noise. The χ² of the k poorest measurements shows it best,
    so every k is tried. Stated uncertainties may be generous, so the rms must be tiny as well.
    """
    from scipy.special import chdtr

    poorest_first = np.argsort(-sigma, kind="stable")
    squares = errors**2 + _STEPS[-1] ** 2 / 12  # rounded values may agree exactly
    chi2 = np.cumsum((squares / (sigma**2 + _NEAR**2))[poorest_first])
    count = np.arange(1, len(errors) + 1)
    # Where the measurements are finer than `_NEAR`, it takes errors far below that.
    far_below = chi2 < count * np.where(sigma[poorest_first] > _NEAR, 1 / 4, 1 / 16)
    # On so many nuclei the tiny rms is evidence by itself, and less is needed from the χ².
    chance = 100 * CHANCE if len(errors) >= _MANY else CHANCE
    suspect = far_below & (count >= _FEWEST) & (chdtr(count, chi2) < chance)
    return bool(suspect.any()) and stats.rms(errors) < _BEST_HONEST_RMS


def _has_memorised(model: Model, found: Evaluation) -> bool:
    """Whether it holds measured masses one by one, which it did not get from the training data."""
    training = Tally(*found.model_training)
    limit = next((rms for size, rms in _MEMORISED if training.size >= size), 0)
    if training.rms is None or training.rms >= limit:
        return False
    if not model.refits:
        return True
    # A flexible model may fit what it is handed this well, but then it does worse on the rest.
    tested = stats.tally(found.model_error).rms or np.inf
    return model.edition is not None and tested < 1.3 * training.rms
