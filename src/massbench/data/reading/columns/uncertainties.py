"""How well each value is known: one standard deviation, from all its parts."""

import re
from dataclasses import dataclass

import numpy as np

from massbench.data.reading.columns.interpretation import may_be_placeholder
from massbench.data.reading.columns.sigma_columns import find_sigma, stated_sigma
from massbench.data.reading.input import quoted
from massbench.data.reading.notation.names import Meaning
from massbench.data.reading.notation.numbers import parse_numbers
from massbench.data.reading.notation.spreads import coverage_factor, fraction_of_mass
from massbench.data.reading.notation.units import MEV
from massbench.data.reading.notation.vocabulary import PARTS, SIDES
from massbench.data.reading.sheets.sheet import Sheet
from massbench.physics.arrays import Bools, Floats, Ints

MAX_SIGMA = 5.0
"""No mass in any AME is as uncertain as this, estimates included."""

_USUAL_SIGMA = 1.5
_SMALLER = dict.fromkeys(("GeV", "MeV"), ("keV",)) | dict.fromkeys(
    ("u", "milli-u"), ("micro-u", "keV")
)
_ABOUT_ERRORS = re.compile(r"uncert|error|parenthes|bracket", re.IGNORECASE)


@dataclass(frozen=True)
class Uncertainties:
    """One standard deviation of each row in MeV, 0 where it has none."""

    sigma: Floats
    given: Bools
    """Whether the file itself has one for each row."""
    default: float | None
    """What the other rows were given, by the option `sigma`."""
    columns: list[int]
    summary: list[str]


def read_sigma(
    sheet: Sheet, values: int, unit: str, present: Bools, a: Ints, factor: Ints | int = 1
) -> Uncertainties:
    """The uncertainties of a column in `unit`. A model's are read only if its user asks.

    `a` is each row's mass number, and `factor` leads from its value to that of the whole nucleus.
    """
    source, layout = sheet.source, sheet.source.layout
    if not source.measurements and not layout.sigma:
        return Uncertainties(np.zeros(len(present)), np.zeros_like(present), None, [], [])
    columns, default = stated_sigma(sheet, values, unit)
    if default and default > MAX_SIGMA:
        raise source.error(
            f"sigma={layout.sigma} is no column, and {default:g} MeV is too large an uncertainty:"
            f" give its unit, as in {source.typed(sigma='20keV')}"
        )
    if source.measurements and not columns:
        columns = find_sigma(sheet, values)
    units = {c: layout.sigma_unit or sheet.meaning(c).unit or unit for c in columns}
    parts, origins = [], []
    for column in columns:
        part, name = _part(sheet, column, values, present, units[column]), sheet.names[column]
        sigmas, fraction = (
            _coverage(sheet, column),
            not layout.sigma_unit and fraction_of_mass(name),
        )
        scale = fraction * a * MEV["u"] / factor if fraction else MEV[units[column]]
        parts.append((sheet.meaning(column), part * scale / sigmas))
        form = "relative to the mass" if fraction else f"in {units[column]}"
        origins.append(f"{form} from {sheet.title(column)}{_divided(sigmas)}")
    in_cells = sheet.numbers(values).sigma * MEV[unit]
    if not np.isnan(in_cells).all():
        in_cells /= (sigmas := _coverage(sheet, values))
        origins.append(f"in {unit} from the same cells{_divided(sigmas)}")
    sigma = np.where(present, _combined(parts, in_cells) * factor, np.nan)
    if layout.guard != "off":
        _refuse_large(sheet, sigma, units)
    # A zero stands for none, or one that was rounded away, except beside carbon-12's mass excess.
    given = (sigma > 0) | ((sigma == 0) & (sheet.numbers(values).values == 0))

    summary = [f"uncertainties {' and '.join(origins)}"] if origins else []
    if default is not None:
        summary += sheet.tally(present & ~given, f"given ±{default * 1e3:g} keV")
    elif origins:
        summary += sheet.tally(present & ~given, "with no uncertainty")
    sigma = np.where(given, sigma, default or 0.0)
    return Uncertainties(sigma, given, default, columns, summary or ["no uncertainties"])


