"""`plan`: what to measure next."""

from numbers import Integral, Real
from pathlib import Path
from typing import Unpack

import pandas as pd

from massbench.analysis.planning import FRONTIER, REACH, Plan, Question, make_plan
from massbench.analysis.regions import Places, Selection
from massbench.api.fit import (
    FitOptions,
    Models,
    check_keywords,
    fit_one,
    fit_record,
    note_newer_edition,
)
from massbench.data.reading.nuclide_lists import read_nuclides
from massbench.errors import InputError, counted, require_within
from massbench.output.record import with_run
from massbench.physics.masses import MAX_N
from massbench.predictions.predictor import Observables
from massbench.predictions.rprocess import Conditions
from massbench.progress import log

MOST_MEASUREMENTS = 100
TEMPERATURE, DENSITY = 1.5, 1e24


def plan(
    targets: Places | None = None,
    model: Models = None,
    *,
    observables: Observables = (),
    precision: float = 0.01,
    count: int = 5,
    candidates: Places | None = None,
    max_distance: int | None = None,
    target_file: str | Path | None = None,
    candidate_file: str | Path | None = None,
    temperature: float | None = None,
    density: float | None = None,
    **options: Unpack[FitOptions],
) -> Plan:
    """Choose the masses whose measurement would remove most of a target's variance.

    Parameters
    ----------
    targets : str, (Z, N), DataFrame or a list of those, optional
        Nuclides, or regions such as ``"Sn"``, ``"N=82"``, ``"Z=48-52,N=84-90"`` and
        ``"rpath,Z=40-60"``. By default, the unmeasured nuclides within 5 neutrons of a measured
        isotope.
    model : str, Model or MassPredictor, optional
        One with a covariance. The default is ``"blend"``.
    observables : str, Observable or a list of those, optional
        What is wanted of the targets. By default their masses, and on the r-process path S2n.
    precision : float, default 0.01
        The standard deviation of each measurement, in MeV.
    count : int, default 5
        How many to choose, up to 100.
    candidates : optional
        What can be measured, written as `targets` are. By default, the nuclides within 3
        neutrons of a measured isotope, and those named as targets.
    max_distance : int, optional
        Candidates lie at most so many neutrons from a measured isotope.
    target_file, candidate_file : str or Path, optional
        Files that list further targets and candidates, by name or by Z and N.
    temperature, density : float, optional
        Of the r-process path, in GK and cm⁻³. The defaults are 1.5 and 1e24.
    **options
        `learner`, `data`, `tables`, `plugins`, `seed` and `cache`, as for `fit`.

    Returns
    -------
    Plan
        With the DataFrames ``measurements``, ``targets`` and ``candidates``.

    Examples
    --------
    >>> import massbench
    >>> found = massbench.plan("136Sn", "dz28", learner="gp", data=1983, count=1, precision=0.02)
    >>> found.measurements[["nuclide", "target_sigma"]].round(2)
      nuclide  target_sigma
    0   136Sn          0.02
    """
    check_keywords(plan, options)
    _require("precision (MeV)", precision, Real, 1e-6, 100)
    _require("count", count, Integral, 1, MOST_MEASUREMENTS)
    _require("max distance", max_distance or 0, Integral, 0, MAX_N)
    if precision > 1:
        log.warning("the precision is in MeV: for %g keV, give %g", precision, precision / 1000)
    conditions = Conditions(
        TEMPERATURE if temperature is None else temperature, DENSITY if density is None else density
    )
    path_is_meant = temperature is not None or density is not None
    if path_is_meant and targets is None and target_file is None:
        targets = "rpath"
    target = _selection(targets, target_file, "target")
    allowed = _selection(candidates, candidate_file, "candidate")
    if path_is_meant and not any(part and part.on_path for part in (target, allowed)):
        raise InputError("a temperature and a density are for the path: add --target rpath")

    predictor = fit_one(model, **options)
    wanted = list(dict.fromkeys(predictor.choose(observables)))
    question = Question(target, wanted, allowed, max_distance, precision, count, conditions)
    result = make_plan(predictor, question)
    chosen = result.measurements
    note_newer_edition([predictor], options, (chosen["Z"].to_numpy(), chosen["N"].to_numpy()))
    labels = {"mass": "mass", "s2n": "S2n"} | {o.name: o.label for o in wanted}
    labels = {name: labels[name] for name in result.targets["observable"].unique()}
    own = {
        "model": predictor.name,
        "target": _target_text(question, list(labels.values())),
        "observables": labels,
        "candidates": _candidate_text(question),
        "precision": float(precision),
        "count": int(count),
    }
    with_run(chosen, fit_record([predictor]) | own)
    return result


def _require(name: str, value: float, kind: type, low: float, high: float) -> None:
    if not isinstance(value, kind):
        wanted = "a whole number" if kind is Integral else "a number"
        raise InputError(f"{name} must be {wanted}, not {value!r}")
    require_within(name, value, low, high)


def _selection(places: Places | None, file: str | Path | None, kind: str) -> Selection | None:
    if places is None and file is None:
        return None
    lists = (
        [] if file is None else [pd.DataFrame(dict(zip("ZN", read_nuclides(file), strict=True)))]
    )
    return Selection.parse(kind, *lists, *([] if places is None else [places]))


def _target_text(question: Question, labels: list[str]) -> str:
    target = question.target
    where = f"the unmeasured nuclides within {FRONTIER} neutrons of a measured isotope"
    path = f" (the path at {question.conditions})" if target and target.on_path else ""
    return f"{' and '.join(labels)} of {target or where}{path}"


def _candidate_text(question: Question) -> str:
    listed, limit, target = question.candidates, question.max_distance, question.target
    reach = f"within {counted(REACH if limit is None else limit, 'neutron')} of a measured isotope"
    if listed:
        return str(listed) if limit is None else f"{listed}, {reach}"
    named = limit is None and target is not None and len(target.z) > 0
    nearby = f"the unmeasured and poorly measured nuclides {reach}"
    return f"{nearby}, and the target" if named else nearby
