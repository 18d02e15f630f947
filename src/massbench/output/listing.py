"""The list of what is registered, for people to read."""

import re

import pandas as pd

from massbench.discovery.registry import BUILT_IN
from massbench.output.text import check_format, format_frame, prose

_COLUMNS = ["name", "provider", "state", "coverage", "family", "fitted_to"]
_LONG = ["description", "reference", "parameters"]
"""Columns that move below their table, the last first, until it fits."""
_MANY_MEMBERS = re.compile(r"((?:[\w-]+\+){6})[\w+-]+")
_USUAL = {"provider": BUILT_IN, "state": "ready"}


def format_listing(items: pd.DataFrame, format: str = "table", *, width: int = 100) -> str:
    """A result of `listing` as the text that its command prints.

    Parameters
    ----------
    items : DataFrame
        From `listing`.
    format : str
        ``table`` has a table for each kind. ``markdown``, ``latex``, ``csv`` and ``json`` have one.
    width : int
        The line length for ``table``.

    Returns
    -------
    str
    """
    if check_format(format) != "table":
        return format_frame(items, format)
    items = items.reindex(columns=items.columns.union(_LONG))  # a stored list may lack some
    blocks = [
        b for kind, rows in items.groupby("kind", sort=False) for b in _kind(str(kind), rows, width)
    ]
    if items["state"].str.contains("not downloaded|damaged|only$").any():
        blocks.append("To get the missing tables and parts: massbench fetch")
    return "\n\n".join(filter(None, blocks))


def _kind(kind: str, rows: pd.DataFrame, width: int) -> tuple[str, str]:
    """One kind's table, and the lines below it."""
    telling = [c for c in _COLUMNS + _LONG if (rows[c].notna() & (rows[c] != _USUAL.get(c))).any()]
    shown, below = rows[telling].rename(columns={"name": kind}), ["note"]
    for column in reversed([column for column in _LONG if column in telling]):
        if max(map(len, format_frame(shown).splitlines())) > width:
            shown, below = shown.drop(columns=column), [column, *below]
    notes = ("; ".join(row.dropna()) for _, row in rows[below].iterrows())
    lines = [f"{name}: {note}" for name, note in zip(rows["name"], notes, strict=True) if note]
    lines = [_MANY_MEMBERS.sub(r"\1...", line) for line in lines]
    return format_frame(shown), prose(lines, "table", width)
