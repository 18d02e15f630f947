"""From a file or DataFrame to masses, or to measured differences."""

from __future__ import annotations

from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from massbench.data.reading.columns.differences import find_differences
from massbench.data.reading.columns.footnotes import without_footnotes
from massbench.data.reading.columns.interpretation import Fit, interpret, may_be_placeholder
from massbench.data.reading.columns.masses import allowed_scales, find_masses
from massbench.data.reading.columns.nuclides import Identity, find_identities
from massbench.data.reading.columns.selection import selected
from massbench.data.reading.columns.states import ground_states, require_convention
from massbench.data.reading.input import Input
from massbench.data.reading.layout import Layout
from massbench.data.reading.rows.checks import require_values
from massbench.data.reading.rows.differences import collect_differences
from massbench.data.reading.rows.masses import collect_masses
from massbench.data.reading.rows.reading import Reading
from massbench.data.reading.sheets.formats import Text, frame_sheet, open_file
from massbench.data.reading.sheets.sheet import Sheet

if TYPE_CHECKING:
    import pandas as pd

_INFER = Layout()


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
    differences = find_differences(sheet.sample(), identities)
    values = [each.column for each in differences] or [find_masses(sheet.sample(), identities)]
    sheet = without_footnotes(sheet, identities[0], values)
    if differences:
        return collect_differences(sheet, identities[0], differences)
    return collect_masses(sheet, _choose_reading(sheet, identities, values[0]))


def _choose_reading(sheet: Sheet, identities: list[Identity], column: int) -> Fit:
    values = require_values(sheet, identities[0], column)
    real = ~np.isnan(values) & ~may_be_placeholder(values)
    sample = sheet.sample(np.flatnonzero(real if real.any() else ~np.isnan(values)).tolist())
    require_convention(sheet, identities[0], column)
    return interpret(sample, identities, column, allowed_scales(sheet, column))
