"""Which masses to measure next, so that a target becomes as certain as it can."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

import numpy as np
import pandas as pd

from massbench.analysis.greedy import Choice, choose
from massbench.analysis.regions import Selection, existing
from massbench.data.datasets import Dataset
from massbench.errors import InputError
from massbench.physics.arrays import Bools, Floats, Ints, checksum
from massbench.physics.chart import isotopic_distance
from massbench.physics.energies import to_mass_excess
from massbench.physics.forms import LinearForm
from massbench.physics.masses import Masses, in_range
from massbench.physics.observables import DIFFERENCES, Observable
from massbench.predictions.algebra import distinct, side_by_side
from massbench.predictions.columns import nuclide_columns
from massbench.predictions.predictor import MassPredictor
from massbench.predictions.rprocess import Conditions
from massbench.predictions.selection import some_names
from massbench.progress import log

MASS = Observable("mass", {(0, 0): 1}, label="mass", latex="M")

REACH, FRONTIER = 3, 5
"""By default, candidates and targets lie within so many neutrons of a measured isotope."""


@dataclass(frozen=True, eq=False)
class Plan:
    """What `plan` gives. A gain is the fall in the target's mean variance, in MeV².

    Attributes
    ----------
    measurements : DataFrame
        The chosen nuclides in order, each with its ``gain`` once those before it are measured,
        and the ``target_sigma`` that is then left. It carries the record of the run.
    targets : DataFrame
        Each quantity of the target, with its ``sigma`` now and ``sigma_after`` them all.
    candidates : DataFrame
        Every candidate with its ``gain_alone``, the best first.
    data : Dataset
        The measurements so far.
    """

    measurements: pd.DataFrame
    targets: pd.DataFrame = field(repr=False)
    candidates: pd.DataFrame = field(repr=False)
    data: Dataset = field(repr=False)


@dataclass(frozen=True)
class Question:
    """What is to be known better, and what can be measured. None stands for the default."""

    target: Selection | None
    observables: Sequence[Observable]
    candidates: Selection | None
    max_distance: int | None
    precision: float
    count: int
    conditions: Conditions


def make_plan(predictor: MassPredictor, question: Question) -> Plan:
    """Rank the candidates, and choose among them greedily."""
    predictor.require_covariance()
    form, targets = _targets(predictor, question)
    z, n = _candidates(predictor, question)
    old_sigma = predictor.train.sigma_at(z, n)
    # A remeasurement takes the old value's place, so it adds only the difference in weight.
    noise = 1 / (question.precision**-2.0 - np.nan_to_num(old_sigma**-2))

    def compute() -> dict[str, Floats | Ints]:
        return asdict(choose(predictor.uncached().surface, form, z, n, noise, question.count))

    asked = (form.checksum, checksum(z, n, noise), question.count)
    choice = Choice(**predictor.recall(compute, "plan", *asked))
    if not len(choice.chosen):
        raise InputError(f"to {predictor.name}, no candidate tells anything about this target")

    candidates = pd.DataFrame(nuclide_columns(z, n)).assign(
        mass_excess=to_mass_excess(z, n, predictor.surface.binding_energy(z, n)),
        sigma=np.sqrt(choice.candidate_variances),
        measured_sigma=old_sigma,
        distance=pd.Series(_distance(predictor, z, n)).astype("Int64"),
        gain_alone=choice.gains_alone,
    )
    variance = choice.variances_before.mean()
    measurements = candidates.iloc[choice.chosen].assign(
        gain=choice.gains,
        share=choice.gains / variance,
        target_sigma_before=np.sqrt(variance),
        target_sigma=np.sqrt(np.maximum(variance - choice.gains.cumsum(), 0)),
    )
    targets["sigma"] = np.sqrt(choice.variances_before)
    targets["sigma_after"] = np.sqrt(choice.variances_after)
    ranked = candidates.sort_values("gain_alone", ascending=False, kind="stable", ignore_index=True)
    return Plan(measurements.reset_index(drop=True), targets, ranked, predictor.data)


def _targets(predictor: MassPredictor, question: Question) -> tuple[LinearForm, pd.DataFrame]:
    """The target's quantities as one form, and a row for each."""
    target, wanted = question.target, dict[Observable, list[tuple[Ints, Ints]]]()

    def want(default: Observable, z: Ints, n: Ints) -> None:
        for observable in question.observables or [default]:
            wanted.setdefault(observable, []).append((z, n))

    if target is None:
        z, n = predictor.model_surface.extent()
        near = np.isin(_distance(predictor, z, n), range(1, FRONTIER + 1))
        want(MASS, *existing(predictor, z[near], n[near]))
    else:
        want(MASS, target.z, target.n)
    for region in target.regions if target else ():
        z, n = region.nuclides(predictor, question.conditions)
        if region.on_path and not question.observables:
            # A peak stays where it is while its S2n is above the threshold, and the next below.
            want(DIFFERENCES["s2n"], np.r_[z, z], np.r_[n, n + 2])
        else:
            want(MASS, z, n)

    forms, rows = [], []
    for observable, parts in wanted.items():
        z, n, _ = distinct(*np.hstack(parts))
        defined = np.isfinite(observable.of(predictor.surface.binding_energy, z, n))
        lacking = ~defined & (target is not None and target.names(z, n))
        if lacking.any() or (len(z) and not defined.any()):
            lacking = lacking if lacking.any() else ~defined
            names = some_names(z[lacking], n[lacking])
            raise InputError(f"{predictor.name} has no {observable.label} for the target {names}")
        z, n = z[defined], n[defined]
        forms.append(observable.form(z, n))
        rows.append(pd.DataFrame({"observable": observable.name} | nuclide_columns(z, n)))
    rows = [part for part in rows if len(part)]
    if not rows:
        raise InputError(f"{predictor.name} has no unmeasured nuclide nearby: give a --target")
    return side_by_side(forms), pd.concat(rows, ignore_index=True)


