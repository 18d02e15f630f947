"""Which rows have a value, which repeat another, and which cannot be right."""

import numpy as np

from massbench.data.reading.columns.interpretation import Fit, may_be_placeholder
from massbench.data.reading.columns.nuclides import Identity, Nuclides, identify
from massbench.data.reading.columns.scales import Scale
from massbench.data.reading.input import quoted
from massbench.data.reading.notation.units import MEV
from massbench.data.reading.sheets.sheet import Sheet
from massbench.data.surface import find_breaks, is_far, liquid_drop, tolerance
from massbench.physics.arrays import Bools, Floats, Ints
from massbench.physics.masses import Masses, nuclide_key
from massbench.physics.nuclides import nuclide_name

_ROUNDED = 0.0101
"""The evaluators round to no more than 10 keV, so zeros beyond that are the value's own."""


def require_values(sheet: Sheet, identity: Identity, column: int) -> Floats:
    """A column's numbers, of which there must be some, each in its place."""
    source, numbers = sheet.source, sheet.numbers(column)
    if numbers.faults:
        mark = sheet.rows[min(numbers.faults)][column].strip()
        is_word = mark.isalpha() and len(mark) < 20 and not source.layout.missing
        advice = f"If it stands for no value, use {source.typed(missing=mark)}" if is_word else ""
        sheet.refuse(identify(sheet, identity).faults | numbers.faults, advice)
    if column > len(identity):
        source.refuse(
            dict.fromkeys(sheet.uneven, "fewer fields than other rows, and not aligned with them"),
            "Write NaN where there is no value",
        )
    if np.isnan(numbers.values).all():
        raise source.error(f"{sheet.title(column)} has no values")
    return numbers.values


def find_placeholders(at: Nuclides, values: Floats, binding: Floats) -> Bools:
    """The rows whose number stands for no value. 99.9 is a mass only if its neighbours agree."""
    z, n = at.z, at.n
    # 0 is the mass excess of carbon-12, and the binding energy of a nucleon.
    zero = (z == 6) & (n == 6) | (z + n == 1)
    marked: Bools = may_be_placeholder(values) & ~(zero & (values == 0))
    if not marked.any():
        return marked
    keys, residual = nuclide_key(z, n), binding - liquid_drop(z, n)
    others = np.flatnonzero(~marked & ~np.isnan(values))
    others = others[np.argsort(keys[others])]
    expected = np.interp(keys, keys[others], residual[others]) if len(others) else 0
    odd = np.abs(residual - expected) > 0.2 * tolerance(z, n)
    for mark in np.unique(values[marked]):
        rows = marked & (values == mark)
        marked[rows] = odd[rows].any() or rows.sum() > max(1, len(rows) / 50)
    return marked


def find_repeats(sheet: Sheet, at: Nuclides, values: Floats, present: Bools) -> Bools:
    """The rows that only repeat an earlier one. Rows that contradict one are refused."""
    rows = np.flatnonzero(present)
    keys = nuclide_key(at.z[rows], at.n[rows])
    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    earlier = np.arange(len(present))
    earlier[rows] = rows[firsts][groups]
    if clashes := np.flatnonzero(present & (values != values[earlier]).any(axis=1)).tolist():
        sheet.refuse(
            {
                row: f"{nuclide_name(at.z[row], at.n[row])} is also on"
                f" {sheet.source.places([sheet.lines[earlier[row]]])}, with other values"
                for row in clashes
            },
            _pick_one_set(sheet, rows, keys) or "Keep one row for each nuclide, its ground state",
        )
    return np.asarray(earlier != np.arange(len(present)), bool)


def _pick_one_set(sheet: Sheet, rows: Ints, keys: Ints) -> str:
    """Advice for a file that holds several tables, one below another."""
    sets = {}
    for column in sheet.having("", "other", "remark", "ignored"):
        labels = [sheet.rows[row][column].strip() for row in rows.tolist()]
        if len(set(zip(labels, keys.tolist(), strict=True))) == len(rows):
            sets[column] = list(dict.fromkeys(labels))
    if not sets:
        return ""
    column = min(sets, key=lambda column: (len(sets[column]), sheet.is_numeric(column)))
    if len(sets[column]) > max(2, len(rows) / 2):
        return ""
    ways = ({"where": f"{sheet.option(column)}={label}"} for label in sets[column][:3])
    return (
        f"{sheet.title(column)} tells them apart: pick one set, as in {sheet.source.choices(ways)}"
    )


def refuse_strays(sheet: Sheet, fit: Fit, at: Nuclides, binding: Floats, masses: Masses) -> None:
    """Refuse a table that is plausible on the whole, but has rows or a region that are not."""
    rows = np.flatnonzero(is_far(at.z, at.n, binding)).tolist()
    advice = f"To take the values as they are, use {sheet.source.typed(guard='off')}"
    bare = fit.scale.binding_energy(at.z, at.n, sheet.numbers(fit.column).values, "nuclear")
    if len(rows) > 10 * np.sum(is_far(at.z, at.n, bare) & ~np.isnan(binding)):
        advice = (
            f"If they are masses of bare nuclei, use {sheet.source.typed(convention='nuclear')}"
        )
    if (breaks := find_breaks(masses)).region:
        lines = f" ({sheet.source.places([sheet.lines[row] for row in rows])})" if rows else ""
        raise sheet.source.error(
            f"the mass surface is broken for {breaks.region}: {breaks}."
            f" Look there for a wrong Z, N, sign or unit{lines}. {advice}"
        )
    sheet.refuse(
        {
            row: f"{quoted(sheet.rows[row][fit.column])} as the {fit.scale} of"
            f" {nuclide_name(at.z[row], at.n[row])} is far from any mass formula"
            for row in rows
        },
        f"Look there for a wrong Z, N, sign or unit. {advice}",
    )


def rounding(scale: Scale, masses: Masses, values: Floats) -> Floats:
    """The most that writing each mass down as this value can have moved it, in MeV."""
    digit = np.zeros(len(values))
    for step in 10.0 ** np.arange(-12, 3):
        digit[np.abs(values - np.round(values / step) * step) <= 1e-14 * np.abs(values)] = step
    digit *= MEV[scale.unit]
    digit = np.minimum(digit, max(digit.min(), _ROUNDED))
    # Other quantities are worked out from a rounded mass excess, with constants that vary.
    slack = 1e-5 if scale.quantity == "mass_excess" else 1e-3
    return digit * scale.per_nuclide(masses.z, masses.n) / 2 + slack
