"""What an export did, as text."""

import numpy as np
import pandas as pd

from massbench.exporting.assignment import MassOrigin
from massbench.output.record import run_of
from massbench.output.text import check_format, format_frame, grid, number, prose


def format_export(
    nuclides: pd.DataFrame, seams: pd.DataFrame, width: int = 100, *, format: str = "table"
) -> str:
    """Write the result of `export` as its command prints it.

    Parameters
    ----------
    nuclides, seams : DataFrame
        Those of the `Export`.
    width : int
        The columns to fill.
    format : {"table", "markdown", "latex", "csv", "json"}
        The first three count the masses and sum up the seams. The others list every nuclide.

    Returns
    -------
    str
    """
    if (format := check_format(format)) in ("csv", "json"):
        return format_frame(nuclides, format)
    return f"{prose([_counts(nuclides)], format, width)}\n\n{_seams(seams, format, width)}"


def _counts(nuclides: pd.DataFrame) -> str:
    measured, model, left = (int((nuclides["source"] == origin).sum()) for origin in MassOrigin)
    masses = f"{measured + model} masses ({measured} measured, {model} from the model)"
    if samples := run_of(nuclides).get("samples"):
        masses += f" in each of {samples} samples"
    is_new = not left and nuclides["old_mass_excess"].isna().all()
    return f"Wrote {masses}." if is_new else f"Replaced {masses}; left {left} as they were."


def _seams(seams: pd.DataFrame, format: str, width: int) -> str:
    rows = []
    for (inner, outer), seam in seams.groupby(["source", "neighbour_source"]):
        steps = seam.set_index("nuclide")["step"].abs().dropna()
        figures = ["", "", ""]
        if len(steps):
            figures = [number(np.sqrt((steps**2).mean())), number(steps.max()), str(steps.idxmax())]
        rows.append([f"{inner} / {outer}", str(len(seam)), *figures])
    if not rows:
        return prose(["No seams."], format, width)
    headers = ["seam", "pairs", "rms step (MeV)", "largest", "at"]
    return grid(headers, rows, [False, True, True, True, False], format)
