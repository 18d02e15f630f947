"""How well each value is known: which columns say so, and how their parts add up."""

import re
from dataclasses import dataclass

import numpy as np

from massbench.data.reading.columns.interpretation import may_be_placeholder
from massbench.data.reading.notation.names import Meaning
from massbench.data.reading.notation.numbers import parse_numbers
from massbench.data.reading.notation.units import MEV, unit_of
from massbench.data.reading.notation.vocabulary import PARTS, SCALED, SIDES, UNCERTAINTY
from massbench.data.reading.sheets.sheet import Sheet
from massbench.physics.arrays import Bools, Floats, Ints

MAX_SIGMA = 5.0
"""No mass in any AME is as uncertain as this, estimates included."""

_USUAL_SIGMA = 1.5
_AMOUNT = re.compile(r"((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?) *(\D*)", re.IGNORECASE)


@dataclass(frozen=True)
class Uncertainties:
    """One standard deviation of each row in MeV, NaN where it has none."""

    sigma: Floats
    columns: list[int]
    summary: list[str]


def read_sigma(
    sheet: Sheet, values: int, unit: str, present: Bools, factor: Ints | int = 1
) -> Uncertainties:
    """The uncertainties of a column in `unit`. A model's are read only if its user asks."""
    source = sheet.source
    columns, amount = _stated(sheet, unit)
    if not source.measurements and not source.layout.sigma:
        return Uncertainties(np.full(len(present), np.nan), [], [])
    if source.measurements and not columns:
        columns = _found(sheet, values)
    units = [source.layout.sigma_unit or sheet.meaning(c).unit or unit for c in columns]
    parts = [_part(sheet, c, values, present, u) for c, u in zip(columns, units, strict=True)]
    in_cells = sheet.numbers(values).sigma * MEV[unit]
    sigma = _combined([sheet.meaning(column) for column in columns], parts, in_cells) * factor
    # A zero stands for none, or one that was rounded away, except beside carbon-12's mass excess.
    sigma[~present | ((sigma == 0) & (sheet.numbers(values).values != 0))] = np.nan
    if source.layout.guard != "off":
        stated = source.layout.sigma_unit or any(sheet.meaning(c).unit for c in columns)
        _refuse_large(sheet, sigma, units[0] if columns else unit, bool(stated), bool(columns))

    origins = [f"in {u} from {sheet.title(c)}" for c, u in zip(columns, units, strict=True)]
    origins += [f"in {unit} from the same cells"] * (not np.isnan(in_cells).all())
    summary = [f"uncertainties {' and '.join(origins)}"] if origins else []
    if amount is not None:
        summary += sheet.tally(lacking := present & np.isnan(sigma), f"given ±{amount * 1e3:g} keV")
        sigma[lacking] = amount
    elif origins:
        summary += sheet.tally(present & np.isnan(sigma), "with no uncertainty")
    return Uncertainties(sigma, columns, summary or ["no uncertainties"])


def is_difference(sheet: Sheet, column: int, values: int) -> bool:
    """Whether a column such as ΔME is the values less another column, as papers print it."""
    own, size = sheet.numbers(values).values, np.abs(sheet.numbers(column).values)
    if sheet.meaning(column).says(UNCERTAINTY) or not (size > 0).any():
        return False
    for other in set(sheet.having("mass", "difference", "")) - {values, column}:
        gap = np.abs(own - sheet.numbers(other).values)
        rows = ~np.isnan(gap + size)
        if rows.any() and any(np.allclose(size[rows], gap[rows] * k, 0.03, 1e-9) for k in (1, 1e3)):
            return True
    return False


