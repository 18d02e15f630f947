"""K-fold cross-validation on one edition."""

import numpy as np

import massbench
from massbench import Benchmark, Settings, Trial

FOLDS, MOST_FOLDS = 5, 100


def pose(settings: Settings, folds: int = 0, data: str = "") -> Trial:
    settings = settings.overridden(folds=folds, data=data)
    dataset = massbench.load_dataset(settings.data)
    measured = dataset.masses.measured()
    count = FOLDS if settings.folds is None else settings.folds
    massbench.require_within("folds", count, 2, min(MOST_FOLDS, len(measured)))
    fold = np.random.default_rng(0).permutation(len(measured)) % count
    return Trial(
        heading=f"{count}-fold cross-validation on {dataset.label}",
        folds=tuple(massbench.hold_out(dataset, measured.where(fold == k)) for k in range(count)),
        notes=("This measures interpolation, and every table was fitted to most of these nuclei.",),
        record={"data": dataset.label, "folds": count},
        datasets=(dataset,),
        known=measured,
        in_sample=True,
        by_element=True,
    )


BENCHMARK = Benchmark(
    "cv",
    pose,
    "K-fold cross-validation",
    reads=("data", "folds"),
    default=False,
    limits={"folds": (2, MOST_FOLDS)},
)
