"""The fence around a plugin's predictor: it gets copies, and what it returns is checked."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from massbench.errors import PluginError
from massbench.models.interfaces import Component, Context, Model, Residuals
from massbench.physics.arrays import Floats, Ints
from massbench.physics.auxiliary import Auxiliary
from massbench.physics.forms import Covariance, Function
from massbench.physics.masses import Masses
from massbench.progress import plugin_code

_LARGEST_ENERGY = 1e10  # beyond any binding energy even in eV, and safe to square
_PAIRS_AT_ONCE = 500_000


@dataclass(frozen=True)
class Fitted:
    """A predictor's methods, with None for those that it does not offer."""

    predict: Function
    sigma: Function | None = None
    covariance: Covariance | None = None
    covariance_matrix: Covariance | None = None
    sample: Callable[[Ints, Ints, int, np.random.Generator], Floats] | None = None
    leave_one_out: Callable[[], Floats] | None = None
    nuclides: Callable[[], tuple[Ints, Ints]] | None = None
    parameters: Mapping[str, float] | None = None
    estimator: Any = None
    """What `fit` returned, or that one's `estimator`. For a corrected model, the learner's."""
    base: "Fitted | None" = None
    """For a corrected model, the model alone."""
    model: Model | None = None
    """What was fitted, if it is a model."""
    auxiliary: Auxiliary = field(default_factory=Auxiliary)
    """What it was handed beside its training data."""


def fit_checked(component: Component, data: Masses | Residuals, context: Context) -> Fitted:
    """Fit a model or learner. The context's models reach it only if it `combines`."""
    members = context.models.values() if component.combines else ()
    models = {m.name: replace(m, fit=MemberFit(m, context.seed)) for m in members}
    if isinstance(data, Masses):
        data = data.where(np.ones(len(data), bool))  # a copy: attributes can be forced
    with plugin_code(component.name):
        predictor = component.fit(data, replace(context, models=models))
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

    rows, covariance = len(data.z), offered("covariance")
    matrix = offered("covariance_matrix", lambda z1, n1, z2, n2: (len(z1), len(z2)))
    return Fitted(
        predict=fence("predict", predict, lambda z, n: z.shape),
        sigma=offered("sigma"),
        covariance=covariance,
        covariance_matrix=matrix or (covariance and partial(_all_pairs, covariance)),
        sample=offered("sample", lambda z, n, count, rng: (count, len(z))),
        leave_one_out=offered("leave_one_out", lambda: (rows,)),
        nuclides=getattr(predictor, "nuclides", None),
        parameters=_numbers(getattr(predictor, "parameters", None)),
        estimator=getattr(predictor, "estimator", predictor),
        auxiliary=context.auxiliary,
    )


def _all_pairs(covariance: Covariance, z1: Ints, n1: Ints, z2: Ints, n2: Ints) -> Floats:
    matrix = np.empty((len(z1), len(z2)))
    for start in range(0, matrix.size, _PAIRS_AT_ONCE):
        pairs = np.arange(start, min(start + _PAIRS_AT_ONCE, matrix.size))
        i, j = np.divmod(pairs, len(z2))
        matrix[i, j] = covariance(z1[i], n1[i], z2[j], n2[j])
    return matrix


def _numbers(parameters: object) -> dict[str, float]:
    pairs = parameters.items() if isinstance(parameters, Mapping) else ()
    return {str(k): float(v) for k, v in pairs if isinstance(v, int | float) and np.isfinite(v)}


@dataclass(frozen=True)
class MemberFit:
    """The `fit` of a model in `context.models`, with the seed of the fit that it is a member of."""

    model: Model
    seed: int

    def __call__(self, train: Masses, context: Context) -> SimpleNamespace:
        methods = vars(fit_checked(self.model, train, context)) | {"estimator": None}
        return SimpleNamespace(**{name: method for name, method in methods.items() if method})


def _call(
    label: str, method: Callable[..., Any], shape: Callable[..., tuple[int, ...]], *arguments: Any
) -> Floats:
    with plugin_code(label):
        result = method(*(a.copy() if isinstance(a, np.ndarray) else a for a in arguments))
    values = np.ma.filled(result, np.nan) if np.ma.isMaskedArray(result) else np.asarray(result)
    if values.dtype.kind not in "fiu":
        raise PluginError(f"{label} must return real numbers, not {values.dtype.name}")
    if values.shape != shape(*arguments):
        raise PluginError(f"{label} returned shape {values.shape}, not {shape(*arguments)}")
    if np.isinf(values).any():
        raise PluginError(f"{label} returned infinities; use NaN where there is no value")
    power = 2 if label.endswith(("covariance", "covariance_matrix")) else 1
    if (np.abs(values) > _LARGEST_ENERGY**power).any():
        largest = np.nanmax(np.abs(values))
        raise PluginError(f"{label} returned {largest:.3g}, beyond any energy: did it overflow?")
    if label.endswith(": sigma") and (values < 0).any():
        raise PluginError(f"{label} returned negative standard deviations")
    return np.array(values, np.float64)
