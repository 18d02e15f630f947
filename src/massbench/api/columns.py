"""The columns of a leaderboard, in order, with their types."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

_TEXT, _COUNT, _FLAG, _NUMBER = "object", "Int64", "boolean", "float64"

LEADERBOARD = {
    **dict.fromkeys(("benchmark", "model", "learner", "status", "note"), _TEXT),
    "rank": _COUNT,
    "seen_test": _FLAG,
    **dict.fromkeys(("n_train", "n_test"), _COUNT),
    **dict.fromkeys(("rms_train", "rms_test", "rms_all"), _NUMBER),
    "n_ranked": _COUNT,
    **dict.fromkeys(("rms_ranked", "coverage_68", "coverage_95", "p_value"), _NUMBER),
    "tied_with_leader": _FLAG,
    **dict.fromkeys(("seeds", "n_scored"), _COUNT),
    **dict.fromkeys(("rms_scored", "rms_spread", "rms_low", "rms_high", "mean_error"), _NUMBER),
    **dict.fromkeys(("model_error", "chi2", "interval_score", "rms_loo"), _NUMBER),
    **dict.fromkeys(("n_sn", "n_s2n", "n_qalpha"), _COUNT),
    **dict.fromkeys(("rms_sn", "rms_s2n", "rms_qalpha"), _NUMBER),
    "parameters": _TEXT,
    "by_distance": _TEXT,
}


def leaderboard_frame(rows: Sequence[dict[str, Any]]) -> pd.DataFrame:
    """The rows with every column present, and after them a benchmark's own scores."""
    extra = {name: _NUMBER for row in rows for name in row if name not in LEADERBOARD}
    return pd.DataFrame(
        {
            name: pd.Series([row.get(name) for row in rows], dtype=dtype)
            for name, dtype in (LEADERBOARD | extra).items()
        }
    )
