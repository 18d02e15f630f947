"""Rules for the code of a model or learner."""

import pickle
from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

import numpy as np

from massbench.checks.findings import Finding, named
from massbench.checks.subject import Subject, answers
from massbench.data.reading.surface import is_far
from massbench.errors import describe
from massbench.models.fitted import fit_checked
from massbench.models.interfaces import Context, Model
from massbench.physics.arrays import Floats
from massbench.physics.chart import formula_chart
from massbench.physics.masses import in_range, nuclide_key

# Light nuclides, and two that no model holds.
_OUTSIDE = np.array([(0, 1), (1, 0), (1, 1), (2, 2), (6, 6), (7, 9), (9, 7), (2, 60), (60, 2)]).T


def fit(subject: Subject) -> Finding:
    """`fit(training data, context)` must return a predictor."""
    offered = [name for name, method in vars(subject.fitted).items() if method]
    return Finding("ok", f"it offers {', '.join(offered)}")


def shapes(subject: Subject) -> Finding:
    """`predict(z, n)` must return one number for each nuclide, even for a single one."""
    z, n = subject.asked
    if np.isnan(subject.answers[0]).all():
        return Finding("failed", "it must predict some nuclides, but gives NaN for all those asked")
    answers(subject.fitted, z[:1], n[:1])
    return Finding("ok", "one number for each nuclide")


def order(subject: Subject) -> Finding:
    """Results must follow the order of the nuclides asked for."""
    z, n = subject.asked
    rows = np.random.default_rng(0).permutation(len(z))
    return _same(
        answers(subject.fitted, z[rows], n[rows]),
        subject.answers[:, rows],
        "results follow the order of the rows",
        "results must follow the order of z and n, but shuffling them changes a value by {}:"
        " do not sort, group or merge without restoring the order",
    )


