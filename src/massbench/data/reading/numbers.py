"""From cells to numbers, as people and programs write them."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from massbench.data.reading.layout import Layout
from massbench.data.reading.source import quoted
from massbench.physics.arrays import Bools, Floats

_NO_VALUE = re.compile(
    r"[-—.?*#]*|[-+]?nan|#?n\.?/?a\.?|<na>|n\.?d\.?|null|none|nil|no[-_ ]?data|missing|unknown",
    re.IGNORECASE,
)
_DECIMAL = r"(?:\d+(?:\.\d*)?|\.\d+)"
_EXPONENT = r"[eEdD][-+]?\d{1,3}"
_NUMBER = re.compile(
    rf"(?P<value>[-+]?{_DECIMAL})(?P<digits>(?: ?\({_DECIMAL}\)){{0,3}})(?P<exponent>{_EXPONENT})?"
    rf"(?: ?(?:±|\+/?-) ?(?P<sigma>{_DECIMAL}(?:{_EXPONENT})?))?"
)
_GROUPED_BY_COMMAS = re.compile(r"\d,\d{3}[.,]\d")
_GROUPED_BY_POINTS = re.compile(r"\d\.\d{3}[.,]\d")
_GROUP_GAP = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_STARTS_NUMBER = re.compile(r"#?[-+]?[.,]?\d[-+\d.,eEdD#()±/ '’]*")


@dataclass(frozen=True)
class Numbers:
    """A column's numbers: NaN where a cell has none, or is at fault."""

    values: Floats
    sigma: Floats
    """An uncertainty written in the same cell, as in -123.4(56)."""
    estimated: Bools
    faults: dict[int, str]


def is_number(cell: str) -> bool:
    """Whether a cell looks like a number in any notation."""
    return _STARTS_NUMBER.fullmatch(cell) is not None


def is_blank(cell: str) -> bool:
    """Whether a cell is empty or holds a mark for no value."""
    return _NO_VALUE.fullmatch(cell) is not None


def parse_numbers(cells: list[str], layout: Layout) -> Numbers:
    """Read a column."""
    joined = "\n".join(cells)
    sigma = np.full(len(cells), np.nan)
    comma = _has_decimal_comma(joined, layout)
    values = np.full(len(cells), np.nan)
    # Most cells are plain numbers. Python reads 1_000 and inf too, which no table means.
    if "_" not in joined and comma is None:
        # The AME writes # in place of the decimal point.
        values[:] = _floats([cell.removesuffix("#") for cell in cells] if "#" in joined else cells)
    faults = {}
    for row in np.flatnonzero(~np.isfinite(values)).tolist():
        cell, values[row] = cells[row], np.nan
        if not cell or cell == layout.missing or is_blank(cell):
            continue
        try:
            values[row], sigma[row] = _parse(cell, comma)
        except ValueError:
            faults[row] = f"{quoted(cell)} is not a number"
    if layout.missing and (mark := _floats([layout.missing])[0]) in values:
        values[values == mark] = np.nan
    estimated = ~np.isnan(values) & (["#" in cell for cell in cells] if "#" in joined else False)
    return Numbers(values, sigma, estimated, faults)


def _floats(cells: list[str]) -> list[float]:
    with suppress(ValueError):
        return list(map(float, cells))
    values = []
    for cell in cells:
        try:
            values.append(float(cell) if cell else math.nan)
        except ValueError:
            values.append(math.nan)
    return values


def _has_decimal_comma(column: str, layout: Layout) -> bool | None:
    """True if points group digits, False if commas do, and None if neither does."""
    if layout.decimal:
        return layout.decimal == "comma"
    if "," not in column:
        return None
    if _GROUPED_BY_POINTS.search(column):
        return True
    return False if _GROUPED_BY_COMMAS.search(column) else None


def _parse(cell: str, comma: bool | None) -> tuple[float, float]:
    text = re.sub(r"(?<=\d)#(?=\d)", ".", cell).replace("#", "").strip()
    if comma is not None:
        text = re.sub(rf"(?<=\d)[{'.' if comma else ','}](?=\d{{3}}(?!\d))", "", text)
    found = _NUMBER.fullmatch(_GROUP_GAP.sub("", text).replace(",", "."))
    if not found:
        raise ValueError(cell)
    value, digits, exponent, sigma = (
        part.lower().replace("d", "e") for part in found.groups(default="")
    )
    # Several brackets, statistical and systematic, add in quadrature.
    power, places = int(exponent[1:] or 0), len(value.partition(".")[2])
    parts = [
        f"{part}e{power - places * ('.' not in part)}" for part in re.findall(_DECIMAL, digits)
    ]
    numbers = float(value + exponent), math.hypot(*map(float, parts or [sigma or "nan"]))
    if math.inf in map(abs, numbers):
        raise ValueError(cell)
    return numbers
