"""The array types at every seam."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Bools: TypeAlias = NDArray[np.bool_]


def frozen(values: ArrayLike, dtype: DTypeLike) -> NDArray[Any]:
    """A one-dimensional copy that nobody can write to, since `bytes` hold its data."""
    return np.frombuffer(np.asarray(values, dtype).tobytes(), dtype)
