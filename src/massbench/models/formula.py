"""Models that are formulas, refitted to each training set."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from massbench.errors import InputError, PluginError
from massbench.models.interfaces import Context, Model
from massbench.models.parameters import defaults
from massbench.physics.arrays import Floats, Ints, fill_where
from massbench.physics.masses import Masses, in_range


@dataclass(frozen=True)
class Formula:
    """A function of (z, n) at fixed parameters, NaN for Z or N below 8."""

    function: Callable[..., Floats]
    parameters: Mapping[str, float]

    def predict(self, z: Ints, n: Ints) -> Floats:
        return fill_where(in_range(z, n), self._evaluate, z, n)

    def _evaluate(self, z: Ints, n: Ints) -> Floats:
        result = np.asarray(self.function(*self._arguments(z, n), **self.parameters))
        if result.shape != z.shape or result.dtype.kind not in "fiu":
            raise PluginError(
                f"the formula must return one real number for each of {len(z)} "
                f"nuclides, not {result.dtype.name} of shape {result.shape}"
            )
        return result

    def _arguments(self, z: Ints, n: Ints) -> list[Ints]:
        """Z and N, or whichever two of Z, N and A the function names."""
        known = {"z": z, "n": n, "a": z + n}
        names = [name.lower() for name in inspect.signature(self.function).parameters][:2]
        return [known[name] for name in names] if len(known.keys() & names) == 2 else [z, n]


def formula(
    name: str, function: Callable[..., Floats], *, refit: bool = True, **about: Any
) -> Model:
    """Make a model of a mass formula.

    Parameters
    ----------
    name : str
        The model's name.
    function : callable
        ``function(z, n, a=1.0, b=2.0)`` gives binding energies in MeV for arrays of nuclides. Its
        first two arguments are any two of `z`, `n` and `a`. Keywords with numbers as defaults are
        free parameters.
    refit : bool
        Whether the free parameters are refitted to each training set, by unweighted least squares
        from their defaults.
    **about
        Any other field of `Model`, such as `reference`, `family` or `edition`.

    Returns
    -------
    Model
        It holds for Z, N ≥ 8.

    Examples
    --------
    >>> import massbench
    >>> def drop(z, a, volume=15.8, surface=18.3, coulomb=0.71, symmetry=23.2):
    ...     shape = surface * a ** (2 / 3) + coulomb * z**2 / a ** (1 / 3)
    ...     return volume * a - shape - symmetry * (a - 2 * z) ** 2 / a
    >>> board = massbench.compare(massbench.formula("drop", drop), "none", "rms")
    >>> int(board["n_test"][0])
    71
    """
    numbers = {k: v for k, v in defaults(function).items() if _is_number(v)}
    start = {key: float(value) for key, value in numbers.items()} if refit else {}
    for key, value in defaults(function).items():
        if refit and not start and isinstance(value, tuple | list | np.ndarray):
            raise InputError(
                f"{name}: {key} cannot be refitted: give each number a keyword, or set refit=False"
            )

    def fit(train: Masses, context: Context) -> Formula:
        return Formula(function, _least_squares(function, start, train) if start else {})

    return Model(name, fit, **{"refits": bool(start), "coverage": "Z, N >= 8", **about})


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | np.number) and not isinstance(value, bool)


def _least_squares(
    function: Callable[..., Floats], start: dict[str, float], train: Masses
) -> dict[str, float]:
    from scipy.optimize import least_squares

    first = Formula(function, start).predict(train.z, train.n)
    if np.isinf(first).any():
        raise PluginError("the formula returned infinities; use NaN where there is no value")
    train = train.where(np.isfinite(first))
    if len(train) <= len(start):
        raise InputError(f"{len(train)} training nuclei cannot fix {len(start)} parameters")

    def named(values: Floats) -> dict[str, float]:
        return dict(zip(start, values.tolist(), strict=True))

    def misfit(values: Floats) -> Floats:
        return Formula(function, named(values)).predict(train.z, train.n) - train.binding_energy

    result = least_squares(misfit, list(start.values()), "3-point", x_scale="jac", ftol=1e-12)
    if not result.success:
        raise PluginError(f"the fit did not converge ({result.message}): try other defaults")
    return named(result.x)
