"""Which columns hold the uncertainty of the values."""

import re

import numpy as np

from massbench.data.reading.layout import IDENTITIES
from massbench.data.reading.notation.spreads import coverage_factor, fraction_of_mass
from massbench.data.reading.notation.units import MEV, unit_of
from massbench.data.reading.notation.vocabulary import PARTS, SCALED, SIDES, UNCERTAINTY
from massbench.data.reading.sheets.sheet import Sheet

_AMOUNT = re.compile(r"((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?) *(\D*)", re.IGNORECASE)


def stated_sigma(sheet: Sheet, values: int, unit: str) -> tuple[list[int], float | None]:
    """The columns of the option `sigma`, and its number in MeV. A column's number comes first."""
    layout, columns, amount = sheet.source.layout, [], None
    for term in sheet.terms(layout.sigma):
        number = _AMOUNT.fullmatch(term)
        counts = term.isdecimal() and 0 < float(term) <= len(sheet.names)
        if number and not (counts or term in sheet.names) and (not number[2] or unit_of(number[2])):
            amount = float(number[1]) * MEV[unit_of(number[2]) or layout.sigma_unit or unit]
        else:
            columns.append(sheet.find("sigma", term))
    for column in columns:
        # A model's error bars may stand in the cells of its values.
        bare = column == values and np.isnan(sheet.numbers(values).sigma).all()
        if bare or sheet.meaning(column).role in IDENTITIES:
            raise sheet.source.error(
                f"sigma={layout.sigma} is the column {sheet.title(column)}: for one uncertainty in"
                f" every row, give its unit, as in {sheet.source.typed(sigma='20keV')}"
            )
    return [column for column in columns if column != values], amount


def find_sigma(sheet: Sheet, values: int) -> list[int]:
    """The columns that make up one standard deviation of the values."""
    own = [
        column
        for column in sheet.having("sigma")
        if any(sheet.cells(column))
        and (_is_converted(sheet.names[column]) or not sheet.meaning(column).says(SCALED))
        and (sheet.meaning(column).unit or not sheet.meaning(column).unrelated)
        and (sheet.published or find_owner(sheet, column, values)[0] == values)
        and not _is_shift(sheet, column, values)
    ]
    part = {column: sheet.meaning(column).which(PARTS) for column in own}
    # Beside one standard deviation, 2σ and δm/m say the same again.
    again = {c for c in own if part[c] != "sys" and _is_converted(sheet.names[c])}
    plain = [column for column in own if column not in again]
    if any(part[c] != "sys" for c in plain) or not np.isnan(sheet.numbers(values).sigma).all():
        own = plain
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


def _is_converted(name: str) -> bool:
    return (coverage_factor(name) or 1) != 1 or bool(fraction_of_mass(name))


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


def is_difference(sheet: Sheet, column: int, values: int) -> bool:
    """Whether a column such as ΔME is the values less another column, as papers print it."""
    own, size = sheet.numbers(values).values, np.abs(sheet.numbers(column).values)
    if sheet.meaning(column).says(UNCERTAINTY) or not (size > 0).any():
        return False
    others = [c for c in sheet.having("") if sheet.meaning(c).origin]
    for other in {*others, *sheet.having("mass", "difference")} - {values, column}:
        gap = np.abs(own - sheet.numbers(other).values)
        rows = ~np.isnan(gap + size)
        if rows.any() and any(np.allclose(size[rows], gap[rows] * k, 0.03, 1e-9) for k in (1, 1e3)):
            return True
    return False
