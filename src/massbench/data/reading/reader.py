"""From a file or DataFrame to masses, or to measured differences."""

from __future__ import annotations

from dataclasses import dataclass, field
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from massbench.data.reading.columns.differences import DifferenceColumn, find_differences
from massbench.data.reading.columns.interpretation import Fit, interpret, may_be_placeholder
from massbench.data.reading.columns.masses import allowed_scales, find_masses, passed_over
from massbench.data.reading.columns.nuclides import COUNTS, Identity, find_identities, identify
from massbench.data.reading.columns.selection import selected
from massbench.data.reading.columns.states import ground_states, read_estimated, require_convention
from massbench.data.reading.columns.uncertainties import read_sigma
from massbench.data.reading.columns.unread import account_for_columns
from massbench.data.reading.input import Input
from massbench.data.reading.layout import Layout
from massbench.data.reading.notation.units import MEV
from massbench.data.reading.rows import find_placeholders, find_repeats, last_digit, refuse_strays
from massbench.data.reading.sheets.formats import Text, frame_sheet, open_file
from massbench.data.reading.sheets.sheet import Sheet
from massbench.data.surface import is_far
from massbench.errors import counted
from massbench.physics.arrays import Bools, Floats, Ints
from massbench.physics.auxiliary import MeasuredDifferences
from massbench.physics.masses import Masses, in_range

if TYPE_CHECKING:
    import pandas as pd

_INFER = Layout()


@dataclass(frozen=True)
class Reading:
    """A file's masses, or else its differences, and one line that says how it was read."""

    masses: Masses
    summary: str
    source: Input
    lines: Ints
    """Where each mass, or each difference, stands in the file."""
    uncertain: Bools
    """Whether each was given an uncertainty."""
    rounding: Floats | float = 0.0
    """The most that writing each mass down can have moved it, in MeV."""
    flagged: bool = True
    """Whether the file says which of its values are estimates."""
    published: bool = False
    """Whether it is in a format of the evaluators."""
    differences: MeasuredDifferences = field(default_factory=MeasuredDifferences)


def read_masses(
    source: Path | str | pd.DataFrame, layout: Layout = _INFER, *, measurements: bool = False
) -> Reading:
    """Read a model's table or, with `measurements`, experimental masses or differences.

    What `layout` does not state is inferred from the header and from physics. A file that is
    ambiguous, has bad rows or gives no plausible masses raises `InputError`.
    """
    if isinstance(source, str | PathLike):
        content = open_file(Input(fspath(source), layout, measurements))
        sheet = content.sheet() if isinstance(content, Text) else content
    else:
        sheet = frame_sheet(Input(None, layout, measurements, "row"), source)
    sheet = selected(sheet)
    identities = find_identities(sheet.sample())
    sheet = ground_states(sheet, identities[0])
    if columns := find_differences(sheet.sample(), identities):
        return _differences(sheet, identities[0], columns)
    return _masses(sheet, _choose_reading(sheet, identities))


def _choose_reading(sheet: Sheet, identities: list[Identity]) -> Fit:
    column = find_masses(sheet.sample(), identities)
    values = _values(sheet, identities[0], column)
    real = ~np.isnan(values) & ~may_be_placeholder(values)
    sample = sheet.sample(np.flatnonzero(real if real.any() else ~np.isnan(values)).tolist())
    require_convention(sheet, column, identify(sheet, identities[0]))
    return interpret(sample, identities, column, allowed_scales(sheet, column))


def _values(sheet: Sheet, identity: Identity, column: int) -> Floats:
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


