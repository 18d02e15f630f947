"""`random`: repeated random splits into training and test nuclei, and a learning curve."""

from dataclasses import replace

import numpy as np

import massbench
from massbench import Benchmark, Dataset, InputError, Settings, Split, Trial

CURVE_SHARES = (0.1, 0.2, 0.4, 0.6, 0.8)
CURVE_REPEATS = 3


def pose(
    settings: Settings, test: float = 0.2, repeats: int = 20, curve: bool = True, data: str = ""
) -> Trial:
    """Hold out the share `test` of the measured nuclei, drawn afresh for each repeat."""
    dataset = massbench.load_dataset(data or settings.data)
    folds = _splits(dataset, 1 - test, test, repeats)
    shares = [share for share in CURVE_SHARES if curve and share + test <= 1]
    return Trial(
        heading=f"{repeats} random splits of {dataset.label}: trained on {len(folds[0].train)} "
        f"nuclei, tested on the other {len(folds[0].test)}",
        folds=folds,
        notes=("This measures interpolation, and every table was fitted to most of these nuclei.",),
        record={"data": dataset.label, "test": test, "repeats": repeats},
        datasets=(dataset,),
        known=dataset.masses.measured(),
        in_sample=True,
        by_element=True,
        repeated=True,
        curve={s: _splits(dataset, s, test, min(repeats, CURVE_REPEATS)) for s in shares},
    )


def _splits(dataset: Dataset, train: float, test: float, repeats: int) -> tuple[Split, ...]:
    """Each repeat tests the same nuclei whatever the training share, so that only that varies."""
    measured = dataset.masses.measured()
    tested, unused = (round(share * len(measured)) for share in (test, 1 - train))
    if tested == 0 or unused == len(measured):
        raise InputError(f"random: {dataset.label} has too few nuclei to split")
    orders = (np.random.default_rng(seed).permutation(len(measured)) for seed in range(repeats))
    return tuple(
        replace(
            massbench.hold_out(dataset, measured.where(order < max(unused, tested))),
            test=measured.where(order < tested),
        )
        for order in orders
    )


BENCHMARK = Benchmark(
    "random",
    pose,
    "repeated random train/test splits, with a learning curve",
    reads=("data",),
    default=False,
    limits={"test": (0.01, 0.95), "repeats": (2, 500)},
)
