"""A predictor's answers as DataFrames: predictions beside measurements, covariances, samples."""

from collections.abc import Sequence
from enum import StrEnum
from numbers import Integral

import numpy as np
import pandas as pd

from massbench.data.datasets import Dataset
from massbench.errors import InputError, require_within
from massbench.physics.arrays import Floats, Ints
from massbench.physics.chart import isotopic_distance
from massbench.physics.energies import to_mass_excess
from massbench.physics.masses import in_range
from massbench.physics.observables import DIFFERENCES, Observable
from massbench.predictions.algebra import distinct, side_by_side
from massbench.predictions.binding import SIDES, both_positive
from massbench.predictions.columns import Columns, mass_columns, nuclide_columns
from massbench.predictions.measured import directly_measured, measured_observable
from massbench.predictions.surface import BINDING_ENERGY, MassSurface
from massbench.predictions.trained import TrainedModel

MOST_SAMPLES = 3000  # so that the process stays under 1.5 GB
MOST_COVARIANCE_ROWS = 5000  # likewise


class Origin(StrEnum):
    """Where a row's mass comes from."""

    MEASURED = "measured"
    ESTIMATED = "estimated"
    PREDICTED = "predicted"


def prediction_frame(
    predictor: TrainedModel,
    z: Ints,
    n: Ints,
    observables: Sequence[Observable] = (),
    beside: Dataset | None = None,
) -> pd.DataFrame:
    """A row for each nuclide, with the measurements of `beside`, or else the predictor's."""
    z, n, rows = distinct(z, n)
    wanted = _with_differences(observables)
    beside = beside or predictor.measurements
    values = _predicted(predictor, z, n, wanted)
    chances = {side: values.pop(side) for side in SIDES}
    own = mass_columns(z, n, values.pop("binding_energy"), values.pop("binding_energy_sigma"))
    distance = isotopic_distance(z, n, beside.masses.without_estimates())
    about = {
        "model": predictor.model.name,
        "learner": predictor.learner.name,
        "distance": pd.Series(distance).astype("Int64"),
        **chances,
        "p_bound": np.prod(list(chances.values()), axis=0),
    }
    columns = [
        own,
        values,
        about,
        _measured(beside, z, n, wanted),
        _origins(predictor, z, n, wanted),
    ]
    names = pd.Index([name for part in columns for name in part])
    for name in names[names.duplicated()]:
        raise _taken(name)
    frame = pd.DataFrame({name: column for part in columns for name, column in part.items()})
    return frame.iloc[rows].reset_index(drop=True)


def covariance_frame(
    surface: MassSurface, z: Ints, n: Ints, observables: Sequence[Observable]
) -> pd.DataFrame:
    """The covariance matrix of each observable at each nuclide."""
    if (rows := len(z) * len(observables)) > MOST_COVARIANCE_ROWS:
        raise InputError(
            f"a covariance matrix has {MOST_COVARIANCE_ROWS} rows at most, not {rows}: "
            "name fewer nuclides, or use samples"
        )
    form = side_by_side([observable.form(z, n) for observable in observables])
    labels = pd.MultiIndex.from_product(
        [[observable.name for observable in observables], nuclide_columns(z, n)["nuclide"]],
        names=["observable", "nuclide"],
    )
    index = labels if len(observables) > 1 else labels.droplevel("observable")
    return pd.DataFrame(surface.form_covariance_matrix(form, form), index, index)


def require_sample_count(count: int) -> None:
    """Refuse a number of samples that cannot be drawn."""
    if not isinstance(count, Integral):
        raise InputError(f"count is a whole number, not {count!r}: give nuclides as nuclides=")
    require_within("count", count, 1, MOST_SAMPLES)


def sample_frame(surface: MassSurface, z: Ints, n: Ints, count: int, seed: int) -> pd.DataFrame:
    """Each nuclide's mass excess, and its joint draws."""
    each_z, each_n, rows = distinct(z, n)
    excesses = to_mass_excess(z, n, surface.draws(each_z, each_n, count, seed)[:, rows])
    centre = {"mass_excess": to_mass_excess(z, n, surface.binding_energy(z, n))}
    names = [f"sample_{i}" for i in range(1, count + 1)]
    draws = pd.DataFrame(excesses.T, columns=names, copy=False)
    return pd.concat([pd.DataFrame(nuclide_columns(z, n) | centre), draws], axis="columns")


