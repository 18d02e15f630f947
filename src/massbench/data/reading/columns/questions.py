"""What a user is asked about a column of measurements that is not understood."""

from collections import Counter

import numpy as np

from massbench.data.reading.columns.uncertainties import Uncertainties
from massbench.data.reading.input import quoted
from massbench.data.reading.notation.marks import (
    SUSPECT,
    SUSPECT_REMARK,
    TRUTH,
    names_a_model,
    verdict,
)
from massbench.data.reading.notation.vocabulary import (
    NO_WIDTH,
    PARTS,
    SCALED,
    SIDES,
)
from massbench.data.reading.sheets.sheet import Sheet

CODES = 4
"""A column with no more kinds of entry than this, or no longer ones, may sort its rows."""


def refuse_remarks(sheet: Sheet, column: int) -> None:
    """Refuse the rows whose text speaks of an estimate or an isomer, unless it was understood."""
    cells, remark = sheet.cells(column), sheet.meaning(column).role == "remark"
    suspect = {
        cell
        for cell in _words(sheet, column)
        if SUSPECT.search(cell)
        or verdict(cell) in ("estimated", "excited")
        or (remark and (SUSPECT_REMARK.search(cell) or names_a_model(cell)))
        if not (remark and verdict(cell))
    }
    if suspect:
        name, source = sheet.option(column), sheet.source
        kinds = {verdict(cell) for cell in set(cells) - {""}}
        cure = "mend or remove those rows"
        if kinds <= {"estimated", "measured"} or kinds <= {"excited", "ground"}:
            role = "estimated" if "estimated" in kinds else "level"
            cure = f"use {source.typed(**{role: name})}"
        elif len(suspect) <= CODES and suspect != set(cells):
            others = "+".join(f"{name}!={cell}" for cell in sorted(suspect))
            if others.count("=") == len(suspect):
                cure += f", or use {source.typed(where=others)}"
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


def question(sheet: Sheet, doubtful: list[int], values: int, found: Uncertainties) -> str:
    """What the first of these columns may be, and what to type in each case."""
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
    elif numbers.faults or (len(set(cells)) <= CODES and sheet.meaning(column).role == "remark"):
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
