"""Masses and observables, and samples of them."""

from pathlib import Path
from typing import Unpack

import numpy as np
import pandas as pd

from massbench.api.arguments import as_list
from massbench.api.fit import (
    FitOptions,
    Models,
    check_keywords,
    fit_each,
    fit_one,
    fit_record,
    note_newer_edition,
)
from massbench.data.reading import read_nuclides
from massbench.output.record import with_run
from massbench.predictions.frames import require_sample_count
from massbench.predictions.predictor import MassPredictor, Observables
from massbench.predictions.selection import Chain, Nuclides, as_nuclides, listed_or_chain
from massbench.progress import log

_ALWAYS_GIVEN = ("mass_excess", "binding_energy")


def predict(
    nuclides: Nuclides | None = None,
    models: Models = None,
    *,
    model: Models = None,
    chain: str | None = None,
    file: str | Path | None = None,
    observables: Observables = (),
    best: bool = False,
    **options: Unpack[FitOptions],
) -> pd.DataFrame:
    """Masses, separation energies, Q values and other observables, with their errors, in MeV.

    Parameters
    ----------
    nuclides : str, (Z, N), a list of those, or DataFrame, optional
        With no nuclides, chain or file, each model's whole chart.
    models, model : str, Model, MassPredictor or a list of those, optional
        Either keyword serves. The default is ``"blend"``.
    chain : str, optional
        An element such as ``"Sn"``, or ``"Z=50"``, ``"N=82"``, ``"A=132"`` or ``"N=Z"``.
    file : str or Path, optional
        A list of nuclides.
    observables : str, Observable or a list of those, optional
        Each adds the columns ``NAME``, ``NAME_sigma``, ``measured_NAME`` and its ``_sigma``.
    best : bool, default False
        Give the measured mass wherever there is one, and the model's elsewhere.
    **options
        `learner`, `data`, `tables`, `plugins`, `seed` and `cache`, as for `fit`.

    Returns
    -------
    DataFrame
        A row for each nuclide and model. A nuclide that a model lacks has NaN, and a line in
        ``attrs["run"]["problems"]``.

    Examples
    --------
    >>> import massbench
    >>> tin = massbench.predict("132Sn", "ame2020", observables="d2n")
    >>> tin[["nuclide", "s2n", "d2n", "d2n_sigma"]].round(3)
      nuclide     s2n    d2n  d2n_sigma
    0   132Sn  12.557  6.527      0.005
    """
    check_keywords(predict, options)
    asked = listed_or_chain(_listed(nuclides, file), chain)
    predictors = fit_each([*as_list(models), *as_list(model)], **options)
    predictors = [predictor.best() for predictor in predictors] if best else predictors
    wanted = predictors[0].choose([o for o in as_list(observables) if o not in _ALWAYS_GIVEN])
    # One set of measurements stands beside all rows. An edition on its own is that set.
    alone = len(predictors) == 1 and options.get("data") is None
    beside = predictors[0].measurements if alone else predictors[0].data

    frames, problems = [], []
    for predictor in predictors:
        z, n = predictor.select(asked)
        frames.append(predictor.tabulate(z, n, wanted, beside))
        _note_memorised(predictor, frames[-1])
        if isinstance(asked, Chain) and not len(z):
            problems.append(f"{predictor.name} has no nuclide with {asked}")
        elif problem := predictor.lacks(z, n):
            problems.append(problem)
    result = pd.concat(frames)
    if isinstance(asked, pd.DataFrame):
        result = result.sort_index(kind="stable")
    else:
        result = result.sort_values(["Z", "N"], kind="stable")
    note_newer_edition(predictors, options, (result["Z"].to_numpy(), result["N"].to_numpy()))
    for name in (o.name for o in wanted if not problems and result[o.name].isna().all()):
        log.warning("%s has no value here: it is undefined, or a mass for it is missing", name)
    for problem in problems:
        log.error("%s", problem)
    own = {"data": beside.label, "best": any(p.prefers_measured for p in predictors)}
    own |= {"observables": {o.name: {"label": o.label, "latex": o.latex} for o in wanted}}
    run = fit_record(predictors) | own | {"problems": problems}
    return with_run(result.reset_index(drop=True), run)


def sample(
    count: int = 100,
    model: Models = None,
    *,
    models: Models = None,
    nuclides: Nuclides | None = None,
    chain: str | None = None,
    file: str | Path | None = None,
    best: bool = False,
    **options: Unpack[FitOptions],
) -> pd.DataFrame:
    """Joint draws of mass excesses, in MeV, for Monte Carlo studies.

    Parameters
    ----------
    count : int, default 100
        How many draws, up to 3000.
    model, models : str, Model or MassPredictor, optional
        Either keyword serves, for one model with a covariance. The default is ``"blend"``.
    nuclides, chain, file : optional
        As for `predict`. With none of them, the whole chart.
    best : bool, default False
        Draw each measured mass from its own measurement, and include the light ones.
    **options
        `learner`, `data`, `tables`, `plugins`, `seed` and `cache`, as for `fit`.

    Returns
    -------
    DataFrame
        A row for each nuclide, with its ``mass_excess`` and the draws ``sample_1`` and onwards.
        Take every difference within one column.

    Examples
    --------
    >>> import massbench
    >>> draws = massbench.sample(2, "dz28", learner="gp", data=1983, nuclides=["139Sn", "140Sn"])
    >>> list(draws.columns)
    ['nuclide', 'Z', 'N', 'A', 'mass_excess', 'sample_1', 'sample_2']
    """
    check_keywords(sample, options)
    require_sample_count(count)
    listed = _listed(nuclides, file)
    predictor = fit_one([*as_list(model), *as_list(models)], **options)
    draws = (predictor.best() if best else predictor).sample(count, listed, chain=chain)
    note_newer_edition([predictor], options, (draws["Z"].to_numpy(), draws["N"].to_numpy()))
    return draws


def _listed(nuclides: Nuclides | None, file: str | Path | None) -> pd.DataFrame | None:
    """The nuclides given by name, and then those of the file."""
    lists = [] if nuclides is None else [as_nuclides(nuclides)]
    lists += [] if file is None else [read_nuclides(Path(file))]
    return pd.DataFrame(np.hstack(lists).T, columns=["Z", "N"]) if lists else None


def _note_memorised(predictor: MassPredictor, frame: pd.DataFrame) -> None:
    """Say why a learner that may have been chosen for its error bars gave none."""
    model = predictor.model
    corrected_twice = model.local_correction and predictor.learner.corrects
    if corrected_twice and frame["sigma"][frame["mass_excess"].notna()].isna().any():
        log.warning("no error bars: %s has memorised the measured masses", model.name)
