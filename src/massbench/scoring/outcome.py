"""Fit one row on each fold and seed, and predict: the work that is cached and shared out."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from massbench.models.combination import correct, fit_model
from massbench.models.fitted import Fitted
from massbench.models.interfaces import Learner, Model
from massbench.physics.arrays import Floats
from massbench.physics.masses import Masses
from massbench.physics.observables import DIFFERENCES
from massbench.scoring.trial import Split

SCORED_DIFFERENCES = ("sn", "s2n", "qalpha")
PARAMETER = "parameter "

Outcome: TypeAlias = dict[str, Floats]
"""Arrays with a row for each seed.

`error` (predicted less true binding energy), and where offered `sigma` and `loo` (the error when
left out), have a column for each test nucleus. `train` and each scored difference have two
columns: a count, and a sum of squared errors. `parameter NAME` is one of the model's fitted values.
"""


def run_row(
    model: Model,
    learner: Learner,
    members: Sequence[Model],
    folds: Sequence[Split],
    test: Masses,
    known: Masses | None,
    seeds: int,
    leave_one_out: bool,
) -> Outcome:
    """Fit on each fold's training masses alone; a plugin sees only Z and N of the others."""
    outcome = {name: np.zeros((seeds, 2)) for name in ("train", *SCORED_DIFFERENCES)}

    def per_nucleus(name: str) -> Floats:
        return outcome.setdefault(name, np.full((seeds, len(test)), np.nan))

    def fits(train: Masses) -> Iterator[Fitted]:
        for seed in range(seeds):
            if seed == 0 or model.random:
                base = fit_model(model, train, seed, members)
            if learner.corrects and np.isnan(base.predict(test.z, test.n)).all():
                return
            yield correct(base, learner, train, seed, members)

    per_nucleus("error")
    offers_loo = False
    for fold in folds:
        columns = test.index(fold.test.z, fold.test.n)
        asked = (known or fold.test).updated(fold.test).updated(fold.train)
        for seed, fitted in enumerate(fits(fold.train)):
            predicted = Masses(asked.z, asked.n, fitted.predict(asked.z, asked.n))
            per_nucleus("error")[seed, columns] = _error(predicted, fold.test)
            outcome["train"][seed] += _tally(_error(predicted, fold.train))
            if fitted.sigma and len(fold.test):
                per_nucleus("sigma")[seed, columns] = fitted.sigma(fold.test.z, fold.test.n)
            if known:
                for name in SCORED_DIFFERENCES:
                    outcome[name][seed] += _tally(_pair_error(name, predicted, known, fold.test))
            if len(folds) == 1 and seed == 0:
                values = (fitted.parameters or {}).items()
                outcome |= {PARAMETER + name: np.array([value]) for name, value in values}
            offers_loo = fitted.leave_one_out is not None
    if leave_one_out and offers_loo:
        everything = known or folds[0].train.updated(test)
        for seed, fitted in enumerate(fits(everything)):
            assert fitted.leave_one_out
            left_out = Masses(everything.z, everything.n, fitted.leave_one_out())
            per_nucleus("loo")[seed] = _error(left_out, test)
    return outcome


def _error(predicted: Masses, true: Masses) -> Floats:
    return predicted.at(true.z, true.n) - true.binding_energy


def _pair_error(name: str, predicted: Masses, known: Masses, test: Masses) -> Floats:
    difference = DIFFERENCES[name]
    touches = difference.touches(test, known.z, known.n)
    z, n = known.z[touches], known.n[touches]
    return difference.of(predicted.at, z, n) - difference.of(known.at, z, n)


def _tally(errors: Floats) -> tuple[float, float]:
    return float(np.isfinite(errors).sum()), float(np.nansum(errors**2))
