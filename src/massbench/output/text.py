"""Tables as text. Whatever a cell holds, it stays text in every format."""

import csv
import io
import json
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from massbench.errors import InputError, unknown
from massbench.output.record import run_of

FORMATS = ("table", "markdown", "latex", "csv", "json")
JSON_FORMAT = 1
_LINES_AT_ONCE = 20_000

_LATEX = {c: f"\\{c}" for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # at the start of a row these two would be read as arguments of \\
    "*": "{*}",
    "±": r"$\pm$",
}


class Latex(str):
    """A cell that is LaTeX already, and is not to be escaped."""

    __slots__ = ()


def check_format(name: str, choices: Sequence[str] = FORMATS) -> str:
    """The format's name in lower case, if it is one."""
    if name.lower() not in choices:
        raise unknown("format", name, choices)
    return name.lower()


def printable(text: str) -> str:
    """The text with control characters, which a terminal would obey, spelt out."""
    return (
        text
        if text.isprintable()
        else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    )


def escape(text: str, format: str) -> str:
    """The text as it must be written to appear unchanged."""
    if isinstance(text, Latex):
        return text
    text = printable(text)
    if format == "latex":
        return text.translate(str.maketrans(_LATEX))
    if format == "markdown":
        return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", text)
    return text


def grid(
    headers: Sequence[str], rows: Sequence[Sequence[str]], right: Sequence[bool], format: str
) -> str:
    """A table of cells that are text already. `right` says which columns align right."""
    from tabulate import tabulate

    cells = [[escape(cell, format) for cell in row] for row in (headers, *rows)]
    align = ["right" if flag else "left" for flag in right]
    if format != "table":
        style = "pipe" if format == "markdown" else "latex_raw"
        return tabulate(
            cells, "firstrow", style, colalign=align if rows else None, disable_numparse=True
        )
    # Given as a row, the header is not padded, and more columns fit.
    lines = tabulate(cells, tablefmt="plain", colalign=align, disable_numparse=True).splitlines()
    lines = [line.rstrip() for line in lines]
    return "\n".join([lines[0], "-" * max(map(len, lines)), *lines[1:]])


def prose(paragraphs: Iterable[str], format: str, width: int) -> str:
    """Text beside a table: wrapped on a terminal, a comment in LaTeX."""
    if format == "latex":
        return "\n".join(f"% {printable(text)}" for text in paragraphs)
    if format == "markdown":
        return "\n\n".join(escape(text, format) for text in paragraphs)
    wrapper = textwrap.TextWrapper(width, break_on_hyphens=False, break_long_words=False)
    return "\n".join(wrapper.fill(printable(text)) for text in paragraphs)


def number(value: Any, digits: int = 3) -> str:
    """A figure for people to read, empty if there is none."""
    return "" if pd.isna(value) else f"{value:z.{digits}f}"


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """The rows as plain Python values, with None for every kind of missing value."""
    names = list(map(str, frame))
    rows = frame.to_numpy(object, na_value=None).tolist()  # type: ignore[arg-type]
    return [dict(zip(names, row, strict=True)) for row in rows]


def plain(value: object) -> object:
    """What stands in JSON for a value of another type: numpy's as Python's, all else as text."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)


def to_json(frame: pd.DataFrame) -> str:
    """The rows and the record of their run."""
    document = {"format": JSON_FORMAT, "run": run_of(frame), "rows": records(frame)}
    return json.dumps(document, allow_nan=False, default=plain)


def to_csv(frame: pd.DataFrame) -> str:
    """Figures to nine decimals (a meV), and empty cells for missing values."""
    return "".join(csv_pieces(frame)).removesuffix("\n")


def csv_pieces(frame: pd.DataFrame) -> Iterator[str]:
    """The same in pieces of whole lines, so that a long file is never all in memory."""
    yield _csv_lines([[_spreadsheet_text(str(name)) for name in frame]])
    for start in range(0, len(frame), _LINES_AT_ONCE):
        part = frame.iloc[start : start + _LINES_AT_ONCE]
        yield _csv_lines(zip(*(_csv_cells(part[name]) for name in part), strict=True))


def _csv_lines(rows: Iterable[Iterable[Any]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(rows)
    return buffer.getvalue()


def _csv_cells(column: "pd.Series[Any]") -> list[Any]:
    if column.dtype.kind == "f":
        return ["" if value != value else value for value in (column.round(9) + 0.0).tolist()]
    values = column.astype(object).where(column.notna(), "").tolist()
    return [_spreadsheet_text(value) if isinstance(value, str) else value for value in values]


def _spreadsheet_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from taking the cell for a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def format_frame(frame: pd.DataFrame, format: str = "table") -> str:
    """Any result as a plain table, in any of the five formats.

    Parameters
    ----------
    frame : DataFrame
        Every column is shown, under its own name.
    format : {"table", "markdown", "latex", "csv", "json"}
        JSON also holds the record of the run, and `load_result` reads it again.

    Returns
    -------
    str
    """
    format = check_format(format)
    if format in ("csv", "json"):
        return to_csv(frame) if format == "csv" else to_json(frame)
    rows = [
        [number(v) if v is None or isinstance(v, float) else str(v) for v in row.values()]
        for row in records(frame)
    ]
    right = [dtype.kind in "fiu" for dtype in frame.dtypes]
    return grid(list(map(str, frame)), rows, right, format)


def require_whole(result: object, kind: type) -> None:
    """Refuse a mere table, such as `load_result` gives, in place of a result with several parts."""
    if not isinstance(result, kind):
        raise InputError(
            f"this needs the {kind.__name__} itself, not a {type(result).__name__}: "
            "run the call again, or print a stored table with format_frame"
        )
