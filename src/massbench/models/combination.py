"""A fitted model, corrected by a learner that is fitted to its residuals."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from massbench.errors import InputError, PluginError
from massbench.models.fitted import Fitted, fit_checked
from massbench.models.interfaces import Context, Learner, Model, Residuals
from massbench.physics.arrays import Floats, Ints, fill_where
from massbench.physics.auxiliary import Auxiliary
from massbench.physics.forms import Function
from massbench.physics.masses import Masses, in_range

_BINDING_PER_NUCLEON = (4, 12)  # MeV: far either side of nature's 8


def fit_model(
    model: Model,
    train: Masses,
    seed: int = 0,
    members: Iterable[Model] = (),
    auxiliary: Auxiliary | None = None,
) -> Fitted:
    """Fit a model, and refuse one whose values cannot be binding energies in MeV."""
    context = Context(seed, {m.name: m for m in members}, auxiliary or Auxiliary())
    fitted = fit_checked(model, train, context)
    some = slice(None, None, max(len(train) // 50, 1))
    z, n = train.z[some], train.n[some]
    each = fitted.predict(z, n) / (z + n)
    low, high = _BINDING_PER_NUCLEON
    if np.isfinite(each).any() and not low < (typical := np.nanmedian(each)) < high:
        raise PluginError(
            f"{model.name} gives {typical:.3g} for each nucleon where nature gives about 8: "
            "it must return the total binding energy, positive and in MeV"
        )
    return replace(fitted, model=model)


def correct(
    model: Fitted, learner: Learner, train: Masses, seed: int = 0, members: Iterable[Model] = ()
) -> Fitted:
    """Model plus learned residual. The learner's uncertainty takes the place of the model's."""
    if not learner.corrects:
        return model
    modelled = model.predict(train.z, train.n)
    known = np.isfinite(modelled)
    if not known.any():
        raise InputError(f"{learner.name} has nothing to learn: the model has no training nucleus")
    residual = train.binding_energy - modelled
    data = Residuals(train.z[known], train.n[known], residual[known], train.sigma[known])
    context = Context(
        seed, {m.name: m for m in members}, model.auxiliary, model.model, model.predict
    )
    learned = fit_checked(learner, data, context)

    def where_covered(method: Function, z: Ints, n: Ints) -> Floats:
        return fill_where(in_range(z, n) & np.isfinite(model.predict(z, n)), method, z, n)

    def predict(z: Ints, n: Ints) -> Floats:
        return model.predict(z, n) + where_covered(learned.predict, z, n)

    def leave_one_out() -> Floats:
        assert learned.leave_one_out
        values = modelled.copy()
        values[known] += learned.leave_one_out()
        return values

    return Fitted(
        predict=predict,
        sigma=partial(where_covered, learned.sigma) if learned.sigma else None,
        covariance=learned.covariance,
        covariance_matrix=learned.covariance_matrix,
        sample=learned.sample,
        leave_one_out=leave_one_out if learned.leave_one_out else None,
        nuclides=model.nuclides,
        parameters=model.parameters,
        estimator=learned.estimator,
        base=model,
        model=model.model,
    )
