"""From a column of masses to binding energies."""

import numpy as np

from massbench.data.reading.columns.interpretation import Fit
from massbench.data.reading.columns.masses import passed_over
from massbench.data.reading.columns.nuclides import identify
from massbench.data.reading.columns.states import read_estimated
from massbench.data.reading.columns.uncertainties import read_sigma
from massbench.data.reading.columns.unread import account_for_columns
from massbench.data.reading.rows.checks import (
    find_placeholders,
    find_repeats,
    refuse_strays,
    rounding,
)
from massbench.data.reading.rows.reading import Reading, identified
from massbench.data.reading.sheets.sheet import Sheet
from massbench.data.surface import is_far
from massbench.errors import counted
from massbench.physics.masses import Masses, in_range


def collect_masses(sheet: Sheet, fit: Fit) -> Reading:
    """The masses of a sheet that is read in this way."""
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
    errors = read_sigma(sheet, fit.column, scale.unit, present, at.z + at.n, factor)
    flags = read_estimated(sheet, [fit.column, *errors.columns])
    estimated = np.zeros(len(binding), bool) if flags is None else flags
    unread = account_for_columns(sheet, fit.identity, {fit.column: errors})
    columns = (at.z, at.n, binding, errors.sigma, estimated)
    repeats = find_repeats(sheet, at, np.column_stack(columns[2:]), present)
    rows = np.flatnonzero(present & ~repeats)
    rows = rows[np.lexsort((at.n[rows], at.z[rows]))]
    masses = Masses(*(each[rows] for each in columns))
    if guarded:
        refuse_strays(sheet, fit, at, binding, masses)

    convention = source.layout.convention
    converted = f" ({convention}, converted)" if convention in ("ionic", "nuclear") else ""
    count = counted(len(masses), "nucleus", "nuclei")
    summary = [
        f"{source.label}: {count} {identified(sheet, fit.identity)}",
        f"{scale}{converted} from {sheet.title(fit.column)}"
        + ("" if source.measurements else passed_over(sheet, fit.column)),
        *errors.summary,
        *([counted(int(masses.estimated.sum()), "estimate")] if masses.estimated.any() else []),
        *sheet.tally(blank, "with no value"),
        *sheet.tally(repeats, "repeated and counted once"),
        *sheet.tally(doubtful, "with Z or N below 8 left out, as far from any mass formula"),
        *unread,
        *sheet.notes,
        *([] if guarded else ["not checked against a mass formula"]),
    ]
    return Reading(
        masses,
        "; ".join(summary),
        source,
        np.array(sheet.lines)[rows],
        errors.given[rows],
        errors.default is not None,
        rounding(scale, masses, values[rows]) if source.measurements else 0.0,
        flagged=flags is not None,
        published=sheet.published,
    )
