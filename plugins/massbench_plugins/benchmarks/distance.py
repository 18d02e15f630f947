"""Extrapolation: one model stands in for experiment, out to its own far edge."""

from functools import partial

import numpy as np

import massbench
from massbench import Bools, InputError, Masses, Model, Settings, Split, Trial

TRUTH, BUNDLED_TRUTH = "frdm12", "frdm95"
LOWEST_Z, HIGHEST_Z, MAX_DISTANCE = 28, 100, 30
SIDES = ("both", "neutron", "proton")
# A part of a table that gets no further than this from the measured region is no use as a truth.
LEAST_REACH = 10

CAVEAT = (
    "A table cannot refit, so its figure is agreement with {truth}, not with nature: "
    "read what each learner gains on its model."
)


def pose(settings: Settings) -> Trial:
    side = (settings.side or "both").lower().removesuffix("-rich")
    if side not in SIDES:
        raise massbench.unknown("side", side, SIDES)
    reach = MAX_DISTANCE if settings.max_distance is None else settings.max_distance
    massbench.require_within("max-distance", reach, 1, 1000)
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
        tested &= _neutron_rich(pseudo, measured) == (side == "neutron")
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
    )


def _truth(settings: Settings) -> tuple[Model, list[str]]:
    truth = settings.truth or settings.models[TRUTH]
    if truth.combines:
        raise InputError(
            f"{truth.name} is made of other models and cannot be the truth: try {TRUTH}"
        )
    if truth.partial and settings.truth is None:
        note = f"The truth is {BUNDLED_TRUTH}, since the paper's {TRUTH} is not downloaded."
        return settings.models[BUNDLED_TRUTH], [note]
    return truth, [f"The truth is the bundled part of {truth.name}: {truth.state}."] * truth.partial


def _neutron_rich(pseudo: Masses, measured: Masses) -> Bools:
    """Above the mean N of the element's measured isotopes."""
    size = max(pseudo.z.max(), measured.z.max()) + 1
    total, count = np.bincount(measured.z, measured.n, size), np.bincount(measured.z, None, size)
    return np.asarray(pseudo.n * count[pseudo.z] > total[pseudo.z])


def _bound(pseudo: Masses) -> Bools:
    """No separation energy that the truth gives is negative."""
    differences = (massbench.DIFFERENCES[name] for name in ("sn", "s2n", "sp", "s2p"))
    unbound = [difference.of(pseudo.at, pseudo.z, pseudo.n) <= 0 for difference in differences]
    return np.asarray(~np.any(unbound, axis=0))
