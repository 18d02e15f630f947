"""From a file or DataFrame to masses."""

from __future__ import annotations

from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from massbench.data.reading.columns import allowed_scales, find_masses, passed_over
from massbench.data.reading.formats import ame_sheet, recognise, ripl_sheet
from massbench.data.reading.guard import (
    Fit,
    find_placeholders,
    interpret,
    may_be_placeholder,
    refuse_strays,
)
from massbench.data.reading.identity import (
    COUNTS,
    Nuclides,
    find_identities,
    identify,
    refuse_isomers,
)
from massbench.data.reading.layout import Layout
from massbench.data.reading.sheet import Sheet, frame_sheet
from massbench.data.reading.source import Source, counted
from massbench.data.reading.splitting import split_sheet
from massbench.data.reading.text import read_lines
from massbench.data.reading.uncertainties import read_estimated, read_sigma, sigma_column
from massbench.data.surface import is_far
from massbench.physics.arrays import Bools, Floats
from massbench.physics.masses import Masses, in_range, nuclide_key
from massbench.physics.nuclides import nuclide_name

if TYPE_CHECKING:
    import pandas as pd

_INFER = Layout()


@dataclass(frozen=True)
class Reading:
    """A file's masses, and one line that says how it was read."""

    masses: Masses
    summary: str


def read_masses(
    source: Path | str | pd.DataFrame, layout: Layout = _INFER, *, measurements: bool = False
) -> Reading:
    """Read a model's table or, with `measurements`, experimental masses.

    What `layout` does not state is inferred from the header and from physics. A file that is
    ambiguous, has bad rows or gives no plausible masses raises `InputError`.
    """
    if isinstance(source, str | PathLike):
        sheet = _file_sheet(Source(fspath(source), layout), measurements)
    else:
        sheet = frame_sheet(Source(None, layout), source)
    fit = _choose_reading(sheet, measurements)
    nuclides = identify(sheet, fit.identity)
    sheet.refuse(nuclides.faults)
    refuse_isomers(sheet, fit.column)
    values, nuclear = sheet.numbers(fit.column).values, layout.convention == "nuclear"
    binding = fit.scale.binding_energy(nuclides.z, nuclides.n, values, nuclear)
    binding[find_placeholders(nuclides, values, binding)] = np.nan
    doubtful = np.zeros(len(binding), bool)
    if layout.guard != "off" and not measurements:
        doubtful = ~in_range(nuclides.z, nuclides.n) & is_far(nuclides.z, nuclides.n, binding)
        binding[doubtful] = np.nan
    present = ~np.isnan(binding)
    if not present.any():
        raise sheet.source.error(f"{sheet.title(fit.column)} has no values")

    column = sigma_column(sheet, fit, measurements)
    sigma, sigma_unit = np.full(len(binding), np.nan), ""
    if measurements or column is not None:
        sigma, sigma_unit = read_sigma(sheet, fit, column, nuclides, present, measurements)
    estimated = read_estimated(sheet, [fit.column] if column is None else [fit.column, column])
    columns = (nuclides.z, nuclides.n, binding, np.nan_to_num(sigma), estimated)
    repeats = _repeats(sheet, nuclides, np.column_stack(columns[2:]), present)
    masses = Masses(*(each[~repeats] for each in columns))
    if layout.guard != "off":
        refuse_strays(sheet, fit, nuclides, binding, masses)

    parts = [_describe(sheet, fit, len(masses)) + passed_over(sheet, fit.column, measurements)]
    remarks = {"with no value": ~present & ~doubtful, "repeated and counted once": repeats}
    remarks["below Z, N = 8 left out as far from any mass formula"] = doubtful
    if not np.isnan(sigma).all():
        origin = "the same cells" if column is None else sheet.title(column)
        parts.append(f"uncertainties in {sigma_unit} from {origin}")
        remarks["with no uncertainty"] = present & np.isnan(sigma)
    elif measurements:
        parts.append("no uncertainties, so the values are taken as exact")
    if masses.estimated.any():
        parts.append(counted(int(masses.estimated.sum()), "estimate"))
    for remark, rows in remarks.items():
        if lines := [sheet.lines[row] for row in np.flatnonzero(rows).tolist()]:
            where = f" ({sheet.source.places(lines)})" if len(lines) <= 20 else ""
            parts.append(f"{counted(len(lines), 'row')} {remark}{where}")
    unchecked = ["not checked against a mass formula"] * (layout.guard == "off")
    return Reading(masses, "; ".join([*parts, *sheet.notes, *unchecked]))


