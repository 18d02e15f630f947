"""Feature contributions, for people to read."""

import pandas as pd

from massbench.errors import InputError, counted
from massbench.output.record import run_of
from massbench.output.text import check_format, format_frame, prose

SHARE, TOTAL = "from_", "total"


def shares_of(result: pd.DataFrame) -> pd.DataFrame:
    """A column for each feature under its own name, the largest in the mean first."""
    shares = result.filter(regex=f"^{SHARE}").rename(columns=lambda c: c.removeprefix(SHARE))
    if shares.empty:
        raise InputError("this DataFrame holds no row of a result of contributions")
    return shares[shares.abs().mean().sort_values(ascending=False, kind="stable").index]


def heading_of(result: pd.DataFrame) -> str:
    """What was fitted, and on how many nuclides it is shown."""
    run = run_of(result)
    fitted = f"{run['predictor']}, trained on {run['data']}: " if "predictor" in run else ""
    return f"{fitted}contributions to B for {counted(len(result), 'nuclide')}"


def format_contributions(result: pd.DataFrame, format: str = "table", *, width: int = 100) -> str:
    """A result of `contributions` as the text that its command prints.

    Parameters
    ----------
    result : DataFrame
        From `contributions`.
    format : str
        ``csv`` and ``json`` have every row. ``table``, ``markdown`` and ``latex`` have a row for
        each nuclide that was asked for, or with none a summary of the training nuclei.
    width : int
        The line length for the heading.

    Returns
    -------
    str
    """
    if (format := check_format(format)) in ("csv", "json"):
        return format_frame(result, format)
    shares = shares_of(result)
    if run_of(result).get("training_nuclei"):
        summary = {"mean size": shares.abs().mean(), "least": shares.min(), "most": shares.max()}
        shown = pd.DataFrame(summary).rename_axis("feature").reset_index()
    else:
        shown = pd.concat([result["nuclide"], shares, result[TOTAL]], axis="columns")
    heading = prose([f"{heading_of(result)}, in MeV"], format, width)
    return f"{heading}\n\n{format_frame(shown, format)}"
