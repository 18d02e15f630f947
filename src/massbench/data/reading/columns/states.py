"""Which rows are measured ground states of neutral atoms."""

import re

import numpy as np

from massbench.data.reading.columns.nuclides import Identity, Nuclides, identify
from massbench.data.reading.input import quoted
from massbench.data.reading.layout import MARKS, NONE
from massbench.data.reading.notation.marks import TRUTH, verdict
from massbench.data.reading.notation.vocabulary import ION
from massbench.data.reading.sheets.sheet import Sheet
from massbench.errors import counted
from massbench.physics.arrays import Bools

_SPIN = re.compile(r"\(?\d+(?:/2)?\)?\(?[+-]\)?#?")
# A letter for an isomer, or an energy that is only bounded or has an unknown offset.
_EXCITED = re.compile(r"m\d?|[pqrij*]|iso\w*|[<>~≈] ?\d.*|[\d.]+ ?\+ ?[a-z]")


def ground_states(sheet: Sheet, identity: Identity) -> Sheet:
    """The sheet without the rows that a name, a level or a remark marks as excited."""
    source = sheet.source
    excited = identify(sheet, identity).excited | _remarked(sheet, "excited")
    for column in sheet.having("level", "ground"):
        marked = _excited(sheet, column)
        unasked = not (source.measurements or sheet.published or sheet.stated("level") == column)
        if marked.all() or (marked.any() and unasked):
            # A model's table may well give the energy of each nucleus's first excited state.
            name = sheet.option(column)
            some = "" if marked.all() else f"To leave them out, use {source.typed(level=name)}. "
            raise source.error(
                f"{sheet.title(column)} marks {counted(int(marked.sum()), 'row')} of {len(marked)}"
                f" as an excited state, and only ground states are held. {some}"
                f"If it means something else, use {source.typed(ignore=name)}"
            )
        excited |= marked
    if excited.all():
        raise source.error("every row is an isomer, and only ground states are held")
    return sheet.without(excited, "left out as excited")


def read_estimated(sheet: Sheet, columns: list[int]) -> Bools | None:
    """Whether each row has a # in these columns, or a flag. None if the file flags nothing."""
    if sheet.source.layout.estimated == NONE:
        return np.zeros(len(sheet.rows), bool)
    estimated = np.logical_or.reduce([sheet.numbers(column).estimated for column in columns])
    estimated |= _remarked(sheet, "estimated")
    for column in sheet.having(""):
        if all(row[column].strip() in ("", "#") for row in sheet.rows):
            estimated |= _rows(sheet, column, {"#"})
    flags = sheet.having("estimated", "measured") if sheet.source.measurements else []
    for column in flags:
        sense, cells = sheet.meaning(column).role, set(sheet.cells(column))
        _refuse(sheet, column, {c for c in cells if c.lower() not in TRUTH and not verdict(c)})
        estimates = {cell for cell in cells if verdict(cell) == "estimated"}
        estimates |= {cell for cell in cells if TRUTH.get(cell.lower()) == (sense == "estimated")}
        estimated |= _rows(sheet, column, estimates)
    return estimated if flags or sheet.published or estimated.any() else None


def require_convention(sheet: Sheet, column: int, nuclides: Nuclides) -> None:
    """Refuse values that may lack electrons, unless the options say how many."""
    source, said = sheet.source, sheet.meaning(column)
    charge = nuclides.charge
    for each in sheet.having("charge"):
        # Q may as well be a Q value.
        if ((values := np.nan_to_num(sheet.numbers(each).values)) % 1 == 0).all():
            charge = np.where((charge == 0) & (values <= nuclides.z), values, charge)
    if source.layout.convention == "ionic":
        sheet.refuse(
            dict.fromkeys(
                np.flatnonzero((charge > 1) | (charge < 0)).tolist(), "its charge is not 1+"
            ),
            "Add the electrons, less their binding energy, to give the mass of the atom",
        )
    ions = said.says(ION) or nuclides.charge.any() or (source.measurements and charge.any())
    if not source.layout.convention and (ions or said.says("nuclear|bare")):
        cause = "it lists ions, so " * (not said.says(f"{ION}|nuclear|bare"))
        raise source.error(
            f"{cause}{sheet.title(column)} may lack electrons, of 511 keV each. If its values are"
            f" those of neutral atoms, use {source.typed(convention='atomic')}; of singly charged"
            f" ions, {source.typed(convention='ionic')}; of bare nuclei,"
            f" {source.typed(convention='nuclear')}"
        )


def _excited(sheet: Sheet, column: int) -> Bools:
    cells, inverse = set(sheet.cells(column)), sheet.meaning(column).role == "ground"
    excited = {cell for cell in cells if verdict(cell) == "excited"}
    ground = {cell for cell in cells if verdict(cell) == "ground" or _SPIN.fullmatch(cell)}
    for cell in cells - excited - ground:
        # After m, n is the second isomer, and not a no.
        if _EXCITED.fullmatch(cell.lower()) or (cell == "n" and "m" in cells):
            excited.add(cell)
        elif cell.lower() in TRUTH and any(cells):
            (ground if TRUTH[cell.lower()] == inverse else excited).add(cell)
    numbers = sheet.numbers(column)
    if sheet.source.measurements:
        _refuse(
            sheet,
            column,
            {sheet.rows[r][column].strip() for r in numbers.faults} - ground - excited,
        )
    return _rows(sheet, column, excited) | ((numbers.values > 0) & (not inverse))


def _remarked(sheet: Sheet, wanted: str) -> Bools:
    """The rows of measurements whose remark says this and nothing else."""
    rows = np.zeros(len(sheet.rows), bool)
    for column in sheet.having("remark") if sheet.source.measurements else ():
        rows |= _rows(sheet, column, {c for c in set(sheet.cells(column)) if verdict(c) == wanted})
    return rows


def _rows(sheet: Sheet, column: int, cells: set[str]) -> Bools:
    if not cells:
        return np.zeros(len(sheet.rows), bool)
    return np.array([cell in cells for cell in sheet.cells(column)])


def _refuse(sheet: Sheet, column: int, unclear: set[str]) -> None:
    if rows := np.flatnonzero(_rows(sheet, column, unclear)).tolist():
        source, role = sheet.source, sheet.meaning(column).role
        passed = source.typed(**{role: None} if role in MARKS else {}, ignore=sheet.option(column))
        sheet.refuse(
            {
                row: f"{quoted(sheet.rows[row][column])} in {sheet.title(column)} is neither true"
                " nor false"
                for row in rows
            },
            f"Write yes or no or, if that column says nothing about the masses, use {passed}",
        )
