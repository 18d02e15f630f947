"""How much of a learner's correction each of its features gives."""

from collections.abc import Mapping
from typing import Unpack

import numpy as np
import pandas as pd

from massbench.api.fit import FitOptions, Models, check_keywords, fit_one, fit_record
from massbench.errors import InputError, PluginError
from massbench.output.contributions import SHARE, TOTAL
from massbench.output.record import with_run
from massbench.physics.arrays import Floats, Ints
from massbench.predictions.columns import nuclide_columns
from massbench.predictions.predictor import MassPredictor
from massbench.predictions.selection import Nuclides, listed_or_chain
from massbench.progress import plugin_code

PAPER_MODEL, PAPER_LEARNER = "bw2", "xgboost"
_ROUNDING = 1e-3  # MeV: XGBoost adds in single precision


def contributions(
    nuclides: Nuclides | None = None,
    model: Models = None,
    *,
    chain: str | int | None = None,
    **options: Unpack[FitOptions],
) -> pd.DataFrame:
    """Split a learner's correction into a part for each of its features.

    It serves any predictor with a method ``contributions(z, n)``, which gives an array for each
    feature by name. For XGBoost these are its own Shapley values (``pred_contribs``).

    Parameters
    ----------
    nuclides : str, (Z, N), a list of those, or DataFrame, optional
        By default, the training nuclei.
    model : str, Model or MassPredictor, default "bw2"
        The model whose residuals are learned.
    chain : str or int, optional
        In place of `nuclides`, a chain such as ``"Sn"`` or ``"N=82"``.
    **options
        As for `fit`, but the default `learner` is ``"xgboost"``.

    Returns
    -------
    DataFrame
        A row for each nuclide. The columns ``from_FEATURE`` add up to ``total``, the correction to
        its binding energy, in MeV.

    Examples
    --------
    >>> import massbench
    >>> list(massbench.contributions("132Sn").columns[-4:])
    ['from_valence_n', 'from_promiscuity', 'from_bias', 'total']
    """
    check_keywords(contributions, options)
    asked = listed_or_chain(nuclides, chain)
    if not isinstance(model, MassPredictor):
        options.setdefault("learner", PAPER_LEARNER)
    predictor = fit_one(
        model or (None if options.get("tables") is not None else PAPER_MODEL), **options
    )

    if asked is None:
        train = predictor.train
        covered = np.isfinite(predictor.model_surface.binding_energy(train.z, train.n))
        z, n = train.z[covered], train.n[covered]
    else:
        z, n = predictor.select(asked)
    if problem := predictor.lacks(z, n) if len(z) else f"{predictor.name} has no such nuclide":
        raise InputError(problem)
    frame = pd.DataFrame(nuclide_columns(z, n) | _shares(predictor, z, n))
    about = {"predictor": predictor.name, "training_nuclei": asked is None}
    return with_run(frame, about | fit_record([predictor]))


def _shares(predictor: MassPredictor, z: Ints, n: Ints) -> dict[str, Floats]:
    estimator, label = predictor.estimator, f"{predictor.name}: contributions"
    if not hasattr(estimator, "contributions"):
        raise InputError(f"{predictor.name} gives no contributions: try --learner {PAPER_LEARNER}")
    with plugin_code(label):
        parts = estimator.contributions(z.copy(), n.copy())
        total = np.asarray(estimator.predict(z.copy(), n.copy()), np.float64)
    if not (isinstance(parts, Mapping) and all(np.shape(v) == z.shape for v in parts.values())):
        raise PluginError(f"{label} must return a dict with an array like z for each feature")
    shares = {f"{SHARE}{name}": np.asarray(part, np.float64) for name, part in parts.items()}
    if not np.allclose(sum(shares.values()), total, atol=_ROUNDING):
        raise PluginError(f"{label} must add up to what predict returns")
    return shares | {TOTAL: total}
