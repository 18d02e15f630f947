"""Any scikit-learn-style regressor as a residual learner."""

import inspect
import pkgutil
from collections.abc import Callable, Mapping
from typing import Any

from massbench.errors import InputError, describe, unknown
from massbench.models.interfaces import Context, Function, Learner, Residuals
from massbench.models.parameters import literal
from massbench.physics import shells
from massbench.progress import plugin_output


def regressor(
    name: str, make: Callable[..., Any], /, features: str = "paper", **parameters: Any
) -> Learner:
    """A learner that fits a new `make(**parameters)` to features of each training set.

    `make` is a class or function that gives an object with `fit(X, y)` and `predict(X)`. Each
    `random_state` that is left unset, in a pipeline's steps too, is set from the run's seeds.
    """
    columns = shells.feature_names(features)
    example = make(**parameters)
    if not (hasattr(example, "fit") and hasattr(example, "predict")):
        raise InputError(f"{name} is not a regressor: it needs fit(X, y) and predict(X)")
    settings = example.get_params() if hasattr(example, "get_params") else {}
    unseeded = [k for k, v in settings.items() if k.endswith("random_state") and v is None]
    # scikit-learn checks parameters only on fitting, which is too late for a usage error.
    if hasattr(example, "_parameter_constraints"):
        example._validate_params()

    def fit(data: Residuals, context: Context) -> Function:
        estimator = make(**parameters)
        if unseeded:
            estimator.set_params(**dict.fromkeys(unseeded, context.seed))
        estimator.fit(shells.features(data.z, data.n, columns), data.residual)
        return lambda z, n: estimator.predict(shells.features(z, n, columns))

    return Learner(name, fit, random=bool(unseeded))


def import_regressor(path: str, options: Mapping[str, str], label: str) -> Learner:
    """The learner for `package.Class:key=value,...`."""
    make = _import(path)
    parameters = {key: literal(text) for key, text in options.items() if key != "features"}
    try:
        accepted = inspect.signature(make).parameters
        if all(p.kind is not p.VAR_KEYWORD for p in accepted.values()):
            for key in parameters.keys() - accepted.keys():
                raise unknown(f"parameter of {path}", key, [*accepted, "features"])
        return regressor(label, make, options.get("features", "paper"), **parameters)
    except (TypeError, ValueError) as error:
        raise InputError(describe(error)) from error


def _import(path: str) -> Any:
    home, _, name = path.rpartition(".")
    try:
        with plugin_output():
            module = pkgutil.resolve_name(home)
    except Exception as error:
        missing = getattr(error, "name", None) == "sklearn"
        cure = " (pip install scikit-learn)" if missing else ""
        raise InputError(f"learner {path}: {describe(error)}{cure}") from error
    if not hasattr(module, name):
        raise unknown(f"name in {home}", name, [n for n in dir(module) if not n.startswith("_")])
    return getattr(module, name)
