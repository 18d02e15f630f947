"""In measurements, a column that is not read may be an uncertainty, a flag or a level.

So each is shown to be harmless, by its name or its cells, or else its user is asked.
"""

import numpy as np

from massbench.data.reading.columns.masses import best_fit
from massbench.data.reading.columns.nuclides import Identity, identify
from massbench.data.reading.columns.questions import CODES, question, refuse_remarks
from massbench.data.reading.columns.scales import scales
from massbench.data.reading.columns.sigma_columns import find_owner, is_difference
from massbench.data.reading.columns.uncertainties import Uncertainties
from massbench.data.reading.layout import QUANTITIES
from massbench.data.reading.notation.marks import TRUTH, verdict
from massbench.data.reading.notation.numbers import is_blank
from massbench.data.reading.notation.vocabulary import (
    LABELS,
    PARTS,
    PROPERTIES,
)
from massbench.data.reading.sheets.sheet import Sheet
from massbench.physics.energies import to_mass_excess

_SAME_MASS = 3.0


def account_for_columns(
    sheet: Sheet, identity: Identity, read: dict[int, Uncertainties]
) -> list[str]:
    """Ask about any column that may bear on those `read`, and name the others for the summary."""
    if not sheet.source.measurements:
        return []
    used = {*identity.values(), *read, *(c for each in read.values() for c in each.columns)}
    unread = [
        column
        for column in sheet.having("", "mass", "difference", "sigma", "remark", "other", "units")
        if column not in used
        and any(cell == "*" or not is_blank(cell) for cell in sheet.cells(column))
    ]
    for column in unread:
        refuse_remarks(sheet, column)
        if sheet.meaning(column).role == "units" and column - 1 in used - {*identity.values()}:
            first = next(filter(None, sheet.cells(column)))
            raise sheet.source.error(
                f"{sheet.title(column)} has several units: convert the rows to one, or pick those"
                f" of one, as in {sheet.source.typed(where=f'{sheet.option(column)}={first}')}"
            )
    values, uncertainties = next(iter(read.items()))
    doubtful = [c for c in unread if _may_matter(sheet, identity, c, values, uncertainties)]
    if doubtful:
        raise sheet.source.error(question(sheet, doubtful, values, uncertainties))
    return [f"not read: {sheet.title(*unread)}"] if unread else []


def _may_matter(
    sheet: Sheet, identity: Identity, column: int, values: int, found: Uncertainties
) -> bool:
    said, own = sheet.meaning(column), sheet.meaning(values)
    if said.role == "sigma":
        may_add = _may_add(sheet, column, values, found)
        return may_add and not _is_other_number(sheet, identity, column, values)
    cells = {cell.lower() for cell in sheet.cells(column)}
    familiar = said.role not in ("", "mass", "remark") and not said.says("dev|deviation|correction")
    if (familiar or said.unrelated) and not _sorts_rows(sheet, column):
        return False
    if cells <= TRUTH.keys():
        return any(map(TRUTH.get, cells)) and not _is_other_number(sheet, identity, column, values)
    # "cal." is a calibration as often as a calculation.
    theirs = said.origin == "evaluation" or (said.origin == "model" and said.quantities)
    if theirs and said.origin != own.origin:
        return False
    if sheet.is_numeric(column) and len(sheet.numbers(column).faults) < len(sheet.rows) / 2:
        return not _is_other_number(sheet, identity, column, values)
    unexplained = {cell for cell in cells if cell and not verdict(cell)}
    if len(cells) == 1:
        return cells <= {"*", "m"}
    if said.role == "remark":
        # Beside "measured", or under "status", any other word may say that a row is not.
        if not said.says("notes?|comments?|remarks?") and "measured" in map(verdict, cells):
            return bool(unexplained)
        if said.says("status|type|kind|flags?") and len(cells) <= CODES:
            return bool(unexplained)
        # The initials of a method or a source are longer than a flag.
        longest = 1 if said.says("method|source") else CODES
        return bool(unexplained) and all(len(cell) <= longest for cell in unexplained)
    return len(cells) <= CODES or all(len(cell) <= CODES for cell in unexplained)


def _may_add(sheet: Sheet, column: int, values: int, found: Uncertainties) -> bool:
    """Whether an uncertainty that was not taken may be that of the values, or a part of it."""
    said, (owner, by_name) = sheet.meaning(column), find_owner(sheet, column, values)
    if owner is None and not said.quantities:
        return True
    if by_name and owner != values:
        return False
    parts = {sheet.meaning(each).which(PARTS) for each in found.columns}
    if not parts and np.isnan(sheet.numbers(values).sigma).all():
        return True
    systematic = said.which(PARTS) == "sys" and "total" not in parts
    return sum([systematic, parts == {"stat"}, owner == values]) > 1


def _sorts_rows(sheet: Sheet, column: int) -> bool:
    """Whether a column's cells are those of a flag or a level, however familiar its name."""
    said, cells = sheet.meaning(column), sheet.cells(column)
    if said.says(PROPERTIES) or said.role == "units":
        return False
    senses = {TRUTH.get(cell.lower()) for cell in set(cells)}
    return senses == {True, False} or (said.says(LABELS) and cells.count("0") > 1)


def _is_other_number(sheet: Sheet, identity: Identity, column: int, values: int) -> bool:
    """Whether numbers are evidently no uncertainty, flag or level."""
    numbers, at = sheet.numbers(column).values, identify(sheet, identity)
    counts = len(numbers) > 2 and (np.diff(numbers) == 1).all() and numbers[0] <= 1
    if (
        counts
        or (column == 0 and not sheet.meaning(0).words)
        or is_difference(sheet, column, values)
    ):
        return True
    if (numbers < 0).any() and (numbers > 0).any():
        return True
    if any(np.array_equal(numbers, each) for each in (at.z, at.n, at.z + at.n, at.n - at.z)):
        return True
    return sheet.meaning(column).role != "sigma" and _are_masses(sheet, identity, column, values)


def _are_masses(sheet: Sheet, identity: Identity, column: int, values: int) -> bool:
    """Whether a column gives much the same masses as the values, as any quantity in any unit."""
    both = ~np.isnan(sheet.numbers(column).values + sheet.numbers(values).values)
    sample = sheet.sample(np.flatnonzero(both).tolist() or None)
    if not (fit := best_fit(sample, [identity], values)):
        return False
    at, numbers = identify(sample, identity), sample.numbers(column).values
    ours = fit.scale.binding_energy(at.z, at.n, sample.numbers(values).values)
    # Any small number is close to a small mass excess.
    near = np.minimum(_SAME_MASS, 0.3 * np.abs(to_mass_excess(at.z, at.n, ours)))
    return any(
        np.mean(np.abs(scale.binding_energy(at.z, at.n, numbers) - ours) < near) >= 0.5
        for scale in scales(QUANTITIES, None)
    )
