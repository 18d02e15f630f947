"""How well each mass is known: its uncertainty, and whether it is only an estimate."""

import re

import numpy as np

from massbench.data.reading.guard import Fit, may_be_placeholder
from massbench.data.reading.identity import Nuclides
from massbench.data.reading.layout import QUANTITIES
from massbench.data.reading.quantities import MEV
from massbench.data.reading.sheet import Sheet
from massbench.data.reading.source import listed, quoted
from massbench.physics.arrays import Bools, Floats

MAX_SIGMA = 5.0
"""No mass in any AME is as uncertain as this, estimates included."""

_USUAL_SIGMA = 1.5
_SCALED = re.compile(r"relative|[2-9]\d?(?:relative)?")  # as in "error (%)" and "2 sigma"
_FLAGS = dict.fromkeys(("#", "1", "1.0", "true", "t", "yes", "y"), True)
_FLAGS |= dict.fromkeys(("", "-", "0", "0.0", "false", "f", "no", "n"), False)


def sigma_column(sheet: Sheet, fit: Fit, measurements: bool) -> int | None:
    """The column of uncertainties. A model's table has one only if its user says so."""
    stated = sheet.stated("sigma")
    return _find_sigma(sheet, fit) if stated is None and measurements else stated


def _find_sigma(sheet: Sheet, fit: Fit) -> int | None:
    """An uncertainty belongs to the quantity that it names, or else to the column before it."""
    masses, owner, sample = fit.column, sheet.meaning(fit.column), sheet.sample()
    rivals = [
        column
        for column in range(len(sheet.names))
        if column not in (masses, *fit.identity.values())
        and sheet.meaning(column).role in ("mass", "other", "")
        and not np.isnan(sample.numbers(column).values).all()
    ]
    named, beside, doubtful = [], [], []
    for column in (column for column in sheet.having("sigma") if column != masses):
        sigma = sheet.meaning(column)
        same = bool(set(sigma.quantities) & set(owner.quantities or QUANTITIES))
        if (sigma.quantities and not same) or sigma.origin not in ("", owner.origin):
            continue
        before = max((c for c in (*rivals, masses) if c < column), default=masses)
        usable = sigma.label in ("", "1", "tot", "total", owner.label)
        if (
            usable
            and (same or sigma.origin)
            and (sigma.origin, sigma.label) == (owner.origin, owner.label)
        ):
            named.append(column)
        if usable and (before == masses or (same and sheet.having("mass") == [masses])):
            beside.append(column)
        elif _SCALED.fullmatch(sigma.label) or (usable and sheet.meaning(before).role != "mass"):
            doubtful.append(column)
    totals = [column for column in beside if sheet.meaning(column).label.startswith("tot")]
    found = totals or (named if len(named) == 1 and len(beside) < 2 else beside)
    if len(found) == 1:
        return found[0]
    unclear = found or (doubtful if np.isnan(sample.numbers(masses).sigma).all() else [])
    if unclear:
        titles = listed([sheet.title(column) for column in unclear])
        example = sheet.source.typed(sigma=sheet.option(unclear[0]))
        if found:
            problem = f"{titles} could each be the uncertainty of {sheet.title(masses)}: choose one"
        else:
            problem = f"{titles} may not be one standard deviation of {sheet.title(masses)}:"
            problem += " convert or remove it or, if it is, name it"
        raise sheet.source.error(f"{problem}, as in {example}")
    return None


def read_sigma(
    sheet: Sheet,
    fit: Fit,
    column: int | None,
    nuclides: Nuclides,
    present: Bools,
    measurements: bool,
) -> tuple[Floats, str]:
    """Each row's uncertainty in MeV, NaN where it has none, and the unit that it was read in."""
    source, unit = sheet.source, fit.scale.unit
    given, said = sheet.numbers(fit.column).sigma, None
    if column is not None:
        numbers = sheet.numbers(column)
        sheet.refuse({row: why for row, why in numbers.faults.items() if present[row]})
        given, said = numbers.values, sheet.meaning(column).unit
    said = source.layout.sigma_unit or said
    unit = said or unit
    sigma = given * MEV[unit] * fit.scale.per_nuclide(nuclides.z, nuclides.n)
    most = MAX_SIGMA * (1 if measurements else 10)  # a model's errors grow towards the drip lines
    wrong = present & ((sigma < 0) | (sigma > most))
    sigma[~present | (wrong & may_be_placeholder(given) & (given != 99))] = np.nan
    known = sigma[~np.isnan(sigma)]
    doubtful = not said and len(known) and np.median(known) > _USUAL_SIGMA
    if source.layout.guard != "off" and (doubtful or (known > most).any()):
        rows = np.flatnonzero(sigma > (_USUAL_SIGMA if doubtful else most)).tolist()
        sheet.refuse(
            {row: f"an uncertainty of {sigma[row]:g} MeV is too large" for row in rows},
            f"They were read in {unit}: state their unit, as in {source.typed(sigma_unit='keV')}",
        )
    sheet.refuse(
        dict.fromkeys(np.flatnonzero(sigma < 0).tolist(), "the uncertainty is negative"),
        "If that column holds differences, rename it",
    )
    return sigma, unit


def read_estimated(sheet: Sheet, columns: list[int]) -> Bools:
    """Whether each row has a # in one of these columns, or is flagged in a column of its own."""
    estimated = np.logical_or.reduce([sheet.numbers(column).estimated for column in columns])
    stated = sheet.stated("estimated")
    flags = sheet.having("estimated") if stated is None else [stated]
    for column in sheet.having(""):
        cells = (row[column].strip() for row in sheet.rows)
        if stated is None and all(cell in ("", "#") for cell in cells):
            flags.append(column)
    for column in flags:
        cells = (cell.lower() for cell in sheet.cells(column))
        # A bare "flag" may mean anything, but for the AME's mark.
        if stated is None and sheet.names[column].lower() == "flag":
            cells = (cell if cell == "#" else "" for cell in cells)
        marks = list(cells)
        sheet.refuse(
            {
                row: f"{quoted(mark)} in {sheet.title(column)} is neither true nor false"
                for row, mark in enumerate(marks)
                if mark not in _FLAGS
            }
        )
        estimated |= np.array([_FLAGS[mark] for mark in marks])
    return np.asarray(estimated, bool)
