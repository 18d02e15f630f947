"""The comparison with the paper, for people to read."""

from collections import Counter

import pandas as pd

from massbench.output.record import Record, run_of
from massbench.output.summary import grouped
from massbench.output.text import check_format, format_frame, grid, number, prose, records

REPRODUCED, NOT_REPRODUCED = "reproduced", "not reproduced"
NOT_TESTED, NO_FIGURE = "not tested", "no exact figure"

_HEADERS = ["quantity", "paper", "ours", "+-", "central 95%", "seed 0", "n", "verdict"]


def format_paper(frame: pd.DataFrame, format: str = "table", *, width: int = 100) -> str:
    """Give a result of `paper` as the text that its command prints.

    Parameters
    ----------
    frame : pandas.DataFrame
        What `paper` gave.
    format : {"table", "markdown", "latex", "csv", "json"}
        The form of the text.
    width : int
        The columns that a ``table``'s notes are wrapped to.

    Returns
    -------
    str
    """
    format = check_format(format)
    if format in ("csv", "json"):
        return format_frame(frame, format)
    run, rows = run_of(frame), records(frame)
    table = grid(_HEADERS, list(map(_cells, rows)), [False, *[True] * 6, False], format)

    counts = Counter(row["verdict"] for row in rows)
    summary = [f"Of {len(rows)}: {', '.join(f'{n} {name}' for name, n in counts.items())}."]
    if missed := [row["quantity"] for row in rows if row["verdict"] == NOT_REPRODUCED]:
        summary.append(f"Not reproduced: {'; '.join(missed)}.")
    if run["downloads"]:
        remedies = (remedy.removeprefix("massbench fetch ") for remedy in run["downloads"].values())
        added = "the tables and parts that the notes below name as missing"
        if run["truth"] != run["paper_truth"]:
            added = f"the test of the distance claim, and {added}"
        summary.append(f"Downloads would add {added}. Run: massbench fetch {' '.join(remedies)}")
    notes = list(grouped((row["quantity"], row["note"]) for row in rows if row["note"]))
    key = (
        "Energies in MeV; n: nuclei. The paper gives no seed, so for XGBoost ours is the mean and "
        f"+- the standard deviation over seeds 0 to {run['seeds'] - 1}, and a figure is "
        "reproduced if it lies within their central 95%. Seed 0 is XGBoost's default, and no "
        "verdict rests on it alone. *: trained on the values of "
        f"{run['truth']}, and tested against it at each distance from the measured region."
    )
    return "\n\n".join([table, *(prose(part, format, width) for part in (summary, notes, [key]))])


def _cells(row: Record) -> list[str]:
    digits = 3 if row["paper_words"] else row["paper_decimals"]
    stated = row["paper_words"] or number(row["paper"], digits)
    interval, first = "", number(row["seed_0"], digits)
    if row["spread"] is not None:
        digits = max(digits, 1)
        interval = f"{number(row['low'], digits)}-{number(row['high'], digits)}"
    figures = [number(row["ours"], digits), number(row["spread"], digits), interval, first]
    return [row["quantity"], stated, *figures, number(row["n"], 0), row["verdict"]]
