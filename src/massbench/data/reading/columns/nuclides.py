"""Which nuclide each row is about."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations
from typing import TypeAlias

import numpy as np

from massbench.data.reading.input import quoted
from massbench.data.reading.layout import IDENTITIES
from massbench.data.reading.notation.marks import Marked, unmarked
from massbench.data.reading.notation.names import identifies
from massbench.data.reading.sheets.sheet import Sheet
from massbench.errors import InputError
from massbench.physics.arrays import Bools, Floats, Ints
from massbench.physics.masses import MAX_N, MAX_Z
from massbench.physics.nuclides import element_number, parse_nuclide

Identity: TypeAlias = dict[str, int]
"""The column of each of z, n, a, nuclide and element that is used."""

COUNTS = ("z", "n", "a")


@dataclass(frozen=True)
class Nuclides:
    """Z and N of each row. Where a row is not `valid`, they mean nothing."""

    z: Ints
    n: Ints
    valid: Bools
    faults: dict[int, str]
    excited: Bools
    charge: Ints


def find_identities(sample: Sheet) -> list[Identity]:
    """The columns that name the nuclides: one way if stated or headed, else every possible way."""
    known = {role: column for role in IDENTITIES if (column := sample.stated(role)) is not None}
    if identifies(known):
        return [known]
    for role in COUNTS:
        found = [column for column in sample.having(role) if column not in known.values()]
        if len(found) > 1 and role not in known:
            typed = sample.source.typed(**options(sample, known | {role: found[0]}))
            raise sample.source.error(
                f"columns {found[0] + 1} and {found[1] + 1} are both headed {role.upper()}:"
                f" choose one, as in {typed}"
            )
        if found:
            known.setdefault(role, found[0])
    # A column headed "nuclide" may hold elements alone, and one headed "element" whole names.
    named = sample.having("nuclide") + sample.having("element")
    for column in named + sample.having(""):
        if identifies(known) and column not in named:
            break
        for role, parse in (("nuclide", parse_nuclide), ("element", element_number)):
            if column not in known.values() and _mostly_parse(sample.cells(column), parse):
                known.setdefault(role, column)
    if identifies(known):
        return [known]
    if sample.having("nuclide"):
        return [{"nuclide": sample.having("nuclide")[0]}]
    # Whole numbers under "Atomic mass" are mass numbers.
    unclear = [c for c in sample.having("", "mass") if _may_count(sample, c)]
    whole = [c for c in unclear if c not in known.values() and _is_count(sample, c)]
    for size in (3, 2, 1):
        ways = [known | way for way in _arrangements(whole[:size]) if not way.keys() & known.keys()]
        ways = [way for way in ways if identifies(way) and identify(sample, way).valid.mean() > 0.5]
        if ways:
            return ways
    whole = [column + 1 for column in sample.columns if _is_count(sample, column)]
    example = sample.source.typed(z=whole[0], n=whole[1]) if len(whole) > 1 else ""
    raise sample.source.error(
        "cannot tell which columns name the nuclides: head them Z and N, Z and A, or nuclide"
        + (f", or number them, as in {example}" if example else "")
    )


def rearranged(identity: Identity) -> list[Identity]:
    """The same columns with Z, N and A given out in every way."""
    names = {role: column for role, column in identity.items() if role not in COUNTS}
    columns = [column for role, column in identity.items() if role in COUNTS]
    return [names | way for way in _arrangements(columns) if identifies(names | way)]


def options(sheet: Sheet, identity: Identity) -> dict[str, int | str]:
    """An identity as a user would state it, by number where the header says otherwise."""
    return {
        role: sheet.option(column) if sheet.meaning(column).role == role else column + 1
        for role, column in identity.items()
    }


def identify(sheet: Sheet, identity: Identity) -> Nuclides:
    """Z and N of each row, from columns that must agree with each other."""
    faults: dict[int, str] = {}
    marks = np.zeros((len(sheet.rows), 2), np.int64)
    count = {
        role: _counts(sheet, identity[role], role, faults, marks)
        for role in COUNTS
        if role in identity
    }
    claims = dict(count)
    if "nuclide" in identity:
        pairs = _parsed(
            sheet.cells(identity["nuclide"]), parse_nuclide, (np.nan, np.nan), faults, marks
        )
        count |= {"z": pairs[:, 0], "n": pairs[:, 1]}
    if "element" in identity:
        # Beside Z, a symbol is only a cross-check: authors make up their own past Z = 110.
        cells, needed = sheet.cells(identity["element"]), "z" not in count
        element = _parsed(cells, element_number, np.nan, faults if needed else {}, marks)
        one = count["a"] == 1 if "a" in count else count.get("z", element) == 0
        element[(element == 7) & one] = 0
        count.setdefault("z", element)
        claims["element"] = np.where(np.isnan(element), count["z"], element)
    z = count["z"] if "z" in count else count["a"] - count["n"]
    n = count["n"] if "n" in count else count["a"] - z
    valid = (z >= 0) & (z <= MAX_Z) & (n >= 0) & (n <= MAX_N) & (z + n > 0)
    agree = np.ones(len(z), bool)
    for role, claimed in claims.items():
        agree &= claimed == {"z": z, "element": z, "n": n, "a": z + n}[role]
    for row in np.flatnonzero(~(valid & agree)).tolist():
        said = ", ".join(
            f"{role.upper() if role in COUNTS else role} = {sheet.rows[row][column].strip()[:20]}"
            for role, column in identity.items()
        )
        faults.setdefault(row, f"{said} {'do not agree' if valid[row] else 'is no nuclide'}")
    valid &= agree
    whole_z, whole_n = (np.where(valid, part, 1).astype(np.int64) for part in (z, n))
    return Nuclides(whole_z, whole_n, valid, faults, marks[:, 0] > 0, marks[:, 1])


def _arrangements(columns: list[int]) -> list[Identity]:
    return [dict(zip(roles, columns, strict=True)) for roles in permutations(COUNTS, len(columns))]


def _is_count(sample: Sheet, column: int) -> bool:
    values = sample.numbers(column).values
    return bool(np.mean((values % 1 == 0) & (values >= 0) & (values <= MAX_Z + MAX_N)) > 0.5)


def _may_count(sample: Sheet, column: int) -> bool:
    said = sample.meaning(column)
    return not said.role or (
        "atomic_mass" in said.quantities and not said.unit and len(sample.having("mass")) > 1
    )


def _counts(sheet: Sheet, column: int, role: str, faults: dict[int, str], marks: Ints) -> Floats:
    numbers = sheet.numbers(column)
    whole = (numbers.values == np.floor(numbers.values)) & ~numbers.estimated
    counts = np.where(whole, numbers.values, np.nan)
    if role == "a" and numbers.faults:
        marked = _parsed(sheet.cells(column), _mass_number, np.nan, {}, marks)
        counts = np.where(whole, counts, marked)
    for row in np.flatnonzero(np.isnan(counts)).tolist():
        cell = quoted(sheet.rows[row][column])
        faults.setdefault(row, f"{role.upper()} is {cell}, not a whole number")
    return counts


def _mass_number(text: str) -> int:
    if not re.fullmatch(r"\d{1,3}", text):
        raise InputError(f"{text!r} is no mass number")
    return int(text)


def _parsed(
    cells: list[str],
    parse: Callable[[str], object],
    unknown: object,
    faults: dict[int, str],
    marks: Ints,
) -> Floats:
    """Each cell's value. Adds to `faults`, and to `marks` whether it is excited, and its charge."""
    results, errors = {}, {}
    for cell in set(cells):
        try:
            results[cell] = unmarked(cell, parse)
        except InputError as error:
            results[cell], errors[cell] = Marked(unknown), str(error)
    faults |= {
        row: errors[cell] for row, cell in enumerate(cells if errors else ()) if cell in errors
    }
    if any(each.excited or each.charge for each in results.values()):
        marks += np.array([results[cell][1:] for cell in cells], np.int64)
    return np.array([results[cell].value for cell in cells], float)


def _mostly_parse(cells: list[str], parse: Callable[[str], object]) -> bool:
    parsed = 0
    for cell, count in Counter(cell for cell in cells if any(map(str.isalpha, cell))).items():
        with suppress(InputError):
            parsed += count * bool(unmarked(cell, parse))
    return 2 * parsed >= len(cells)
