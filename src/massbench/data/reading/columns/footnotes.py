"""Marks on values and names, as in `-38820*`: only a table's legend says what they mean."""

from dataclasses import replace

import numpy as np

from massbench.data.reading.columns.nuclides import Identity
from massbench.data.reading.columns.sigma_columns import find_owner
from massbench.data.reading.columns.states import ground_states
from massbench.data.reading.input import quoted
from massbench.data.reading.notation.marks import is_nuclide, split_footnote, verdict
from massbench.data.reading.notation.numbers import parse_numbers
from massbench.data.reading.sheets.sheet import Sheet

_LIMITS = ("<", ">", "≤", "≥")


def without_footnotes(sheet: Sheet, identity: Identity, values: list[int]) -> Sheet:
    """The sheet with no marks on these values, less the rows that a mark rules out."""
    source = sheet.source
    harmless, omitted = sheet.terms(source.layout.footnotes), sheet.terms(source.layout.omit)
    errors = [c for c in sheet.having("sigma") if source.measurements and sheet.numbers(c).faults]
    errors = [c for c in errors if find_owner(sheet, c, values[0])[0] in values]
    marked = [(row, c, *split) for c in values + errors for row, split in _marked(sheet, c).items()]
    # An uncertainty may be written <1 or (20).
    marked = [each for each in marked if each[1] in values or each[3] not in (*_LIMITS, "()", "~")]
    if (names := identity.get("nuclide")) is not None:
        marked += [(row, names, *split) for row, split in _marked_names(sheet, names).items()]
    if not marked:
        return sheet
    rows, unclear = [list(row) for row in sheet.rows], {}
    ruled_out = np.zeros(len(rows), bool)
    for row, column, bare, mark in marked:
        rows[row][column] = bare
        if mark in (*_LIMITS, *omitted):
            ruled_out[row] = True
        elif verdict(mark) == "estimated":
            rows[row][column if column in values else values[0]] += "#"
        elif mark not in harmless:
            unclear[row] = column, mark
    unclear = {row: each for row, each in unclear.items() if not ruled_out[row]}
    if marks := list(dict.fromkeys(mark for _, mark in unclear.values())):
        ways = source.choices({"omit": mark} for mark in marks[:3])
        sheet.refuse(
            {row: f"{quoted(sheet.rows[row][c])} has a mark" for row, (c, _) in unclear.items()},
            f"If one marks estimates or isomers, use {ways};"
            f" if no mark bears on a mass, use {source.typed(footnotes='+'.join(marks))}",
        )
    if ruled_out.all():
        raise source.error("every value is a limit, or has a mark that leaves it out")
    sheet = replace(sheet, rows=rows).without(ruled_out, "left out as a limit or by a mark")
    return ground_states(sheet, identity)  # a mark may have hidden an isomer's name


def _marked(sheet: Sheet, column: int) -> dict[int, tuple[str, str]]:
    """The number and the mark of each cell that has both."""
    splits = {row: split_footnote(sheet.cells(column)[row]) for row in sheet.numbers(column).faults}
    faults = parse_numbers([bare for bare, _ in splits.values()], sheet.source.layout).faults
    return {row: each for i, (row, each) in enumerate(splits.items()) if i not in faults}


def _marked_names(sheet: Sheet, column: int) -> dict[int, tuple[str, str]]:
    cells = sheet.cells(column)
    splits = {cell: split_footnote(cell) for cell in set(cells) if not is_nuclide(cell, True)}
    splits = {cell: each for cell, each in splits.items() if is_nuclide(each[0], True)}
    return {row: splits[cell] for row, cell in enumerate(cells) if cell in splits}
