"""The array types at every seam."""

import hashlib
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Bools: TypeAlias = NDArray[np.bool_]


def frozen(values: ArrayLike, dtype: DTypeLike) -> NDArray[Any]:
    """A one-dimensional copy that nobody can write to, since `bytes` hold its data."""
    return np.frombuffer(np.asarray(values, dtype).tobytes(), dtype)


def checksum(*arrays: NDArray[Any]) -> str:
    """The SHA-256 of the arrays' values."""
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()


def fill_where(mask: Bools, function: Callable[..., Floats], *arrays: NDArray[Any]) -> Floats:
    """Evaluate a function only where it holds, and give NaN elsewhere.

    Parameters
    ----------
    mask : array of bool
        Where the function holds. If that is nowhere, it is not called.
    function : callable
        Takes the masked `arrays`, and gives a number for each element.
    *arrays : array
        Its arguments, each of the shape of `mask`.

    Returns
    -------
    array of float
        Of the shape of `mask`.
    """
    values = np.full(mask.shape, np.nan)
    if mask.any():
        values[mask] = function(*(array[mask] for array in arrays))
    return values
