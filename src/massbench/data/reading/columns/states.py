"""Which rows are measured ground states of neutral atoms."""

import re

import numpy as np

from massbench.data.reading.columns.nuclides import Identity, identify
from massbench.data.reading.input import quoted
from massbench.data.reading.layout import MARKS, NONE
from massbench.data.reading.notation.marks import TRUTH, verdict
from massbench.data.reading.notation.numbers import parse_numbers
from massbench.data.reading.notation.vocabulary import ION
from massbench.data.reading.sheets.sheet import Sheet
from massbench.errors import counted
from massbench.physics.arrays import Bools

_SPIN = re.compile(r"\(?\d+(?:/2)?\)?\(?[+-]\)?#?")
# A letter for an isomer, or an energy that is only bounded or has an unknown offset.
_EXCITED = re.compile(r"m\d?|[pqrij*]|iso\w*|\d(?:st|nd|rd|th)|[<>~≈] ?\d.*|[\d.]+ ?\+ ?[a-z]")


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
    for column in sheet.having("", "other"):
        own = not sheet.meaning(column).role or sheet.meaning(column).says("o|orig")
        if own and set(sheet.cells(column)) <= {"", "#"}:
            estimated |= _rows(sheet, column, {"#"})
    flags = sheet.having("estimated", "measured") if sheet.source.measurements else []
    for column in flags:
        sense, cells = sheet.meaning(column).role, set(sheet.cells(column))
        _refuse(sheet, column, {c for c in cells if c.lower() not in TRUTH and not verdict(c)})
        estimates = {cell for cell in cells if verdict(cell) == "estimated"}
        estimates |= {cell for cell in cells if TRUTH.get(cell.lower()) == (sense == "estimated")}
        # A blank is whatever the other cells are not: under "measured", beside "no", a yes.
        if cells - {""} <= estimates:
            estimates.discard("")
        estimated |= _rows(sheet, column, estimates)
    return estimated if flags or sheet.published or estimated.any() else None


def require_convention(sheet: Sheet, identity: Identity, column: int) -> None:
    """Refuse values that may lack electrons, unless the options say how many."""
    source, said, nuclides = sheet.source, sheet.meaning(column), identify(sheet, identity)
    charge = nuclides.charge
    for each in sheet.having("charge"):
        cells = [
            re.sub(r"^(\d*)([+-])$", lambda m: m[2] + (m[1] or "1"), c) for c in sheet.cells(each)
        ]
        # Q may as well be a Q value.
        if ((values := np.nan_to_num(parse_numbers(cells, source.layout).values)) % 1 == 0).all():
            charge = np.where((charge == 0) & (values <= nuclides.z), values, charge)
    others = np.flatnonzero((charge > 1) | (charge < 0)).tolist()
    convert = "add the electrons, less their binding energy, to give the mass of the atom"
    if source.layout.convention == "ionic":
        sheet.refuse(dict.fromkeys(others, "its charge is not 1+"), convert.capitalize())
    # A mass excess is an atom's by custom, but the mass that stands beside an ion may be its own.
    whole = "atomic_mass" in said.quantities and said.unit not in ("keV", "MeV")
    around = " ".join([*sheet.legend, *(sheet.names[each] for each in identity.values())])
    headed = whole and source.measurements and re.search(rf"(?i)\b(?:{ION})\b", around)
    listed = headed or nuclides.charge.any() or (source.measurements and charge.any())
    named = said.says(f"{ION}|nuclear|bare")
    if not source.layout.convention and (named or (listed and not said.says("atom(ic)?"))):
        kinds = {
            "atomic": "neutral atoms",
            "ionic": "singly charged ions",
            "nuclear": "bare nuclei",
        }
        if others:
            del kinds["ionic"]
        ways = [f"of {kind}, use {source.typed(convention=key)}" for key, kind in kinds.items()]
        because = "" if named else "it lists ions, so "
        raise source.error(
            f"{because}{sheet.title(column)} may lack electrons, of 511"
            f" keV each. If its values are those {'; '.join(ways)}"
            + f"; of other ions, {convert}"
            * bool(others)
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
