"""From cells to numbers, as people and programs write them."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from massbench.data.reading.input import quoted
from massbench.data.reading.layout import Layout
from massbench.physics.arrays import Bools, Floats

_NO_VALUE = re.compile(
    r"[-—.?*#]*|[-+]?nan|#?n\.?/?a\.?|<na>|n\.?d\.?|null|none|nil|no[-_ ]?data|missing|unknown",
    re.IGNORECASE,
)
_DECIMAL = r"(?:\d+(?:\.\d*)?|\.\d+)"
_EXPONENT = r"[eEdD][-+]?\d{1,3}"
_TWO_SIDES = rf"\+{_DECIMAL} ?/? ?-{_DECIMAL}|-{_DECIMAL} ?/? ?\+{_DECIMAL}"
_BRACKET = rf" ?\((?:{_DECIMAL}|{_TWO_SIDES})\)"
_PLUS_MINUS = rf" ?(?:(?:±|\+/?-) ?{_DECIMAL}(?:{_EXPONENT})?|{_TWO_SIDES})"
_NUMBER = re.compile(
    rf"([-+]?{_DECIMAL})((?:{_BRACKET}){{0,3}})({_EXPONENT})?((?:{_PLUS_MINUS}){{0,3}})"
)
_DECORATION = re.compile(
    r"\\(?:text|mathrm|rm|num|,)|[${}^_]| ?\(?(?:stat|syst?)\.?\)?|,(?=[-+])|(?<=^[-+]) "
)
_POWER_OF_TEN = re.compile(r" ?(?:[×x·]|\\times) ?10(?:\^\{?|(?=-))([-+]?\d+)\}?")
_GROUPED_BY_COMMAS = re.compile(r"\d,\d{3}[.,]\d")
_GROUPED_BY_POINTS = re.compile(r"\d\.\d{3}[.,]\d")
_GROUP_GAP = re.compile(r"(?<=\d)[ '’](?=\d{3}(?:\d{3})?(?!\d))|(?<=\d{3}) (?=\d\d?\()")
_STARTS_NUMBER = re.compile(r"#?(?:[-+] ?)?[.,]?\d(?:[-+\d.,eEdD#()±/ '’^{}]|stat|syst?|_(?!\d))*")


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


def parse_numbers(cells: list[str], layout: Layout, beside: Sequence[str] = ()) -> Numbers:
    """Read a column. Cells `beside` it may show what its commas mean."""
    joined = "\n".join(cells)
    sigma = np.full(len(cells), np.nan)
    comma = _has_decimal_comma("\n".join([joined, *beside]), layout)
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
    """The value and uncertainty. Its parts add in quadrature, and two sides count as their mean."""
    cell = _POWER_OF_TEN.sub(r"e\1", cell)
    # Without an uncertainty, "syst" marks an estimate.
    if re.search(r"\d(?:[_^]\{?|\{)\d|^[-+\d.]+ ?\(?sys", cell):
        raise ValueError(cell)
    text = _DECORATION.sub("", cell.replace(r"\pm", "±"))
    text = re.sub(r"(?<=\d)#(?=\d)", ".", text).replace("#", "").strip()
    if comma is not None:
        text = re.sub(rf"(?<=\d)[{'.' if comma else ','}](?=\d{{3}}(?!\d))", "", text)
    found = _NUMBER.fullmatch(_GROUP_GAP.sub("", text).replace(",", "."))
    if not found:
        raise ValueError(cell)
    value, brackets, exponent, others = (
        part.lower().replace("d", "e") for part in found.groups(default="")
    )
    # Digits in brackets count in the last place of the value, unless they have a point.
    power, places = int(exponent[1:] or 0), len(value.partition(".")[2])
    parts = [
        [f"{side}e{power - places * ('.' not in side)}" for side in re.findall(_DECIMAL, part)]
        for part in re.findall(_BRACKET, brackets)
    ] + [
        re.findall(f"{_DECIMAL}(?:{_EXPONENT})?", part) for part in re.findall(_PLUS_MINUS, others)
    ]
    means = [sum(map(float, sides)) / len(sides) for sides in parts]
    numbers = float(value + exponent), math.hypot(*means) if means else math.nan
    if math.inf in map(abs, numbers):
        raise ValueError(cell)
    return numbers
