"""What the options and the cells say about columns and rows, before any value is read."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate

import numpy as np

from massbench.data.reading.input import quoted
from massbench.data.reading.layout import IDENTITIES, MARKS, QUANTITIES
from massbench.data.reading.notation.marks import TRUTH, verdict
from massbench.data.reading.notation.names import Meaning
from massbench.data.reading.notation.numbers import is_number, parse_numbers
from massbench.data.reading.notation.units import unit_of
from massbench.data.reading.sheets.sheet import Sheet
from massbench.errors import listed


def selected(sheet: Sheet) -> Sheet:
    """The rows that `where` picks, with the role of each column as far as it can yet be told."""
    layout, known = sheet.source.layout, {}
    for condition in _conditions(layout.where or ""):
        name, _, value = condition.partition("=")
        equal = not name.endswith("!")
        column = sheet.find("where", name.removesuffix("!").strip())
        sheet = _where(sheet, column, value.strip(), equal)
        if equal and sheet.meaning(column).role not in IDENTITIES:
            known[column] = Meaning("ignored")
    known |= {sheet.find("ignore", name): Meaning("ignored") for name in sheet.terms(layout.ignore)}
    if not sheet.published:
        sheet = _with_elements(_with_units(sheet))
        known = _by_cells(sheet) | known
    roles = dict.fromkeys(QUANTITIES, "mass") | {role: role for role in ("difference", *MARKS)}
    for key, role in roles.items():
        stated = sheet.stated(key)
        if stated is not None and sheet.meaning(stated).role not in IDENTITIES:
            known[stated] = replace(sheet.meaning(stated), role=role)
    return replace(sheet, known={**sheet.known, **known})


def _conditions(text: str) -> list[str]:
    return re.split(r"\+(?=[^+=]+=)", text) if text else []


def _where(sheet: Sheet, column: int, value: str, equal: bool) -> Sheet:
    cells = sheet.cells(column)
    picked = np.array([cell.casefold() == value.casefold() for cell in cells])
    picked |= sheet.numbers(column).values == parse_numbers([value], sheet.source.layout).values
    if not picked.any():
        held = listed([quoted(cell) for cell in dict.fromkeys(cells)])
        raise sheet.source.error(
            f"no row has {quoted(value)} in {sheet.title(column)}, only {held}"
        )
    if picked.all() and not equal:
        raise sheet.source.error(f"every row has {quoted(value)} in {sheet.title(column)}")
    why = f"left out, as {sheet.title(column)} is {'not ' if equal else ''}{quoted(value)}"
    return sheet.without(picked != equal, why)


def _by_cells(sheet: Sheet) -> dict[int, Meaning]:
    """`ME_measured` may hold masses or flags, and `ME(err)` holds values with their errors."""
    sample, known = sheet.sample(), {}
    for column in sheet.columns:
        said = sheet.meaning(column)
        if said.flag and _are_flags(sample.cells(column)) and _are_flags(sheet.cells(column)):
            if any(sheet.cells(column)):
                # Under "sys", 0 and 1 may as well be uncertainties.
                unclear = said.role == "sigma" and sheet.is_numeric(column)
                known[column] = Meaning() if unclear else replace(said, role=said.flag)
        elif said.role == "sigma" and "measured" in map(verdict, sample.cells(column)):
            known[column] = Meaning()
        elif said.role == "sigma" and not np.isnan(sample.numbers(column).sigma).all():
            role = "mass" if set(said.quantities) & set(QUANTITIES) else "difference"
            known[column] = replace(said, role=role if said.quantities else "")
    return known


def _are_flags(cells: list[str]) -> bool:
    return all(cell.lower() in TRUTH or verdict(cell) for cell in set(cells))


def _with_elements(sheet: Sheet) -> Sheet:
    """Repeat a symbol that is printed only beside the first of its isotopes."""
    for column in sheet.having("element") if not sheet.having("z") else ():
        if "" in (cells := sheet.cells(column)):
            symbols: Iterable[str] = accumulate(cells, lambda above, cell: cell or above)
            sheet = sheet.with_cells(column, symbols)
    return sheet


def _with_units(sheet: Sheet) -> Sheet:
    """Give a column the unit that stands in each of its cells, or in the column after it."""
    sample, known = sheet.sample(), {}
    for column in sheet.columns[1:]:
        last_words = {cell.rpartition(" ")[2] for cell in sample.cells(column) if cell}
        if not last_words or not all(map(unit_of, last_words)):
            continue
        parts = [cell.rpartition(" ") for cell in sheet.cells(column)]
        units = [*{unit_of(unit) for _, _, unit in parts if unit}]
        numbers = [number for number, _, unit in parts if unit]
        if len(units) == 1 and all(map(is_number, numbers)):
            known[column] = replace(sheet.meaning(column), unit=units[0])
            sheet = sheet.with_cells(column, (number for number, _, _ in parts))
        elif not any(numbers) and _may_hold_units(sample, column):
            known[column] = Meaning("ignored" if len(units) == 1 else "units")
            # In "value, error, unit" the unit is that of both.
            first = column - 1 - (sheet.meaning(column - 1).role == "sigma")
            for owner in range(max(first, 0), column) if len(units) == 1 else ():
                said = known.get(owner, sheet.meaning(owner))
                known[owner] = replace(said, unit=said.unit or units[0])
    return replace(sheet, known=known)


def _may_hold_units(sample: Sheet, column: int) -> bool:
    """By its name and place, since U is an element too."""
    named = sample.names[column] in ("", "remarks") or sample.meaning(column).says(r"unit\w*")
    after_count = sample.meaning(column - 1).role in IDENTITIES or "U" in sample.cells(column)
    return named and sample.is_numeric(column - 1) and not after_count
