"""`rim`: hold out the outermost measured isotopes of each element."""

from enum import StrEnum

import numpy as np

import massbench
from massbench import Benchmark, InputError, Settings, Trial


class Side(StrEnum):
    """Which end of each isotopic chain is held out."""

    BOTH = "both"
    NEUTRON = "neutron"
    PROTON = "proton"


def pose(settings: Settings, depth: int = 4, side: str = "", data: str = "") -> Trial:
    """Hold out each isotope less than `depth` neutrons from an end of its measured chain."""
    typed = (side or settings.side or Side.BOTH).lower().removesuffix("-rich")
    if typed not in list(Side):
        raise massbench.unknown("side", typed, Side)
    dataset = massbench.load_dataset(data or settings.data)
    measured = dataset.masses.measured()
    # Masses are sorted by Z and N, so a chain's ends are its first and last rows.
    lightest = measured.n[np.searchsorted(measured.z, measured.z, "left")]
    heaviest = measured.n[np.searchsorted(measured.z, measured.z, "right") - 1]
    held = (heaviest - measured.n < depth) & (typed != Side.PROTON)
    held |= (measured.n - lightest < depth) & (typed != Side.NEUTRON)
    if held.all():
        raise InputError(f"rim: depth {depth} leaves nothing of {dataset.label} to train on")

    split = massbench.hold_out(dataset, measured.where(held))
    where = "each end" if typed == Side.BOTH else f"the {typed}-rich end"
    return Trial(
        heading=f"{dataset.label} without the last {depth} neutron numbers at {where} of every "
        f"chain: trained on {len(split.train)} nuclei, tested on those held out",
        folds=(split,),
        notes=("Most tables were fitted to these nuclei: only the learners extrapolate here.",),
        record={"data": dataset.label, "depth": depth, "side": typed},
        datasets=(dataset,),
        known=measured,
        in_sample=True,
        by_element=True,
        by_distance=True,
    )


BENCHMARK = Benchmark(
    "rim",
    pose,
    "the outermost measured isotopes of each element, held out",
    reads=("data", "side"),
    default=False,
    limits={"depth": (1, 15)},
)
