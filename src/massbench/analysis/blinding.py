"""Predictions of newly measured masses that owe as little as they can to earlier measurements."""

from dataclasses import replace

import numpy as np
import pandas as pd

from massbench.data.catalogue import edition_entries
from massbench.data.datasets import Dataset, known_by
from massbench.models.interfaces import Model
from massbench.physics.arrays import Floats
from massbench.physics.energies import to_mass_excess
from massbench.physics.masses import Masses
from massbench.predictions.columns import nuclide_columns
from massbench.predictions.predictor import MassPredictor
from massbench.scoring.exposure import had_measured


def learns(predictor: MassPredictor) -> bool:
    """Whether its masses depend on its training data."""
    return predictor.model.refits or predictor.learner.corrects


def blind_predictions(predictor: MassPredictor, new: Masses) -> pd.DataFrame:
    """A row for each nuclide: the prediction, how far off it is, and whether it is blind."""
    z, n = new.z, new.n
    trained_on = predictor.train.holds(z, n)
    binding_energy, sigma = np.full((2, len(new)), np.nan)
    unaware = predictor if predictor.evaluation else _trained_without(predictor, new)
    for fit, rows in ((predictor, ~trained_on), (unaware, trained_on)):
        if rows.any():
            binding_energy[rows] = fit.model_surface.binding_energy(z[rows], n[rows])
            sigma[rows] = fit.model_surface.sigma(z[rows], n[rows])

    predicted = np.isfinite(binding_energy)
    deviation = binding_energy - new.binding_energy  # in mass excess: new less predicted
    exposure = _exposure(predictor, new)
    seen = np.array(list(exposure.values())).reshape(-1, len(new))
    blind = pd.array(~(seen == 1).any(axis=0), "boolean")
    blind[~predicted | (np.isnan(seen).any(axis=0) & blind)] = pd.NA
    fitted = [
        " ".join(np.array(list(exposure), str)[flags]) for flags in ((seen == 1) & predicted).T
    ]
    columns = {
        "model": predictor.name,
        "predicted": to_mass_excess(z, n, binding_energy),
        "predicted_sigma": sigma,
        "deviation": deviation,
        "deviation_in_sigma": deviation / np.hypot(new.sigma, sigma),
        "blind": blind,
        "held_out": trained_on & predicted & learns(predictor),
        "fitted_tables": fitted,
    }
    return pd.DataFrame(nuclide_columns(z, n) | columns)


def _trained_without(predictor: MassPredictor, left_out: Masses) -> MassPredictor:
    data = predictor.data
    kept = data.masses.where(~left_out.holds(data.masses.z, data.masses.n))
    rest = Dataset(data.label, kept, kept.checksum, differences=data.differences)
    return replace(predictor, data=rest)


def _exposure(predictor: MassPredictor, new: Masses) -> dict[str, Floats]:
    """For each fixed table in it: 1 for a nuclide that it was fitted to, 0 if not, else NaN."""
    if predictor.evaluation:
        measured = predictor.evaluation.masses.without_estimates()
        return {predictor.name: measured.holds(new.z, new.n).astype(float)}
    parts = (predictor.model, *predictor.members)
    return {model.name: _was_fitted(model, new) for model in parts if not model.refits}


def _was_fitted(table: Model, new: Masses) -> Floats:
    if table.edition is None:
        return np.full(len(new), np.nan)
    # A fit between two editions, or to one that is not at hand, may have had more than the earlier.
    years = [entry.edition for entry in edition_entries().values()]
    earlier = known_by(table.edition)
    later = known_by(min((year for year in years if year >= table.edition), default=max(years)))
    perhaps = had_measured(later, new) | ((later.year or 0) < table.edition)
    return np.select([had_measured(earlier, new), perhaps], [1.0, np.nan], 0.0)