def _coverage(sheet: Sheet, column: int) -> float:
    """How many standard deviations the uncertainties in a column are."""
    source = sheet.source
    if known := source.layout.coverage or coverage_factor(sheet.names[column]):
        return float(known)
    for line in filter(_ABOUT_ERRORS.search, sheet.legend):
        if (sigmas := coverage_factor(line) or 1) > 1:
            raise source.error(
                f"it says {quoted(line)}. If its uncertainties are {sigmas:.3g} σ, use"
                f" {source.typed(coverage=f'{sigmas:.3g}')}; if 1 σ, {source.typed(coverage=1)}"
            )
    return 1


def _divided(sigmas: float) -> str:
    return "" if sigmas == 1 else f", divided by {sigmas:.3g}"


def _part(sheet: Sheet, column: int, values: int, present: Bools, unit: str) -> Floats:
    """A column's numbers. It may hold `±20`, `<1`, `+3-2`, a bound, or last digits as `(20)`."""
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
    side, gap = sheet.meaning(column).which(SIDES), np.abs(given - sheet.numbers(values).values)
    if side and np.nansum(gap) < np.nansum(np.abs(given)) / 20:
        given = gap
    elif side == "minus":
        given = np.abs(given)
    absurd = (given < 0) | (given * MEV[unit] > _most(sheet))
    given[~present | (absurd & may_be_placeholder(given) & (given != 99))] = np.nan
    if (given < 0).any():
        sheet.refuse(
            dict.fromkeys(np.flatnonzero(given < 0).tolist(), "the uncertainty is negative"),
            f"If {sheet.title(column)} holds differences, use"
            f" {source.typed(sigma=None, ignore=sheet.option(column))}",
        )
    return given


def _combined(parts: list[tuple[Meaning, Floats]], in_cells: Floats) -> Floats:
    """Parts add in quadrature, and an upper and a lower one count as their mean."""
    # A column that is not named as the whole uncertainty adds to one in the values' own cells.
    if all(said.role != "sigma" or said.which(PARTS) == "sys" for said, _ in parts):
        parts = [*parts, (Meaning(), in_cells)]
    squares = dict.fromkeys(("", *SIDES), np.zeros(len(in_cells)))
    for said, part in parts:
        squares[said.which(SIDES)] = squares[said.which(SIDES)] + np.nan_to_num(part) ** 2
    plus, minus = (np.sqrt(squares[side]) for side in SIDES)
    sided = np.where((plus > 0) & (minus > 0), (plus + minus) / 2, plus + minus)
    blank = np.isnan([part for _, part in parts]).all(axis=0)
    return np.where(blank, in_cells, np.sqrt(squares[""] + sided**2))


def _most(sheet: Sheet) -> float:
    # A model's errors grow towards the drip lines.
    return MAX_SIGMA * (1 if sheet.source.measurements else 10)


def _refuse_large(sheet: Sheet, sigma: Floats, units: dict[int, str]) -> None:
    """Refuse uncertainties that no mass has and, if their unit is a guess, those that few have."""
    source, known = sheet.source, sigma[~np.isnan(sigma)]
    guessed = [
        u for c, u in units.items() if not (source.layout.sigma_unit or sheet.meaning(c).unit)
    ]
    doubtful = guessed and len(known) and np.median(known) > _USUAL_SIGMA
    if rows := np.flatnonzero(sigma > (_USUAL_SIGMA if doubtful else _most(sheet))).tolist():
        advice = f"To take them as they are, use {source.typed(guard='off')}"
        if (unit := next(iter(units.values()), "")) in _SMALLER:
            ways = (f"in {other}, use {source.typed(sigma_unit=other)}" for other in _SMALLER[unit])
            advice = f"If they are not in {unit} but {'; if '.join(ways)}"
        sheet.refuse(
            {row: f"an uncertainty of {sigma[row]:g} MeV is too large" for row in rows}, advice
        )