def _masses(sheet: Sheet, fit: Fit) -> Reading:
    source, scale, guarded = sheet.source, fit.scale, sheet.source.layout.guard != "off"
    at, values = identify(sheet, fit.identity), sheet.numbers(fit.column).values
    sheet.refuse(at.faults)
    binding = scale.binding_energy(at.z, at.n, values, source.layout.convention)
    blank = np.isnan(binding) | find_placeholders(at, values, binding)
    # Mean-field tables fail for some of the lightest nuclei, which are never scored.
    doubtful = guarded & ~blank & ~in_range(at.z, at.n) & is_far(at.z, at.n, binding)
    present = ~(blank | doubtful)
    binding[~present] = np.nan
    if not present.any():
        raise source.error(f"{sheet.title(fit.column)} has no values")

    factor = scale.per_nuclide(at.z, at.n)
    errors = read_sigma(sheet, fit.column, scale.unit, present, factor)
    flags = read_estimated(sheet, [fit.column, *errors.columns])
    estimated = np.zeros(len(binding), bool) if flags is None else flags
    unread = (
        account_for_columns(sheet, fit.identity, {fit.column: errors})
        if source.measurements
        else []
    )
    columns = (at.z, at.n, binding, np.nan_to_num(errors.sigma), estimated)
    repeats = find_repeats(sheet, at, np.column_stack(columns[2:]), present)
    rows = np.flatnonzero(present & ~repeats)
    rows = rows[np.lexsort((at.n[rows], at.z[rows]))]
    masses = Masses(*(each[rows] for each in columns))
    if guarded:
        refuse_strays(sheet, fit, at, binding, masses)

    convention = source.layout.convention
    converted = f" ({convention}, converted)" * (convention in ("ionic", "nuclear"))
    summary = [
        f"{source.label}: {counted(len(masses), 'nucleus', 'nuclei')} {_by(sheet, fit.identity)}",
        f"{scale}{converted} from {sheet.title(fit.column)}"
        + ("" if source.measurements else passed_over(sheet, fit.column)),
        *errors.summary,
        *[counted(int(masses.estimated.sum()), "estimate")] * bool(masses.estimated.any()),
        *sheet.tally(blank, "with no value"),
        *sheet.tally(repeats, "repeated and counted once"),
        *sheet.tally(doubtful, "with Z or N below 8 left out, as far from any mass formula"),
        *unread,
        *sheet.notes,
        *["not checked against a mass formula"] * (not guarded),
    ]
    # Other quantities are worked out from a rounded mass excess, with constants that vary.
    slack = 1e-5 if scale.quantity == "mass_excess" else 1e-3
    rounding = last_digit(values, MEV[scale.unit]) * factor / 2 + slack
    return Reading(
        masses,
        "; ".join(summary),
        source,
        np.array(sheet.lines)[rows],
        ~np.isnan(errors.sigma[rows]),
        rounding[rows],
        flagged=flags is not None,
        published=sheet.published,
    )


def _differences(sheet: Sheet, identity: Identity, columns: list[DifferenceColumn]) -> Reading:
    source, at = sheet.source, identify(sheet, identity)
    sheet.refuse(at.faults)
    differences, lines, uncertain, summary, read = MeasuredDifferences(), [], [], [], {}
    for each in columns:
        values = _values(sheet, identity, each.column) * MEV[each.unit]
        present = ~np.isnan(values) & ~may_be_placeholder(sheet.numbers(each.column).values)
        errors = read[each.column] = read_sigma(sheet, each.column, each.unit, present)
        flags = read_estimated(sheet, [each.column, *errors.columns])
        estimated, sigma = (
            present & (False if flags is None else flags),
            np.nan_to_num(errors.sigma),
        )
        rows = present & ~estimated
        rows &= ~find_repeats(sheet, at, np.column_stack([values, sigma]), rows)
        new = MeasuredDifferences.of(
            each.observable, at.z[rows], at.n[rows], values[rows], sigma[rows]
        )
        differences = differences.joined(new)
        lines += np.array(sheet.lines)[rows].tolist()
        uncertain += (~np.isnan(errors.sigma[rows])).tolist()
        summary += [
            f"{counted(len(new), 'value')} of {each.observable.name} in {each.unit}"
            f" from {sheet.title(each.column)}",
            *errors.summary,
            *sheet.tally(estimated, "left out as estimated"),
        ]
    summary += [*account_for_columns(sheet, identity, read), *sheet.notes]
    return Reading(
        Masses((), (), ()),
        "; ".join([f"{source.label}: differences {_by(sheet, identity)}", *summary]),
        source,
        np.array(lines, np.int64),
        np.array(uncertain, bool),
        differences=differences,
    )


def _by(sheet: Sheet, identity: Identity) -> str:
    return "by " + ", ".join(
        (role.upper() if role in COUNTS else role)
        + ("" if sheet.meaning(column).role == role else f" from {sheet.title(column)}")
        for role, column in sorted(identity.items(), key=lambda item: item[1])
    )
