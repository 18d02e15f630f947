"""Any scikit-learn-style regressor as a residual learner, or as a mass model."""

import inspect
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, overload

import numpy as np

from massbench.errors import InputError, describe, unknown
from massbench.models.features import FeatureChoice, Features
from massbench.models.interfaces import Context, Learner, Model, Residuals
from massbench.models.parameters import literal
from massbench.physics.arrays import Floats, Ints, fill_where
from massbench.physics.masses import Masses, in_range
from massbench.progress import plugin_code


@dataclass(frozen=True)
class FittedRegressor:
    """A fitted `estimator`, and the features that it takes."""

    estimator: Any
    features: Features

    def predict(self, z: Ints, n: Ints) -> Floats:
        return fill_where(in_range(z, n), self._predict, z, n)

    def _predict(self, z: Ints, n: Ints) -> Floats:
        return np.ravel(self.estimator.predict(self.features.matrix(z, n)))


@dataclass(frozen=True)
class _Recipe:
    """How to build an unfitted estimator, and which of its parameters take the seed."""

    build: Callable[[], Any]
    features: Features
    unseeded: tuple[str, ...]

    @classmethod
    def checked(
        cls, name: str, make: Any, features: FeatureChoice, parameters: Mapping[str, Any]
    ) -> "_Recipe":
        if hasattr(make, "fit") and not isinstance(make, type):
            make = partial(_clone, make)
        estimator: Any = make(**parameters) if callable(make) else None
        if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
            raise InputError(f"{name} is not a regressor: it needs fit(X, y) and predict(X)")
        settings = estimator.get_params() if hasattr(estimator, "get_params") else {}
        unseeded = [k for k, v in settings.items() if k.endswith("random_state") and v is None]
        # scikit-learn checks parameters only on fitting, which is too late for a usage error.
        if hasattr(estimator, "_parameter_constraints"):
            estimator._validate_params()
        return cls(partial(make, **parameters), Features.of(features), tuple(unseeded))

    def fit_residuals(self, data: Residuals, context: Context) -> FittedRegressor:
        return self._fit(data.z, data.n, data.residual, context.seed)

    def fit_masses(self, train: Masses, context: Context) -> FittedRegressor:
        return self._fit(train.z, train.n, train.binding_energy, context.seed)

    def _fit(self, z: Ints, n: Ints, target: Floats, seed: int) -> FittedRegressor:
        self.features.require_local(z, n)
        estimator = self.build()
        if self.unseeded:
            estimator.set_params(**dict.fromkeys(self.unseeded, seed))
        estimator.fit(self.features.matrix(z, n), target.copy())
        return FittedRegressor(estimator, self.features)


def _clone(estimator: Any, /, **parameters: Any) -> Any:
    from sklearn.base import clone

    copy = clone(estimator, safe=False)
    return copy.set_params(**parameters) if parameters else copy


@overload
def regressor(
    name: str, make: Any, /, features: FeatureChoice = ..., *, direct: Literal[True], **more: Any
) -> Model: ...
@overload
def regressor(
    name: str,
    make: Any,
    /,
    features: FeatureChoice = ...,
    *,
    direct: Literal[False] = ...,
    **more: Any,
) -> Learner: ...
def regressor(
    name: str,
    make: Any,
    /,
    features: FeatureChoice = "paper",
    *,
    direct: bool = False,
    title: str = "",
    reference: str = "",
    bibtex: str = "",
    **parameters: Any,
) -> Learner | Model:
    """A learner, or a mass model, from anything with ``fit(X, y)`` and ``predict(X)``.

    A new estimator is fitted to each training set. Each ``random_state`` that is left unset, in a
    pipeline's steps too, follows the run's seeds. Neither features nor targets are scaled.

    Parameters
    ----------
    name : str
        Its name in results.
    make : class, function or estimator
        ``make(**parameters)`` gives an unfitted estimator. An estimator itself, such as a
        pipeline, is cloned.
    features : str, function, or a list or mapping of those
        The columns of X. A name is a built-in feature or a set of them, as in ``"paper+pairing"``.
        A function takes the arrays ``(z, n)``, and returns a column, a list of columns or a matrix
        with a row for each nuclide.
    direct : bool
        False for a learner, whose y is a model's residual. True for a model, whose y is the
        binding energy. Both are in MeV.
    title, reference, bibtex : str
        Its name in a paper, and what to cite.
    **parameters
        For `make`.

    Returns
    -------
    Learner or Model
        After `massbench.fit`, the fitted estimator is the result's ``estimator``.

    Examples
    --------
    >>> import massbench
    >>> from sklearn.linear_model import LinearRegression
    >>> def coulomb(z, n):
    ...     return z**2 / (z + n) ** (1 / 3)
    >>> linear = massbench.regressor("linear", LinearRegression, ["z", "n", coulomb])
    >>> massbench.fit("dz28", learner=linear).estimator.coef_.shape
    (3,)
    """
    recipe = _Recipe.checked(name, make, features, parameters)
    about: dict[str, Any] = {"title": title, "reference": reference, "bibtex": bibtex}
    about["random"] = bool(recipe.unseeded)
    if direct:
        return Model(name, recipe.fit_masses, refits=True, coverage="Z, N >= 8", **about)
    return Learner(name, recipe.fit_residuals, **about)


def import_regressor(path: str, options: Mapping[str, str], label: str) -> Learner:
    """The learner for `package.Class:key=value,...`."""
    make = _import(path)
    parameters = {key: literal(text) for key, text in options.items() if key != "features"}
    try:
        accepted = inspect.signature(make).parameters
        if all(p.kind is not p.VAR_KEYWORD for p in accepted.values()):
            for key in parameters.keys() - accepted.keys():
                raise unknown(f"parameter of {path}", key, [*accepted, "features"])
        recipe = _Recipe.checked(label, make, options.get("features", "paper"), parameters)
        return Learner(label, recipe.fit_residuals, random=bool(recipe.unseeded))
    except (TypeError, ValueError) as error:
        raise InputError(describe(error)) from error


def _import(path: str) -> Any:
    home, _, name = path.rpartition(".")
    try:
        with plugin_code(path):
            module = pkgutil.resolve_name(home)
    except Exception as error:
        missing = getattr(error, "name", None) == "sklearn"
        cure = " (pip install scikit-learn)" if missing else ""
        raise InputError(f"learner {path}: {describe(error)}{cure}") from error
    if not hasattr(module, name):
        raise unknown(f"name in {home}", name, [n for n in dir(module) if not n.startswith("_")])
    return getattr(module, name)