def _stated(sheet: Sheet, unit: str) -> tuple[list[int], float | None]:
    """The columns of the option `sigma`, and its number in MeV. A column's number comes first."""
    layout, columns, amount = sheet.source.layout, [], None
    for term in sheet.terms(layout.sigma):
        number = _AMOUNT.fullmatch(term)
        is_column = term in sheet.names or (
            term.isdecimal() and 0 < float(term) <= len(sheet.names)
        )
        if number and not is_column and (not number[2] or unit_of(number[2])):
            amount = float(number[1]) * MEV[unit_of(number[2]) or layout.sigma_unit or unit]
            if amount > MAX_SIGMA:
                raise sheet.source.error(
                    f"sigma={term} is no column, and {amount:g} MeV is too large an uncertainty:"
                    f" give its unit, as in {sheet.source.typed(sigma='20keV')}"
                )
            continue
        columns.append(column := sheet.find("sigma", term))
        if sheet.meaning(column).role in ("z", "n", "a", "nuclide", "mass") and _holds_values(
            sheet, column
        ):
            raise sheet.source.error(
                f"sigma={term} is the column {sheet.title(column)}: for one uncertainty in every"
                f" row, give its unit, as in {sheet.source.typed(sigma='20keV')}"
            )
    return columns, amount


def _holds_values(sheet: Sheet, column: int) -> bool:
    return sheet.meaning(column).role != "mass" or sheet.having("mass") == [column]


def _found(sheet: Sheet, values: int) -> list[int]:
    """The columns that make up one standard deviation of the values."""
    own = [
        column
        for column in sheet.having("sigma")
        if any(sheet.cells(column))
        and not sheet.meaning(column).says(SCALED)
        and (sheet.meaning(column).unit or not sheet.meaning(column).unrelated)
        and (sheet.published or find_owner(sheet, column, values)[0] == values)
        and not _is_shift(sheet, column, values)
    ]
    part = {column: sheet.meaning(column).which(PARTS) for column in own}
    own = [column for column in own if part[column] == "total"] or own
    wholes = [c for c in own if part[c] != "sys" and sheet.meaning(c).which(SIDES) != "minus"]
    source = sheet.source
    if len(wholes) > 1:
        raise source.error(
            f"{sheet.title(*wholes)} could each be the uncertainty of {sheet.title(values)}: choose"
            f" {source.choices({'sigma': sheet.option(c)} for c in wholes[:3])} or, to add them in"
            f" quadrature, {source.typed(sigma=sheet.option(*own))}"
        )
    if wholes and part[wholes[0]] != "total":
        column, in_cells = sheet.numbers(wholes[0]).values, sheet.numbers(values).sigma
        if all((np.abs(column - k * in_cells) > 0.1 * column).any() for k in (1, 1e3, 1e-3)):
            raise source.error(
                f"{sheet.title(*wholes)} differs from the uncertainties in {sheet.title(values)}:"
                f" to take it, use {source.typed(sigma=sheet.option(*own))}; to pass over it,"
                f" {source.typed(ignore=sheet.option(*wholes))}"
            )
    return own


def _is_shift(sheet: Sheet, column: int, values: int) -> bool:
    """ΔME is an uncertainty in some papers, and in others the shift from an older value."""
    said = sheet.meaning(column)
    if said.says(UNCERTAINTY) or said.which(PARTS | SIDES):
        return False
    return bool((sheet.numbers(column).values < 0).any()) or is_difference(sheet, column, values)


def find_owner(sheet: Sheet, column: int, values: int) -> tuple[int | None, bool]:
    """The column that an uncertainty belongs to, and whether its name says so.

    It is the one with the most similar name, or else the one before it.
    """
    said, sample = sheet.meaning(column), sheet.sample()

    def likeness(other: int) -> tuple[float, bool, int]:
        owner = sheet.meaning(other)
        score = 2.0 * len(set(said.label) & {*owner.label, *owner.words} - {"of", "value"})
        if said.quantities and owner.quantities:
            shared = set(said.quantities) & set(owner.quantities)
            score += 1 - 0.5 * bool(owner.label or owner.origin) if shared else -9
        if said.origin:
            unmarked = 0 if said.origin == "experiment" and not owner.origin else -9
            score += 2 if owner.origin == said.origin else unmarked
        # An uncertainty in keV is not that of a half-life.
        score -= bool(said.unit and owner.role == "other" and not owner.unit)
        return score, other < column, -abs(column - other)

    others = sheet.having("mass", "difference", "level", "other", "")
    numeric = [c for c in others if any(re.match(r"\W?\d", cell) for cell in sample.cells(c))]
    best = max([values, *numeric, *sheet.having("level")], key=likeness)
    score = likeness(best)[0]
    return best if score >= 0 else None, score > 0


