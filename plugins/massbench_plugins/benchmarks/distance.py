"""Extrapolation: one model stands in for experiment, out to its own far edge."""

from functools import partial

import numpy as np

import massbench
from massbench import Benchmark, Bools, InputError, Masses, Model, Settings, Split, Trial

TRUTH, BUNDLED_TRUTH = "frdm12", "frdm95"
LOWEST_Z, HIGHEST_Z, MAX_DISTANCE, FURTHEST = 28, 100, 30, 1000
SIDES = ("both", "neutron", "proton")
# A part of a table that gets no further than this from the measured region is no use as a truth.
LEAST_REACH = 10

CAVEAT = (
    "A table cannot refit, so its figure is agreement with {truth}, not with nature: "
    "read what each learner gains on its model."
)


def pose(
    settings: Settings,
    truth: str = "",
    side: str = "",
    bound: bool = False,
    max_distance: int = 0,
    data: str = "",
) -> Trial:
    named = settings.models.get(truth) or settings.models.get(truth.lower())
    if truth and not named:
        raise massbench.unknown("truth", truth, settings.models)
    return _trial(
        settings.overridden(
            truth=named, side=side, bound=bound, max_distance=max_distance, data=data
        )
    )


def _trial(settings: Settings) -> Trial:
    side = (settings.side or "both").lower().removesuffix("-rich")
    if side not in SIDES:
        raise massbench.unknown("side", side, SIDES)
    reach = MAX_DISTANCE if settings.max_distance is None else settings.max_distance
    massbench.require_within("max-distance", reach, 1, FURTHEST)
    truth, notes = _truth(settings)
    dataset = massbench.load_dataset(settings.data)
    measured = dataset.masses.measured()
    pseudo = massbench.tabulate_model(truth, measured)

    distance = massbench.isotopic_distance(pseudo.z, pseudo.n, measured)
    tested = (pseudo.z >= LOWEST_Z) & (pseudo.z <= HIGHEST_Z) & (distance >= 1)
    if truth.partial and not (distance[tested] >= LEAST_REACH).any():
        raise massbench.UnavailableError(f"truth {truth.name}: {truth.state}. Run: {truth.remedy}")
    tested &= distance <= reach
    if side != "both":
        tested &= massbench.neutron_rich(pseudo.z, pseudo.n, measured) == (side == "neutron")
    if settings.bound:
        tested &= _bound(pseudo)
    train = pseudo.where(measured.holds(pseudo.z, pseudo.n))
    if not (tested.any() and len(train)):
        raise InputError(
            f"truth {truth.name} needs nuclei both inside the measured region and outside it, "
            f"with {LOWEST_Z} <= Z <= {HIGHEST_Z}: try {BUNDLED_TRUTH}"
        )

    which = ("bound " if settings.bound else "") + ("" if side == "both" else f"{side}-rich ")
    return Trial(
        heading=f"truth {truth.name}: trained on its values for {len(train)} nuclei of "
        f"{dataset.label}, tested on its {which}nuclei 1 to {reach} neutrons away "
        f"({LOWEST_Z} <= Z <= {HIGHEST_Z})",
        # Nothing measured may go with a model's values, so the split has no auxiliary data.
        folds=(Split(train, pseudo.where(tested)),),
        notes=(*notes, CAVEAT.format(truth=truth.name)),
        record={
            "truth": truth.name,
            "data": dataset.label,
            "side": side,
            "bound": bool(settings.bound),
            "max_distance": reach,
        },
        datasets=(dataset,),
        known=train.updated(pseudo.where(tested)),
        truth=truth,
        min_coverage=0.8,
        distance=partial(massbench.isotopic_distance, measured=measured),
        by_element=True,
        known_as=(f"truth {truth.name}",),
    )


def _truth(settings: Settings) -> tuple[Model, list[str]]:
    truth = settings.truth or settings.models[TRUTH]
    if truth.combines:
        raise InputError(
            f"{truth.name} is made of other models and cannot be the truth: try {TRUTH}"
        )
    if "damaged" in truth.state:
        raise massbench.UnavailableError(f"truth {truth.name}: {truth.state}. Run: {truth.remedy}")
    if truth.partial and settings.truth is None:
        note = f"The truth is {BUNDLED_TRUTH}, since the paper's {TRUTH} is not downloaded."
        return settings.models[BUNDLED_TRUTH], [note]
    if truth.partial:
        return truth, [f"The truth is the bundled part of {truth.name}: {truth.state}."]
    return truth, []


def _bound(pseudo: Masses) -> Bools:
    """No separation energy that the truth gives is negative."""
    differences = (massbench.DIFFERENCES[name] for name in ("sn", "s2n", "sp", "s2p"))
    unbound = [difference.of(pseudo.at, pseudo.z, pseudo.n) <= 0 for difference in differences]
    return np.asarray(~np.any(unbound, axis=0))


BENCHMARK = Benchmark(
    "distance",
    pose,
    "error against a stand-in truth, far from the measured region",
    reads=("truth", "data", "side", "bound", "max_distance"),
    limits={"max_distance": (1, FURTHEST)},
)
