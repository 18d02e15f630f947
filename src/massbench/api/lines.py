"""Lines on the chart: the drip lines, and the path of the r-process."""

from collections.abc import Sequence
from typing import Unpack

import pandas as pd

from massbench.api.arguments import as_list
from massbench.api.fit import (
    FitOptions,
    Models,
    check_keywords,
    fit_one,
    fit_record,
    note_newer_edition,
)
from massbench.errors import InputError
from massbench.output.record import with_run
from massbench.physics.masses import LIGHTEST
from massbench.predictions.driplines import drip_lines
from massbench.predictions.predictor import MassPredictor
from massbench.predictions.rprocess import Conditions, equilibrium_path
from massbench.predictions.selection import as_elements
from massbench.progress import log

Elements = str | int | Sequence[str | int] | None


def driplines(
    elements: Elements = None,
    model: Models = None,
    *,
    best: bool = False,
    **options: Unpack[FitOptions],
) -> pd.DataFrame:
    """The last bound isotope before the one- and two-nucleon drip lines, for each element.

    Parameters
    ----------
    elements : str, int or a list of those, optional
        Symbols or Z. By default, all that the model has.
    model : str, Model or MassPredictor, optional
        The default is ``"blend"``.
    best : bool, default False
        Take the measured mass wherever there is one.
    **options
        `learner`, `data`, `tables`, `plugins`, `seed` and `cache`, as for `fit`.

    Returns
    -------
    DataFrame
        A row for each element and line. For a model with a covariance, ``N_low`` to ``N_high``
        holds the line of 95% of its samples.

    Examples
    --------
    >>> import massbench
    >>> massbench.driplines("O", "hfb26", best=True).nuclide[0]
    '24O'
    """
    check_keywords(driplines, options)
    wanted = as_elements(as_list(elements))
    predictor = fit_one(model, **options)
    predictor = predictor.best() if best else predictor
    lines = drip_lines(predictor, _held(predictor, wanted, lightest=1))
    if predictor.evaluation:
        log.warning("these drip lines rest on %s's estimates too", predictor.evaluation.label)
    found = lines.dropna(subset="N")
    note_newer_edition([predictor], options, (found["Z"].to_numpy(), found["N"].to_numpy(int)))
    return with_run(lines, fit_record([predictor]) | {"name": predictor.name})


def rpath(
    temperature: float,
    density: float,
    model: Models = None,
    *,
    elements: Elements = None,
    best: bool = False,
    **options: Unpack[FitOptions],
) -> pd.DataFrame:
    """The r-process path in (n,γ)-(γ,n) equilibrium: each element's most abundant isotope.

    Partition functions are taken as equal. Beta decay, fission and the freeze-out are left out,
    so this gives no abundance of one element against another.

    Parameters
    ----------
    temperature : float
        In GK, from 0.1 to 10.
    density : float
        Of free neutrons, in cm⁻³, from 1e10 to 1e34.
    model : str, Model or MassPredictor, optional
        The default is ``"blend"``.
    elements : str, int or a list of those, optional
        Symbols or Z. By default, all that the model has from oxygen on.
    best : bool, default False
        Take the measured mass wherever there is one.
    **options
        `learner`, `data`, `tables`, `plugins`, `seed` and `cache`, as for `fit`.

    Returns
    -------
    DataFrame
        A row for each element whose path lies inside the model's table; the others are in
        ``attrs["run"]["beyond_table"]``. For a model with a covariance, ``N_low`` to ``N_high``
        holds the path of 95% of its samples.

    Examples
    --------
    >>> import massbench
    >>> path = massbench.rpath(1.5, 1e24, "hfb26", elements=["Pd", "Ag"])
    >>> path[["nuclide", "N", "waiting_point"]]
      nuclide   N  waiting_point
    0   128Pd  82           True
    1   129Ag  82           True
    """
    check_keywords(rpath, options)
    conditions, wanted = Conditions(temperature, density), as_elements(as_list(elements))
    predictor = fit_one(model, **options)
    predictor = predictor.best() if best else predictor
    wanted = _held(predictor, wanted, LIGHTEST)
    path = equilibrium_path(predictor, conditions, wanted)
    if predictor.evaluation:
        log.warning("this path rests on %s's estimates too", predictor.evaluation.label)
    note_newer_edition([predictor], options, (path["Z"].to_numpy(), path["N"].to_numpy()))
    own = {
        "name": predictor.name,
        "best": predictor.prefers_measured,
        "edition": (predictor.measurements.edition or predictor.measurements).year,
        "temperature": float(temperature),
        "density": float(density),
        "separation_energy": conditions.separation_energy,
        "beyond_table": sorted(set(wanted) - set(path["Z"].tolist())),
    }
    return with_run(path, fit_record([predictor]) | own)


def _held(predictor: MassPredictor, wanted: Sequence[int], lightest: int) -> list[int]:
    """The wanted elements in order, or with none, all that the predictor has from `lightest` on."""
    held = set(predictor.own_surface.extent()[0].tolist())
    for z in sorted(set(wanted) - held):
        raise InputError(f"{predictor.name} has no isotope with Z = {z}")
    return sorted(set(wanted) or {z for z in held if z >= lightest})
