"""Fit one row on each fold and seed, and predict: the work that is cached and shared out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from massbench.models.combination import correct, fit_model
from massbench.models.fitted import Fitted
from massbench.models.interfaces import Learner, Model
from massbench.physics.arrays import Floats
from massbench.physics.masses import Masses
from massbench.physics.observables import Observable
from massbench.running.cache import Arrays, key_for
from massbench.running.schedule import Job
from massbench.scoring.cases import Split
from massbench.scoring.metrics import Tally
from massbench.scoring.statistics import tally
from massbench.scoring.workload import Evaluation, Workload

_FITS_IN_A_BLEND = 15


@dataclass(frozen=True)
class Method:
    """A model, the learner that corrects it if any, and the members that they may combine."""

    model: Model
    learner: Learner | None = None
    members: tuple[Model, ...] = ()

    def job(self, work: Workload, seeds: int) -> Job:
        """The job whose arrays are the fields of this method's `Evaluation`."""
        parts = [self.model, *([self.learner] if self.learner else []), *self.members]
        if work.cases.repeats > 1 or not any(part.random for part in parts):
            seeds = 1
        splits = len(work.folds) * seeds + sum(map(len, work.curve))
        return Job(
            task=partial(evaluate, self, work, seeds),
            key=key_for(parts, "row", work.identity, seeds),
            fits=splits * (bool(self.learner) + (_FITS_IN_A_BLEND if self.model.combines else 0)),
        )

    def fits(self, split: Split, seeds: Iterable[int]) -> Iterator[Fitted]:
        """One fit to the training data for each seed. A plugin sees only Z and N of the rest."""
        members = self.members if self.model.combines else ()
        random = any(model.random for model in (self.model, *members))
        base = None
        for seed in seeds:
            if base is None or random:
                base = fit_model(self.model, split.train, seed, members, split.auxiliary)
            if self.learner and _reaches(base, split.test):
                yield correct(base, self.learner, split.train, seed, self.members)
            else:
                yield base


def _reaches(model: Fitted, test: Masses) -> bool:
    """False for a table that misses every test nucleus, and may have nothing to learn from."""
    return not len(test) or bool(np.isfinite(model.predict(test.z, test.n)).any())


def evaluate(method: Method, work: Workload, seeds: int) -> Arrays:
    """The fields of the method's `Evaluation`."""
    cases, sums = work.cases, len(Tally._fields)
    error, sigma, left_out = np.full((3, seeds, len(cases)), np.nan)
    training, observables = np.zeros((seeds, sums)), np.zeros((seeds, len(work.observables), sums))
    model_error, model_training = np.full(len(cases), np.nan), np.zeros(sums)
    beyond, parameters, offers_left_out = [], {}, False

    for number, fold in enumerate(work.folds):
        columns, first_seed = cases.fold == number, number if cases.repeats > 1 else 0
        for row, fitted in enumerate(method.fits(fold, range(first_seed, first_seed + seeds))):
            predicted = _predictions(fitted, fold, work)
            error[row, columns] = _test_error(predicted, fold.test, work.observable)
            sigma[row, columns] = _error_bars(fitted, fold.test, work.observable)
            training[row] += tally(_test_error(predicted, fold.train))
            observables[row] += _observable_tallies(fitted, predicted, fold.test, work)
            if number == 0 and work.beyond:
                beyond.append(fitted.predict(*work.beyond))
            if row == 0:
                alone = _predictions(fitted.base, fold, work) if fitted.base else predicted
                model_error[columns] = _test_error(alone, fold.test, work.observable)
                model_training += tally(_test_error(alone, fold.train))
                parameters = dict(fitted.parameters or {}) if len(work.folds) == 1 else {}
            offers_left_out = fitted.leave_one_out is not None
    if offers_left_out and work.in_sample and not work.observable:
        left_out = _left_out(method, work, seeds)

    return vars(
        Evaluation(
            *(error, sigma, left_out, training / len(work.folds), observables),
            beyond=np.array(beyond),
            curve=np.array(list(_learning_curve(method, work))),
            model_error=model_error,
            model_training=model_training / len(work.folds),
            parameter_names=np.array(list(parameters), np.str_),
            parameter_values=np.array(list(parameters.values()), np.float64),
        )
    )


def _predictions(fitted: Fitted, fold: Split, work: Workload) -> Masses:
    """Its masses for every nuclide that a score needs."""
    z, n = fold.test.z, fold.test.n
    if work.observable:
        form = work.observable.form(z, n)
        z, n = np.unique([form.z[form.needed], form.n[form.needed]], axis=1)
    needed = Masses(z, n, 0.0).updated(fold.train)
    needed = work.known.updated(needed) if work.known else needed
    return Masses(needed.z, needed.n, fitted.predict(needed.z, needed.n))


def _test_error(predicted: Masses, true: Masses, observable: Observable | None = None) -> Floats:
    z, n = true.z, true.n
    values = observable.of(predicted.at, z, n) if observable else predicted.at(z, n)
    return values - true.binding_energy


def _error_bars(fitted: Fitted, at: Masses, observable: Observable | None) -> Floats:
    if len(at) and observable and fitted.covariance:
        return np.sqrt(observable.variance(fitted.covariance, at.z, at.n))
    if len(at) and not observable and fitted.sigma:
        return fitted.sigma(at.z, at.n)
    return np.full(len(at), np.nan)


def _observable_tallies(fitted: Fitted, predicted: Masses, test: Masses, work: Workload) -> Floats:
    """Each observable's errors wherever it needs a test nucleus, with all its masses predicted."""
    if not (known := work.known):
        return np.array([Tally()] * len(work.observables))
    tallies = []
    for observable in work.observables:
        form = observable.form(known.z, known.n)
        errors = form.value(predicted.at) - form.value(known.at)
        scored = form.touches(test) & np.isfinite(errors)
        sigma = None
        if observable in work.asked and fitted.covariance and scored.any():
            z, n = known.z[scored], known.n[scored]
            measured = np.nan_to_num(observable.measured_sigma(known, z, n))
            sigma = np.sqrt(observable.variance(fitted.covariance, z, n) + measured**2)
        tallies.append(tally(errors[scored], sigma))
    return np.array(tallies)


def _left_out(method: Method, work: Workload, seeds: int) -> Floats:
    """Each case's error when it alone is left out of a fit to everything."""
    first, cases = work.folds[0], work.cases
    everything = work.known or first.train
    for fold in work.folds:
        everything = everything.updated(fold.test)
    whole = Split(everything, Masses((), (), ()), first.auxiliary)
    rows = everything.index(cases.z, cases.n)
    fits = method.fits(whole, range(seeds))
    return np.array([f.leave_one_out()[rows] - cases.true for f in fits if f.leave_one_out])


def _learning_curve(method: Method, work: Workload) -> Iterator[Tally]:
    for splits in work.curve:
        for seed, split in enumerate(splits):
            (fitted,) = method.fits(split, [seed])
            yield tally(_test_error(_predictions(fitted, split, work), split.test, work.observable))