def subsets(subject: Subject) -> Finding:
    """A nuclide's value must not depend on which others are asked for, or how often."""
    z, n = subject.asked
    parts = [np.arange(len(z) // 3), np.array([len(z) // 2]), np.array([-1, 0, -1])]
    return _same(
        np.hstack([answers(subject.fitted, z[rows], n[rows]) for rows in parts]),
        subject.answers[:, np.concatenate(parts)],
        "a value does not depend on the other nuclides asked for",
        "a value must not depend on the other nuclides asked for, but one changes by {}:"
        " work out means and scales in fit, not in predict",
    )


def repeatability(subject: Subject) -> Finding:
    """The same data and seed must give the same result."""
    again = _same(
        answers(subject.fit(), *subject.asked),
        subject.answers,
        "the same seed gives the same result",
        "the same data and seed must give the same result, but a second fit differs by {}:"
        " draw from numpy.random.default_rng(context.seed), and keep nothing between fits",
    )
    if again.status == "failed" or subject.component.random:
        return again
    return _same(
        answers(subject.fit(seed=1), *subject.asked),
        subject.answers,
        "every fit gives the same result",
        "another seed changes a value by {}: declare random=True, so that scores are averaged"
        " over seeds",
    )


def outside(subject: Subject) -> Finding:
    """A model must give NaN for a nuclide that it does not have, and raise no error."""
    z, n = np.hstack([_OUTSIDE, formula_chart()])
    if subject.fitted.nuclides:
        unlisted = ~np.isin(nuclide_key(z, n), nuclide_key(*subject.chart))
        z, n = z[unlisted], n[unlisted]
    values = subject.fitted.predict(z, n) if len(z) else np.zeros(0)
    # A table may hold light nuclei, but a formula does not hold there.
    formula = isinstance(subject.component, Model) and subject.component.refits
    light = ~in_range(z, n) & (formula | is_far(z, n, values))
    filled = (values == 0) & (z + n > 1)
    wrong = ~np.isnan(values) & (light | filled | bool(subject.fitted.nuclides))
    if not wrong.any():
        return Finding("ok", "NaN outside its range")
    return Finding(
        "failed",
        f"a model must give NaN outside its range, but has values for {named(z[wrong], n[wrong])}:"
        " never fill in zero or a neighbour, and end a formula with"
        " numpy.where(massbench.in_range(z, n), values, numpy.nan)",
    )


def inputs(subject: Subject) -> Finding:
    """`fit` and `predict` must leave their arguments as they are."""
    changed = []

    # Each call is normally handed copies, so this one is watched from inside that fence.
    def watched(data: Any, context: Context) -> Any:
        predictor = subject.component.fit(data, context)
        fresh = subject.data()
        for field in fields(fresh):
            if not np.array_equal(getattr(data, field.name), getattr(fresh, field.name)):
                changed.append(f"fit changes {field.name}")
        z, n = (array.copy() for array in subject.asked)
        getattr(predictor, "predict", predictor)(z, n)
        if not np.array_equal((z, n), subject.asked):
            changed.append("predict changes z or n")
        return predictor

    fit_checked(replace(subject.component, fit=watched), subject.data(), 0, subject.members)
    if not changed:
        return Finding("ok", "its arguments are left unchanged")
    return Finding(
        "failed",
        f"arguments must be left unchanged, but {' and '.join(changed)}:"
        " write x = x - y for x -= y, or work on a copy",
    )


def uncertainty(subject: Subject) -> Finding:
    """`sigma`, `covariance` and `sample` must describe the same errors."""
    fitted = subject.fitted
    if not fitted.sigma:
        if fitted.covariance or fitted.sample:
            return Finding("failed", "covariance and sample need sigma(z, n) beside them: add it")
        return Finding("ok", "it gives none")
    predicted = ~np.isnan(subject.answers[0])
    z, n, sigma = (row[predicted] for row in (*subject.asked, subject.answers[1]))
    if (lacking := np.isnan(sigma)).any():
        return Finding(
            "failed",
            f"every prediction must have a sigma, but not so {named(z[lacking], n[lacking])}:"
            " return a number wherever predict does",
        )
    if fitted.covariance and not np.allclose(fitted.covariance(z, n, z, n), sigma**2, rtol=1e-3):
        return Finding(
            "failed",
            "a nuclide's covariance with itself must be its sigma squared: put the same terms,"
            " noise included, in both",
        )
    if fitted.sample:
        draws = fitted.sample(z, n, 400, np.random.default_rng(0))[:, sigma > 0] / sigma[sigma > 0]
        if draws.size and not 0.7 < np.sqrt(np.mean(draws**2)) < 1.3:
            return Finding(
                "failed",
                "samples must be errors about zero with a spread of sigma: leave the prediction"
                " out of them",
            )
    return Finding("ok", f"the median sigma is {np.median(sigma):.3f} MeV")


def workers(subject: Subject) -> Finding:
    """It must survive being sent to a worker process."""
    import cloudpickle

    try:
        pickle.loads(cloudpickle.dumps(subject.component))
    except Exception as error:
        return Finding(
            "failed",
            f"it must be sent to worker processes, but cannot be pickled ({describe(error)}):"
            " open files, locks and connections inside fit",
        )
    return Finding("ok", "it can be sent to a worker process")


def _same(one: Floats, other: Floats, passed: str, failed: str) -> Finding:
    # Sums in single precision vary by this much with the size of a batch.
    differs = ~np.isclose(one, other, rtol=1e-6, atol=1e-4, equal_nan=True)
    if not differs.any():
        return Finding("ok", passed)
    change = np.abs(one - other)[differs].max()
    size = "turning to or from NaN" if np.isnan(change) else f"{change:.3g} MeV"
    return Finding("failed", failed.format(size))


Rule = Callable[[Subject], Finding]
FIRST_RULES: tuple[Rule, ...] = (fit, shapes)
"""If one of these fails, the others cannot be tried."""
CODE_RULES: tuple[Rule, ...] = (order, subsets, repeatability, inputs, uncertainty, workers)
