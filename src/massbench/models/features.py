"""The inputs of a regressor: built-in features by name, and functions of the user's own."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from massbench.errors import InputError, PluginError
from massbench.physics.arrays import Floats, Ints
from massbench.physics.shells import FEATURES, feature_names

FeatureFunction: TypeAlias = Callable[[Ints, Ints], ArrayLike]
Feature: TypeAlias = str | FeatureFunction
FeatureChoice: TypeAlias = Feature | Iterable[Feature] | Mapping[str, Feature]


@dataclass(frozen=True)
class Features:
    """Functions of (z, n), each giving one column or several, with their names for messages."""

    functions: Mapping[FeatureFunction, str]

    @classmethod
    def of(cls, choice: FeatureChoice) -> "Features":
        """From `"paper+pairing"`, a function, or a list or mapping of those."""
        if isinstance(choice, Mapping):
            labelled = [(str(label), item) for label, item in choice.items()]
        else:
            items = (
                choice if isinstance(choice, Iterable) and not isinstance(choice, str) else [choice]
            )
            labelled = [
                (getattr(f, "__name__", "") + f" (number {i})", f) for i, f in enumerate(items, 1)
            ]
        if isinstance(choice, set | frozenset):
            raise InputError("features: a set has no order, so give a list")
        functions: dict[FeatureFunction, str] = {}
        for label, item in labelled:
            if isinstance(item, str):
                functions |= {FEATURES[name]: name for name in feature_names(item)}
            elif callable(item):
                functions[item] = label
            else:
                raise InputError(f"a feature is a name or a function of (z, n), not {item!r}")
        if not functions:
            raise InputError('features is empty: give some, as in features=["z", "n"]')
        return cls(functions)

    def matrix(self, z: Ints, n: Ints) -> Floats:
        """A row for each nuclide."""
        return np.column_stack([self._columns(function, z, n) for function in self.functions])

    def require_local(self, z: Ints, n: Ints) -> None:
        """Refuse a feature that depends on the other nuclides, as `z / z.max()` does.

        It would mean one thing in training and another in each prediction.
        """
        half = slice(len(z) // 2 + 1)
        for function, label in self.functions.items():
            together = self._columns(function, z, n)[half]
            apart = self._columns(function, z[half], n[half])
            if together.shape != apart.shape or not np.allclose(together, apart, equal_nan=True):
                raise PluginError(
                    f"feature {label} changes with the other nuclides that it is asked for: "
                    "scale by fixed numbers, or with a scaler in a pipeline"
                )

    def _columns(self, function: FeatureFunction, z: Ints, n: Ints) -> Floats:
        result = function(z.copy(), n.copy())
        values = np.asarray(result, np.float64)
        if isinstance(result, list | tuple) and values.ndim == 2:
            values = values.T  # a list of columns
        if values.ndim not in (1, 2) or len(values) != len(z):
            raise PluginError(
                f"feature {self.functions[function]} returned shape {np.shape(result)} for "
                f"{len(z)} nuclides: give an array with a row for each, or a list of columns"
            )
        return values
