"""The fence around a plugin's predictor: it gets copies, and what it returns is checked."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from massbench.errors import PluginError
from massbench.models.interfaces import Component, Context, Function, Model, Residuals
from massbench.physics.arrays import Floats, Ints
from massbench.physics.masses import Masses


@dataclass(frozen=True)
class Fitted:
    """A predictor's methods, with None for those that it does not offer."""

    predict: Function
    sigma: Function | None = None
    covariance: Callable[[Ints, Ints, Ints, Ints], Floats] | None = None
    sample: Callable[[Ints, Ints, int, np.random.Generator], Floats] | None = None
    leave_one_out: Callable[[], Floats] | None = None
    nuclides: Callable[[], tuple[Ints, Ints]] | None = None
    parameters: Mapping[str, float] | None = None


def fit_checked(
    component: Component, data: Masses | Residuals, seed: int = 0, members: Iterable[Model] = ()
) -> Fitted:
    """Fit a model or learner. `members` reach it only if it `combines`."""
    models = {m.name: replace(m, fit=partial(_fit_member, m)) for m in members}
    if isinstance(data, Masses):
        data = data.where(np.ones(len(data), bool))  # a copy: attributes can be forced
    predictor = component.fit(data, Context(seed, models if component.combines else {}))
    predict = getattr(predictor, "predict", predictor)
    if not callable(predict):
        raise PluginError(
            f"{component.name}: fit returned {type(predictor).__name__}; it must return "
            "a function of (z, n), or an object with a predict method"
        )

    def fence(name: str, method: Any, shape: Callable[..., tuple[int, ...]]) -> Any:
        label = f"{component.name}: {name}"
        return partial(_call, label, method, shape) if callable(method) else None

    def offered(name: str, shape: Callable[..., tuple[int, ...]] = lambda z, *_: z.shape) -> Any:
        return fence(name, getattr(predictor, name, None), shape)

    rows = len(data.z)
    return Fitted(
        predict=fence("predict", predict, lambda z, n: z.shape),
        sigma=offered("sigma"),
        covariance=offered("covariance"),
        sample=offered("sample", lambda z, n, count, rng: (count, len(z))),
        leave_one_out=offered("leave_one_out", lambda: (rows,)),
        nuclides=getattr(predictor, "nuclides", None),
        parameters=_numbers(getattr(predictor, "parameters", None)),
    )


def _numbers(parameters: object) -> dict[str, float]:
    pairs = parameters.items() if isinstance(parameters, Mapping) else ()
    return {str(k): float(v) for k, v in pairs if isinstance(v, int | float) and np.isfinite(v)}


def _fit_member(model: Model, train: Masses, context: Context) -> SimpleNamespace:
    methods = vars(fit_checked(model, train, context.seed))
    return SimpleNamespace(**{name: method for name, method in methods.items() if method})


def _call(
    label: str, method: Callable[..., Any], shape: Callable[..., tuple[int, ...]], *arguments: Any
) -> Floats:
    result = method(*(a.copy() if isinstance(a, np.ndarray) else a for a in arguments))
    values = np.ma.filled(result, np.nan) if np.ma.isMaskedArray(result) else np.asarray(result)
    if values.dtype.kind not in "fiu":
        raise PluginError(f"{label} must return real numbers, not {values.dtype.name}")
    if values.shape != shape(*arguments):
        raise PluginError(f"{label} returned shape {values.shape}, not {shape(*arguments)}")
    if np.isinf(values).any():
        raise PluginError(f"{label} returned infinities; use NaN where there is no value")
    if label.endswith(": sigma") and (values < 0).any():
        raise PluginError(f"{label} returned negative standard deviations")
    return np.array(values, np.float64)