def _candidates(predictor: MassPredictor, question: Question) -> tuple[Ints, Ints]:
    """The nuclides that may be measured, and that would be known better if they were."""
    listed, limit, target = question.candidates, question.max_distance, question.target
    if listed:
        z, n = listed.nuclides(predictor, question.conditions)
    else:
        z, n = predictor.model_surface.extent()
        near = _distance(predictor, z, n) <= (REACH if limit is None else limit)
        z, n = existing(predictor, z[near], n[near])
        if target and limit is None:
            z, n, _ = distinct(np.r_[z, target.z], np.r_[n, target.n])

    predicted = in_range(z, n) & np.isfinite(predictor.model_surface.binding_energy(z, n))
    reasons: dict[str, Bools] = {
        f"{predictor.name} does not predict them": ~predicted,
        f"they are known to {question.precision:g} MeV already": _known_to(
            predictor.train, question.precision, z, n
        ),
    }
    if limit is not None:
        reasons[f"their distance is over {limit}"] = ~(_distance(predictor, z, n) <= limit)
    keep = ~np.any(list(reasons.values()), axis=0)
    if not keep.any():
        causes = " or ".join(reason for reason, applies in reasons.items() if applies.any())
        raise InputError(f"no candidate is left: {causes or 'none lies within that distance'}")
    for reason, applies in reasons.items():
        if listed and (named := applies & listed.names(z, n)).any():
            log.warning("not candidates, as %s: %s", reason, some_names(z[named], n[named]))
    return z[keep], n[keep]


def _known_to(measured: Masses, precision: float, z: Ints, n: Ints) -> Bools:
    return measured.where(measured.sigma <= precision * (1 + 1e-9)).holds(z, n)


def _distance(predictor: MassPredictor, z: Ints, n: Ints) -> Floats:
    return isotopic_distance(z, n, predictor.data.masses.without_estimates())