def _with_differences(observables: Sequence[Observable]) -> list[Observable]:
    wanted = dict(DIFFERENCES)
    for observable in (o for o in observables if o is not BINDING_ENERGY):
        if observable.name in (BINDING_ENERGY.name, *SIDES) or observable.name.endswith("_sigma"):
            raise _taken(observable.name)
        if wanted.setdefault(observable.name, observable) != observable:
            raise InputError(f"two observables are named {observable.name}: rename one")
    return list(wanted.values())


def _taken(name: str) -> InputError:
    return InputError(f"the name {name} is kept for another column: rename your observable")


def _predicted(
    predictor: TrainedModel, z: Ints, n: Ints, observables: Sequence[Observable]
) -> dict[str, Floats]:
    """The mass and the observables with their errors; all NaN where it lacks the nuclide itself."""
    # A table's own rows below Z, N = 8 stay its own, or measurements would pass for predictions.
    inside = in_range(z, n)
    held = np.isfinite(predictor.own_surface.binding_energy(z, n))
    columns: dict[str, Floats] = {}
    for surface, rows in ((predictor.surface, inside), (predictor.own_surface, ~inside)):
        part = _observed(surface, z[rows & held], n[rows & held], [BINDING_ENERGY, *observables])
        for name, values in part.items():
            columns.setdefault(name, np.full(len(z), np.nan))[rows & held] = values
    # Two estimated masses may share one error, and leave a measured difference far more precise.
    for observable in observables if predictor.evaluation else ():
        direct = directly_measured(predictor.measurements.differences, observable, z, n)
        known = held & np.isfinite(direct[0])
        for suffix, values in zip(("", "_sigma"), direct, strict=True):
            columns[observable.name + suffix][known] = values[known]
    return columns


def _observed(
    surface: MassSurface, z: Ints, n: Ints, observables: Sequence[Observable]
) -> dict[str, Floats]:
    forms = {observable.name: observable.form(z, n) for observable in observables}
    pairs = [*((name, name) for name in forms), *SIDES.values()]
    # All at once: a predictor's work lies in the nuclides, which the observables share.
    values = side_by_side(list(forms.values())).value(surface.binding_energy)
    moments = surface.covariances([(forms[one], forms[other]) for one, other in pairs])
    covariance = dict(zip(pairs, moments, strict=True))
    means = dict(zip(forms, np.split(values, len(forms)), strict=True))
    sigmas = {name: np.sqrt(np.maximum(covariance[name, name], 0)) for name in forms}
    columns: dict[str, Floats] = {}
    for name, form in forms.items():
        columns |= {name: means[name] + form.constant, f"{name}_sigma": sigmas[name]}
    for side, pair in SIDES.items():
        mean, sigma = (np.array([part[name] for name in pair]) for part in (means, sigmas))
        columns[side] = both_positive(mean, sigma, covariance[pair])
    return columns


def _measured(
    data: Dataset, z: Ints, n: Ints, observables: Sequence[Observable]
) -> dict[str, Floats]:
    masses = data.masses.without_estimates()
    found = {o.name: measured_observable(data, o, z, n) for o in observables}
    return {
        "measured_binding_energy": masses.at(z, n),
        "measured_mass_excess": to_mass_excess(z, n, masses.at(z, n)),
        "measured_sigma": masses.sigma_at(z, n),
        **{f"measured_{name}": value for name, (value, _) in found.items()},
        **{f"measured_{name}_sigma": sigma for name, (_, sigma) in found.items()},
    }


def _origins(
    predictor: TrainedModel, z: Ints, n: Ints, observables: Sequence[Observable]
) -> Columns:
    """What each row rests on. Only an edition's own values can rest on its estimates."""
    data, surface = predictor.measurements, predictor.own_surface
    estimates = data.masses.where(data.masses.estimated & (predictor.evaluation is not None))
    names = np.full(len(z), "", object)
    for observable in observables if len(estimates) else ():
        unmeasured = np.isnan(measured_observable(data, observable, z, n)[0])
        names[unmeasured & np.isfinite(observable.of(data.masses.at, z, n))] += (
            f" {observable.name}"
        )
    source = np.full(len(z), None, object)
    source[np.isfinite(surface.binding_energy(z, n))] = Origin.PREDICTED.value
    source[surface.is_measured(z, n)] = Origin.MEASURED.value
    source[estimates.holds(z, n)] = Origin.ESTIMATED.value
    return {
        "estimated": estimates.holds(z, n),
        "estimated_differences": [text.strip() or None for text in names],
        "source": source,
    }
