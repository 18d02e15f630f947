"""`rms`: train on one edition, and test on the masses that were first measured after it."""

import massbench
from massbench import Benchmark, Settings, Trial


def pose(settings: Settings, split: str = "") -> Trial:
    return massbench.time_split(split or settings.split or "paper")


BENCHMARK = Benchmark(
    "rms",
    pose,
    "error on masses measured after the training set",
    reads=("split",),
)
