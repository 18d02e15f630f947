"""The list of what is registered, for people to read."""

import pandas as pd

from massbench.output.text import check_format, format_frame, prose

_COLUMNS = ["name", "provider", "state", "coverage", "family", "fitted_to", "reference"]


def format_listing(items: pd.DataFrame, format: str = "table", *, width: int = 100) -> str:
    """A result of `listing` in any of the five formats."""
    if check_format(format) != "table":
        return format_frame(items, format)
    blocks = []
    for kind, rows in items.groupby("kind", sort=False):
        shown = rows[_COLUMNS].dropna(axis="columns", how="all").rename(columns={"name": kind})
        table, notes = format_frame(shown), rows["note"].fillna("")
        if "reference" in shown and max(map(len, table.splitlines())) > width:
            table = format_frame(shown.drop(columns="reference"))
            notes = (rows["reference"].fillna("") + "; " + notes).str.strip("; ")
        lines = [f"{name}: {note}" for name, note in zip(rows["name"], notes, strict=True) if note]
        blocks += [table, prose(lines, "table", width)]
    if items["state"].str.contains("not downloaded|damaged|only$").any():
        blocks.append("To get the missing tables and parts: massbench fetch")
    return "\n\n".join(filter(None, blocks))
