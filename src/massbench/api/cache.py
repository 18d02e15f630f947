"""Look at the result cache, or empty it."""

import pandas as pd

from massbench.running import cache


def cache_info() -> pd.DataFrame:
    """Say where the cached results are, and how much room they take.

    Returns
    -------
    DataFrame
        One row: the `folder`, the number of `results`, their `megabytes`, and the `limit` in
        megabytes, past which the least recently used are deleted.
    """
    sizes = [size for _, size, _ in cache.entries()]
    row = {
        "folder": str(cache.results_folder()),
        "results": len(sizes),
        "megabytes": sum(sizes) / 1e6,
        "limit": cache.SIZE_LIMIT // 10**6,
    }
    return pd.DataFrame([row])


def clear_cache() -> None:
    """Delete every cached result. Downloads stay."""
    cache.prune(0)
