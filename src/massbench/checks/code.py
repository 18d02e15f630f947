"""Rules for the code of a model or learner."""

import pickle
from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

import numpy as np

from massbench.checks.findings import Finding, named
from massbench.checks.under_test import ComponentUnderTest, answers
from massbench.data.surface import is_far
from massbench.errors import describe
from massbench.models.fitted import fit_checked
from massbench.models.interfaces import Context, Model
from massbench.physics.arrays import Floats
from massbench.physics.chart import formula_chart
from massbench.physics.masses import in_range, nuclide_key
from massbench.running.tasks import pack

# Light nuclides, and two that no model holds.
_OUTSIDE = np.array([(0, 1), (1, 0), (1, 1), (2, 2), (6, 6), (7, 9), (9, 7), (2, 60), (60, 2)]).T
_METHODS = ("predict", "sigma", "covariance", "sample", "leave_one_out", "nuclides", "parameters")


def fit(tested: ComponentUnderTest) -> Finding:
    """`fit(training data, context)` must return a predictor."""
    offered = [name for name in _METHODS if getattr(tested.fitted, name)]
    return Finding("ok", f"it offers {', '.join(offered)}")


def shapes(tested: ComponentUnderTest) -> Finding:
    """`predict(z, n)` must return one number for each nuclide, even for a single one."""
    z, n = tested.asked
    if np.isnan(tested.answers[0]).all():
        return Finding("failed", "it must predict some nuclides, but gives NaN for all those asked")
    answers(tested.fitted, z[:1], n[:1])
    return Finding("ok", "one number for each nuclide")


def order(tested: ComponentUnderTest) -> Finding:
    """Results must follow the order of the nuclides asked for."""
    z, n = tested.asked
    rows = np.random.default_rng(0).permutation(len(z))
    return _same(
        answers(tested.fitted, z[rows], n[rows]),
        tested.answers[:, rows],
        "results follow the order of the rows",
        "results must follow the order of z and n, but shuffling them changes a value by {}:"
        " do not sort, group or merge without restoring the order",
    )


def subsets(tested: ComponentUnderTest) -> Finding:
    """A nuclide's value must not depend on which others are asked for, or how often."""
    z, n = tested.asked
    parts = [np.arange(len(z) // 3), np.array([len(z) // 2]), np.array([-1, 0, -1])]
    return _same(
        np.hstack([answers(tested.fitted, z[rows], n[rows]) for rows in parts]),
        tested.answers[:, np.concatenate(parts)],
        "a value does not depend on the other nuclides asked for",
        "a value must not depend on the other nuclides asked for, but one changes by {}:"
        " work out means and scales in fit, not in predict",
    )


def repeatability(tested: ComponentUnderTest) -> Finding:
    """The same data and seed must give the same result."""
    again = _same(
        answers(tested.fit(), *tested.asked),
        tested.answers,
        "the same seed gives the same result",
        "the same data and seed must give the same result, but a second fit differs by {}:"
        " draw from numpy.random.default_rng(context.seed), and keep nothing between fits",
    )
    if again.status == "failed" or tested.component.random:
        return again
    return _same(
        answers(tested.fit(seed=1), *tested.asked),
        tested.answers,
        "every fit gives the same result",
        "another seed changes a value by {}: declare random=True, so that scores are averaged"
        " over seeds",
    )


def outside(tested: ComponentUnderTest) -> Finding:
    """A model must give NaN for a nuclide that it does not have, and raise no error."""
    z, n = np.hstack([_OUTSIDE, formula_chart()])
    if tested.fitted.nuclides:
        unlisted = ~np.isin(nuclide_key(z, n), nuclide_key(*tested.chart))
        z, n = z[unlisted], n[unlisted]
    values = tested.fitted.predict(z, n) if len(z) else np.zeros(0)
    # A table may hold light nuclei, but a formula does not hold there.
    formula = isinstance(tested.component, Model) and tested.component.refits
    light = ~in_range(z, n) & (formula | is_far(z, n, values))
    filled = (values == 0) & (z + n > 1)
    wrong = ~np.isnan(values) & (light | filled | bool(tested.fitted.nuclides))
    if not wrong.any():
        return Finding("ok", "NaN outside its range")
    return Finding(
        "failed",
        f"a model must give NaN outside its range, but has values for {named(z[wrong], n[wrong])}:"
        " never fill in zero or a neighbour, and end a formula with"
        " numpy.where(massbench.in_range(z, n), values, numpy.nan)",
    )


def inputs(tested: ComponentUnderTest) -> Finding:
    """`fit` and `predict` must leave their arguments as they are."""
    changed = []

    # Each call is normally handed copies, so this one is watched from inside that fence.
    def watched(data: Any, context: Context) -> Any:
        predictor = tested.component.fit(data, context)
        fresh = tested.data()
        for field in fields(fresh):
            if not np.array_equal(getattr(data, field.name), getattr(fresh, field.name)):
                changed.append(f"fit changes {field.name}")
        z, n = (array.copy() for array in tested.asked)
        getattr(predictor, "predict", predictor)(z, n)
        if not np.array_equal((z, n), tested.asked):
            changed.append("predict changes z or n")
        return predictor

    fit_checked(replace(tested.component, fit=watched), tested.data(), tested.context())
    if not changed:
        return Finding("ok", "its arguments are left unchanged")
    return Finding(
        "failed",
        f"arguments must be left unchanged, but {' and '.join(changed)}:"
        " write x = x - y for x -= y, or work on a copy",
    )


def uncertainty(tested: ComponentUnderTest) -> Finding:
    """`sigma`, `covariance` and `sample` must describe the same errors."""
    fitted = tested.fitted
    if not fitted.sigma:
        if fitted.covariance_matrix or fitted.sample:
            return Finding("failed", "covariance and sample need sigma(z, n) beside them: add it")
        return Finding("ok", "it gives none")
    predicted = ~np.isnan(tested.answers[0])
    z, n, sigma = (row[predicted] for row in (*tested.asked, tested.answers[1]))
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
    if fitted.covariance and fitted.covariance_matrix:
        # Each of some nuclides with each of others, in a matrix that is not square.
        i, j = np.indices((len(z[::7]), len(z[::11]))) * [[[7]], [[11]]]
        pairs = fitted.covariance(z[i.ravel()], n[i.ravel()], z[j.ravel()], n[j.ravel()])
        matrix = fitted.covariance_matrix(z[::7], n[::7], z[::11], n[::11])
        if not np.allclose(matrix.ravel(), pairs, rtol=1e-3, atol=1e-6, equal_nan=True):
            return Finding(
                "failed",
                "covariance_matrix must hold what covariance gives for each pair: put the same"
                " terms, noise included, in both",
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


def workers(tested: ComponentUnderTest) -> Finding:
    """It must survive being sent to a worker process."""
    try:
        pickle.loads(pack(tested.component))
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


Rule = Callable[[ComponentUnderTest], Finding]
FIRST_RULES: tuple[Rule, ...] = (fit, shapes)
"""If one of these fails, the others cannot be tried."""
CODE_RULES: tuple[Rule, ...] = (order, subsets, repeatability, inputs, uncertainty, workers)