def _file_sheet(source: Source, measurements: bool) -> Sheet:
    lines, layout = read_lines(source), source.layout
    known = layout.format or recognise(lines)
    if known and layout.columns:
        raise source.error(f"it is in the {known.upper()} layout, whose columns are fixed")
    if known == "ripl":
        return ripl_sheet(source, lines, measurements)
    if known == "ame" and not (measurements or layout.format):
        raise source.error(
            "it is in the AME's layout, so it holds measurements and is not scored as a model."
            f" If it does hold a model's masses, use {source.typed(format='ame')}"
        )
    return ame_sheet(source, lines) if known else split_sheet(source, lines)


def _choose_reading(sheet: Sheet, measurements: bool) -> Fit:
    source, sample = sheet.source, sheet.sample()
    identities = find_identities(sample)
    column = find_masses(sample, identities, measurements)
    numbers = sheet.numbers(column)
    if numbers.faults:
        faults = identify(sheet, identities[0]).faults | numbers.faults
        mark = sheet.rows[min(numbers.faults)][column].strip()
        advice = f"If it stands for no value, use {source.typed(missing=mark)}"
        sheet.refuse(faults, advice if mark.isalpha() and len(mark) < 20 else "")
    if sheet.uneven and column > len(identities[0]):
        raise source.bad_rows(
            dict.fromkeys(sheet.uneven, "fewer fields than other rows, and not aligned with them"),
            "Write NaN where there is no value",
        )
    if np.isnan(numbers.values).all():
        raise source.error(f"{sheet.title(column)} has no values")
    if sheet.meaning(column).nuclear and not source.layout.convention:
        raise source.error(
            f"{sheet.title(column)} may leave out the electrons: choose"
            f" {source.typed(convention='nuclear')} or {source.typed(convention='atomic')}"
        )
    rows = ~np.isnan(numbers.values)
    real = rows & ~may_be_placeholder(numbers.values)
    sample = sheet.sample(np.flatnonzero(real if real.any() else rows).tolist())
    return interpret(sample, identities, column, allowed_scales(sheet, column))


def _repeats(sheet: Sheet, nuclides: Nuclides, values: Floats, present: Bools) -> Bools:
    """The rows that only repeat an earlier one. Rows that contradict one are refused."""
    rows = np.flatnonzero(present)
    keys = nuclide_key(nuclides.z[rows], nuclides.n[rows])
    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    earlier = np.arange(len(present))
    earlier[rows] = rows[firsts][groups]
    sheet.refuse(
        {
            row: f"{nuclide_name(nuclides.z[row], nuclides.n[row])} is also on"
            f" {sheet.source.places([sheet.lines[earlier[row]]])}, with other values"
            for row in np.flatnonzero(present & (values != values[earlier]).any(axis=1)).tolist()
        },
        "Keep one row for each nuclide, its ground state",
    )
    return np.asarray(earlier != np.arange(len(present)), bool)


def _describe(sheet: Sheet, fit: Fit, count: int) -> str:
    identity = ", ".join(
        (role.upper() if role in COUNTS else role)
        + ("" if sheet.meaning(column).role == role else f" from {sheet.title(column)}")
        for role, column in sorted(fit.identity.items(), key=lambda item: item[1])
    )
    nuclear = " (nuclear, converted)" if sheet.source.layout.convention == "nuclear" else ""
    return (
        f"{sheet.source.label}: {counted(count, 'nucleus', 'nuclei')} by {identity};"
        f" {fit.scale}{nuclear} from {sheet.title(fit.column)}"
    )
