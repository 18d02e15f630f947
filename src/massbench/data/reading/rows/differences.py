"""From columns of separation energies and Q values to differences of binding energies."""

import numpy as np

from massbench.data.reading.columns.differences import DifferenceColumn
from massbench.data.reading.columns.nuclides import Identity, identify
from massbench.data.reading.columns.states import read_estimated
from massbench.data.reading.columns.uncertainties import read_sigma
from massbench.data.reading.columns.unread import account_for_columns
from massbench.data.reading.notation.units import MEV
from massbench.data.reading.rows.checks import find_repeats, require_values
from massbench.data.reading.rows.reading import Reading, identified
from massbench.data.reading.sheets.sheet import Sheet
from massbench.errors import counted
from massbench.physics.auxiliary import MeasuredDifferences
from massbench.physics.masses import Masses


def collect_differences(
    sheet: Sheet, identity: Identity, columns: list[DifferenceColumn]
) -> Reading:
    """The measured differences in these columns, one column after another."""
    source, at = sheet.source, identify(sheet, identity)
    sheet.refuse(at.faults)
    differences, read = MeasuredDifferences(), {}
    summary = [f"{source.label}: differences {identified(sheet, identity)}"]
    lines, uncertain = [], []
    for each in columns:
        values = require_values(sheet, identity, each.column) * MEV[each.unit]
        present = np.nan_to_num(values) != 0
        errors = read[each.column] = read_sigma(sheet, each.column, each.unit, present, at.z + at.n)
        flags = read_estimated(sheet, [each.column, *errors.columns])
        rows = present if flags is None else present & ~flags
        repeats = find_repeats(sheet, at, np.column_stack([values, errors.sigma]), rows)
        kept = (array[rows & ~repeats] for array in (at.z, at.n, values, errors.sigma))
        differences = differences.joined(new := MeasuredDifferences.of(each.observable, *kept))
        lines.append(np.array(sheet.lines)[rows & ~repeats])
        uncertain.append(errors.given[rows & ~repeats])
        summary += [
            f"{counted(len(new), 'value')} of {each.observable.name} in {each.unit}"
            f" from {sheet.title(each.column)}",
            *errors.summary,
            *sheet.tally(~present, "with no value"),
            *sheet.tally(present & ~rows, "left out as estimated"),
        ]
    summary += [*account_for_columns(sheet, identity, read), *sheet.notes]
    if not len(differences):
        raise source.error("it has no measured differences, only estimates")
    return Reading(
        Masses((), (), ()),
        "; ".join(summary),
        source,
        np.concatenate(lines),
        np.concatenate(uncertain),
        errors.default is not None,
        differences=differences,
    )
