"""In measurements, a column that is not read may be an uncertainty, a flag or a level.

So each is shown to be harmless, by its name or its cells, or else its user is asked.
"""

from collections import Counter

import numpy as np

from massbench.data.reading.columns.masses import best_fit
from massbench.data.reading.columns.nuclides import Identity, identify
from massbench.data.reading.columns.scales import scales
from massbench.data.reading.columns.sigma_columns import find_owner, is_difference
from massbench.data.reading.columns.uncertainties import Uncertainties
from massbench.data.reading.input import quoted
from massbench.data.reading.layout import QUANTITIES
from massbench.data.reading.notation.marks import SUSPECT, SUSPECT_REMARK, TRUTH, verdict
from massbench.data.reading.notation.numbers import is_blank
from massbench.data.reading.notation.vocabulary import LABELS, NO_WIDTH, PARTS, SCALED, SIDES
from massbench.data.reading.sheets.sheet import Sheet
from massbench.physics.energies import to_mass_excess

_CODES = 4
"""A column with no more kinds of entry than this, or no longer ones, may sort its rows."""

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
        _refuse_remarks(sheet, column)
        if sheet.meaning(column).role == "units" and column - 1 in used - {*identity.values()}:
            first = next(filter(None, sheet.cells(column)))
            raise sheet.source.error(
                f"{sheet.title(column)} has several units: convert the rows to one, or pick those"
                f" of one, as in {sheet.source.typed(where=f'{sheet.option(column)}={first}')}"
            )
    values, uncertainties = next(iter(read.items()))
    doubtful = [c for c in unread if _may_matter(sheet, identity, c, values, uncertainties)]
    if doubtful:
        raise sheet.source.error(_question(sheet, doubtful, values, uncertainties))
    return [f"not read: {sheet.title(*unread)}"] if unread else []


def _refuse_remarks(sheet: Sheet, column: int) -> None:
    """Refuse the rows whose text speaks of an estimate or an isomer, unless it was understood."""
    cells, remark = sheet.cells(column), sheet.meaning(column).role == "remark"
    suspect = {
        cell
        for cell in _words(sheet, column)
        if SUSPECT.search(cell)
        or verdict(cell) in ("estimated", "excited")
        or (remark and SUSPECT_REMARK.search(cell))
        if not (remark and verdict(cell))
    }
    if suspect:
        name, source = sheet.option(column), sheet.source
        kinds = {verdict(cell) for cell in set(cells) - {""}}
        cure = "mend or remove those rows"
        if kinds <= {"estimated", "measured"} or kinds <= {"excited", "ground"}:
            role = "estimated" if "estimated" in kinds else "level"
            cure = f"use {source.typed(**{role: name})}"
        elif len(suspect) <= _CODES and suspect != set(cells):
            others = "+".join(f"{name}!={cell}" for cell in sorted(suspect))
            cure += f", or use {source.typed(where=others)}" * (others.count("=") == len(suspect))
        sheet.refuse(
            {
                row: f"{quoted(cell)} in {sheet.title(column)} may bear on the mass"
                for row, cell in enumerate(cells)
                if cell in suspect
            },
            f"If it marks an estimate, an isomer or an uncertainty,"
            f" {cure}; if not, use {source.typed(ignore=name)}",
        )


def _words(sheet: Sheet, column: int) -> set[str]:
    """The cells that are not numbers."""
    cells = sheet.cells(column)
    return {cells[row] for row in np.flatnonzero(np.isnan(sheet.numbers(column).values)).tolist()}


def _may_matter(
    sheet: Sheet, identity: Identity, column: int, values: int, found: Uncertainties
) -> bool:
    said, own = sheet.meaning(column), sheet.meaning(values)
    if said.role == "sigma":
        owner, by_name = find_owner(sheet, column, values)
        parts = {sheet.meaning(each).which(PARTS) for each in found.columns}
        complete = bool(parts) or not np.isnan(sheet.numbers(values).sigma).all()
        if said.which(PARTS) == "sys" and "total" not in parts:
            complete &= owner != values and parts != {"stat"}
        # Beside no calculated values, "err_cal" is that of a calibration.
        complete &= owner is not None or bool(said.quantities)
        elsewhere = by_name and owner != values
        return not (complete or elsewhere or _is_other_number(sheet, identity, column, values))
    known = said.role not in ("", "mass", "remark") and not said.says("dev|deviation|correction")
    may_mark = said.says(LABELS) and sheet.cells(column).count("0") > 1
    if (known or said.unrelated) and not may_mark:
        return False
    cells = {cell.lower() for cell in sheet.cells(column)}
    if cells <= TRUTH.keys():
        return any(map(TRUTH.get, cells)) and not _is_other_number(sheet, identity, column, values)
    if said.origin in ("evaluation", "model") and said.origin != own.origin:
        return False
    if sheet.is_numeric(column) and len(sheet.numbers(column).faults) < len(sheet.rows) / 2:
        return not _is_other_number(sheet, identity, column, values)
    unexplained = {cell for cell in cells if cell and not verdict(cell)}
    if len(cells) == 1:
        return cells <= {"*", "m"}
    if said.role == "remark":
        # The initials of a method or a source are longer than a flag.
        longest = 1 if said.says("method|source") else _CODES
        return bool(unexplained) and all(len(cell) <= longest for cell in unexplained)
    return len(cells) <= _CODES or all(len(cell) <= _CODES for cell in unexplained)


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


def _question(sheet: Sheet, doubtful: list[int], values: int, found: Uncertainties) -> str:
    source, (column, *others) = sheet.source, doubtful
    said, name, cells = sheet.meaning(column), sheet.option(column), sheet.cells(column)
    numbers = sheet.numbers(column)
    problem, ways = "is not understood", {}
    if said.role == "sigma":
        problem = f"may not be one standard deviation of {sheet.title(values)}"
        parts = [
            c
            for c in others
            if sheet.meaning(c).which(PARTS | SIDES) and not sheet.meaning(c).says(SCALED)
        ]
        stated = {"sigma": sheet.option(*found.columns, column, *parts)}
        if said.says(NO_WIDTH):
            problem = "is no standard deviation in a unit of mass: convert it to one"
        else:
            ways["it is"] = source.typed(**stated)
            if said.says(SCALED):
                ways["it is two"] = source.typed(**stated, coverage=2)
    elif {cell.lower() for cell in cells} <= TRUTH.keys():
        ways["it marks estimates"] = source.typed(estimated=name)
        ways["measured values"] = source.typed(measured=name)
    elif numbers.faults or (len(set(cells)) <= _CODES and sheet.meaning(column).role == "remark"):
        usual = Counter(cells).most_common(1)[0][0]
        ways[f"only rows with {quoted(usual)} count"] = source.typed(where=f"{name}={usual}")
    elif not (numbers.values < 0).any():
        ways["it is an uncertainty"] = source.typed(sigma=sheet.option(*found.columns, column))
    plain = said.role != "sigma" and not numbers.faults and not (numbers.values > 0).all()
    if plain and (numbers.values > 0).any():
        ways["it marks excited states"] = source.typed(level=name)
    nor = f", and nor {'do' if others[1:] else 'does'} {sheet.title(*others)}" if others else ""
    ways[f"it says nothing about the masses{nor}"] = source.typed(ignore=sheet.option(*doubtful))
    advice = "; if ".join(f"{case}, use {typed}" for case, typed in ways.items())
    return f"{sheet.title(column)} {problem}. If {advice}"
