"""New masses beside the previous values and the predictions: the results of a measurement."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from massbench.analysis.blinding import blind_predictions, learns
from massbench.analysis.changes import changed_masses, neighbour_changes, observable_trends
from massbench.data.datasets import Dataset
from massbench.errors import InputError, counted
from massbench.physics.energies import to_mass_excess
from massbench.physics.masses import Masses
from massbench.physics.observables import Observable
from massbench.predictions.columns import nuclide_columns
from massbench.predictions.predictor import MassPredictor
from massbench.predictions.selection import some_names
from massbench.progress import log

MOST_NUCLIDES = 500
"""With more held out of its training at once, a model is no longer the one that users get."""

_OF_EACH_MODEL = ["predicted", "predicted_sigma", "deviation", "deviation_in_sigma", "blind"]


@dataclass(frozen=True, eq=False)
class Assessment:
    """What `assess` gives. Energies are in MeV, and a shift is the new value less the old.

    Attributes
    ----------
    masses : DataFrame
        A row for each nuclide of the file: the new mass excess, the previous one, and the
        predictions. It carries the record of the run.
    predictions : DataFrame
        A row for each nuclide and model, with whether the prediction is blind.
    trends : DataFrame
        The rows of `observables`, and the unchanged values beside them on their chains.
    neighbours : DataFrame
        The predictions of the unmeasured nuclides nearby, before and after training on the new
        masses, those that tighten most first. Empty if no model learns from measurements.
    data : Dataset
        The previous measurements.
    """

    masses: pd.DataFrame
    predictions: pd.DataFrame = field(repr=False)
    trends: pd.DataFrame = field(repr=False)
    neighbours: pd.DataFrame = field(repr=False)
    data: Dataset = field(repr=False)

    @property
    def observables(self) -> pd.DataFrame:
        """A row for each value of an observable that the new masses change: before and after."""
        rows = self.trends[self.trends["changed"]]
        return rows.drop(columns=["changed", "along"]).reset_index(drop=True)


def assess_masses(
    newer: Dataset, predictors: Sequence[MassPredictor], observables: Sequence[Observable]
) -> Assessment:
    """Set `newer` against the data that the predictors share."""
    before = predictors[0].data
    if len(newer.masses) + len(newer.differences) > MOST_NUCLIDES:
        raise InputError(
            f"{newer.label} has {len(newer.masses) + len(newer.differences)} values, and assess "
            f"takes {MOST_NUCLIDES} at most: to score models on more, use compare --split"
        )
    after = before.updated(newer)
    changed = changed_masses(before.masses, after.masses)
    new = before.implied(newer)
    _account_for_the_rest(newer, new, before)

    each = [blind_predictions(predictor, new) for predictor in predictors]
    masses = _beside_previous(new, before.masses)
    masses["from_difference"] = ~newer.masses.without_estimates().holds(new.z, new.n)
    masses["adopted"] = changed.holds(new.z, new.n)
    columns = [masses, each[0][["model", *_OF_EACH_MODEL]]]
    for predictor, rows in zip(predictors[1:], each[1:], strict=True):
        columns.append(rows[_OF_EACH_MODEL].add_suffix(f"_{predictor.name.replace(' ', '')}"))

    learning = next(filter(learns, predictors), None)
    # With no change there are no neighbours, and the frame has only its columns.
    neighbours = neighbour_changes(learning or predictors[0], after if learning else before)
    return Assessment(
        pd.concat(columns, axis=1),
        pd.concat(each, ignore_index=True),
        observable_trends(before.masses, after.masses, observables),
        neighbours.assign(model=(learning or predictors[0]).name),
        before,
    )


def _account_for_the_rest(newer: Dataset, new: Masses, before: Dataset) -> None:
    """Say which values of the file have no row, and refuse a file in which none has."""
    if not len(new) and len(newer.differences):
        raise InputError(
            f"{newer.label} gives no mass, since its differences reach no measured one: "
            f"see what they imply with predict --data {before.year or 'DATA'}+{newer.label}"
        )
    if not len(new):
        raise InputError(f"{newer.label} holds only estimates (#), and no measured mass")
    if len(estimates := newer.masses.where(newer.masses.estimated)):
        names = some_names(estimates.z, estimates.n)
        log.warning("%s: estimates are not assessed: %s", newer.label, names)
    known = before.masses.without_estimates().updated(new)
    if len(loose := newer.differences.where(~newer.differences.touches(known))):
        log.warning(
            "%s: no mass follows from %s between unmeasured nuclides: %s",
            *(newer.label, counted(len(loose), "difference"), some_names(loose.z, loose.n)),
        )


def _beside_previous(new: Masses, old: Masses) -> pd.DataFrame:
    z, n = new.z, new.n
    old_sigma, remeasured = old.sigma_at(z, n), old.without_estimates().holds(z, n)
    sigma = new.sigma_at(z, n)
    shift = old.at(z, n) - new.binding_energy  # in mass excess: new less old
    columns = {
        "mass_excess": to_mass_excess(z, n, new.binding_energy),
        "sigma": sigma,
        "previous": to_mass_excess(z, n, old.at(z, n)),
        "previous_sigma": old_sigma,
        "previous_estimated": old.holds(z, n) & ~remeasured,
        "remeasured": remeasured,
        "shift": shift,
        "shift_in_sigma": shift / pd.Series(np.hypot(sigma, old_sigma)).replace(0, np.nan),
        "precision_gain": old_sigma / pd.Series(sigma).replace(0, np.nan),
    }
    return pd.DataFrame(nuclide_columns(z, n) | columns)
