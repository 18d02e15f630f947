"""How well each mass is known: its uncertainty, and whether it is only an estimate."""

import numpy as np

from massbench.data.reading.columns import find_sigma
from massbench.data.reading.guard import Fit, may_be_placeholder
from massbench.data.reading.identity import Nuclides
from massbench.data.reading.quantities import MEV
from massbench.data.reading.sheet import Sheet
from massbench.data.reading.source import quoted
from massbench.physics.arrays import Bools, Floats

MAX_SIGMA = 5.0
"""No mass in any AME is as uncertain as this, estimates included."""

_USUAL_SIGMA = 1.5
_FLAGS = dict.fromkeys(("#", "1", "1.0", "true", "t", "yes", "y"), True)
_FLAGS |= dict.fromkeys(("", "-", "0", "0.0", "false", "f", "no", "n"), False)


def sigma_column(sheet: Sheet, fit: Fit, measurements: bool) -> int | None:
    """The column of uncertainties. A model's table has one only if its user says so."""
    stated = sheet.stated("sigma")
    return find_sigma(sheet, fit.column) if stated is None and measurements else stated


def read_sigma(
    sheet: Sheet, fit: Fit, column: int | None, nuclides: Nuclides, present: Bools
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
    wrong = present & ((sigma < 0) | (sigma > MAX_SIGMA))
    sigma[~present | (wrong & may_be_placeholder(given) & (given != 99))] = np.nan
    known = sigma[~np.isnan(sigma)]
    doubtful = not said and len(known) and np.median(known) > _USUAL_SIGMA
    if source.layout.guard != "off" and (doubtful or (known > MAX_SIGMA).any()):
        rows = np.flatnonzero(sigma > (_USUAL_SIGMA if doubtful else MAX_SIGMA)).tolist()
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