def _part(sheet: Sheet, column: int, values: int, present: Bools, unit: str) -> Floats:
    """A column in MeV. It may hold `±20`, `<1`, `+3-2`, or the value's last digits as `(20)`."""
    source, cells, beside = sheet.source, sheet.cells(column), sheet.cells(values)
    numbers = parse_numbers(cells, source.layout, beside)
    given, faults = numbers.values, {}
    own_unit = sheet.meaning(column).unit not in (None, sheet.meaning(values).unit)
    for row in filter(present.__getitem__, numbers.faults):
        cell = cells[row] if cells[row][0] in "(+-±" else "±" + cells[row].lstrip("<≤=~≈ ")
        whole = ("0" if own_unit else beside[row]) + cell
        given[row] = parse_numbers([whole], source.layout).sigma[0]
        if np.isnan(given[row]):
            faults[row] = f"{numbers.faults[row]}, in {sheet.title(column)}"
    sheet.refuse(faults)
    if sheet.meaning(column).which(SIDES) == "minus":
        given = np.abs(given)
    absurd = (given < 0) | (given * MEV[unit] > _most(sheet))
    given[~present | (absurd & may_be_placeholder(given) & (given != 99))] = np.nan
    if (given < 0).any():
        sheet.refuse(
            dict.fromkeys(np.flatnonzero(given < 0).tolist(), "the uncertainty is negative"),
            f"If {sheet.title(column)} holds differences, use"
            f" {source.typed(sigma=None, ignore=sheet.option(column))}",
        )
    return given * MEV[unit]


def _combined(meanings: list[Meaning], parts: list[Floats], in_cells: Floats) -> Floats:
    """Parts add in quadrature, and an upper and a lower one count as their mean."""
    if all(said.which(PARTS) == "sys" for said in meanings):
        meanings, parts = [*meanings, Meaning()], [*parts, in_cells]
    squares = {
        side: sum(
            np.nan_to_num(p) ** 2
            for m, p in zip(meanings, parts, strict=True)
            if m.which(SIDES) == side
        )
        for side in ("", *SIDES)
    }
    plus, minus = (np.sqrt(squares[side]) for side in SIDES)
    sided = np.where((plus > 0) & (minus > 0), (plus + minus) / 2, plus + minus)
    return np.where(np.isnan(parts).all(axis=0), in_cells, np.sqrt(squares[""] + sided**2))


def _most(sheet: Sheet) -> float:
    # A model's errors grow towards the drip lines.
    return MAX_SIGMA * (1 if sheet.source.measurements else 10)


def _refuse_large(sheet: Sheet, sigma: Floats, unit: str, stated: bool, in_columns: bool) -> None:
    known = sigma[~np.isnan(sigma)]
    doubtful = not stated and len(known) and np.median(known) > _USUAL_SIGMA
    if rows := np.flatnonzero(sigma > (_USUAL_SIGMA if doubtful else _most(sheet))).tolist():
        smaller = [
            u for u in ("keV", "micro-u", "eV") if known.max() * MEV[u] < MAX_SIGMA * MEV[unit]
        ]
        advice = f"to take them as they are, use {sheet.source.typed(guard='off')}"
        if in_columns and (smaller := [u for u in smaller if MEV[u] < MEV[unit] / 100]):
            other = "micro-u" if unit == "u" else smaller[0]
            advice = f"if they are in {other}, use {sheet.source.typed(sigma_unit=other)}"
        sheet.refuse(
            {row: f"an uncertainty of {sigma[row]:g} MeV is too large" for row in rows},
            f"They were read in {unit}: {advice}",
        )
