"""Where a line on the chart falls over joint draws of the masses."""

from dataclasses import dataclass

import numpy as np

from massbench.physics.arrays import Floats

DRAWS = 2000
"""With so many, a probability is good to about 0.01."""

_TAIL = 0.025


@dataclass(frozen=True)
class Range:
    """The central 95% of an element's N, and how often the draws give the central value."""

    low: float = np.nan
    high: float = np.nan
    probability: float = np.nan


def central_range(drawn: Floats, centre: float) -> Range:
    """The range of the drawn N, which is ±inf where a draw falls beyond either end of the table.

    It is widened, if need be, to hold the central value. An end beyond the table is NaN.
    """
    ends = np.quantile(drawn, [_TAIL, 1 - _TAIL], method="inverted_cdf")
    ends = np.array([np.fmin(ends[0], centre), np.fmax(ends[1], centre)])
    low, high = np.where(np.isfinite(ends), ends, np.nan).tolist()
    return Range(low, high, float(np.mean(drawn == centre)) if np.isfinite(centre) else np.nan)
