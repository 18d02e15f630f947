"""The paper's two benchmarks, and cross-validation."""

import massbench
from massbench import Benchmark, Settings, Trial
from massbench_plugins.benchmarks import cv, distance


def pose_rms(settings: Settings, split: str = "") -> Trial:
    return massbench.time_split(split or settings.split or "paper")


@massbench.hookimpl
def massbench_benchmarks() -> list[Benchmark]:
    return [
        Benchmark("rms", pose_rms, "error on masses measured after the training set", ("split",)),
        Benchmark(
            "distance",
            distance.pose,
            "error against a stand-in truth, far from the measured region",
            ("truth", "data", "side", "bound", "max_distance"),
            limits={"max_distance": (1, distance.FURTHEST)},
        ),
        Benchmark(
            "cv",
            cv.pose,
            "K-fold cross-validation",
            ("data", "folds"),
            default=False,
            limits={"folds": (2, cv.MOST_FOLDS)},
        ),
    ]
