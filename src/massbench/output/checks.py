"""Findings as text."""

import re
import textwrap

import pandas as pd

from massbench.output.text import check_format, format_frame, printable


def format_checks(findings: pd.DataFrame, format: str = "table", *, width: int = 100) -> str:
    """Write the result of `check` as its command prints it.

    Parameters
    ----------
    findings : DataFrame
        What `check` gives.
    format : {"table", "markdown", "latex", "csv", "json"}
        The first lists the rules under each subject; the others are plain tables.
    width : int
        The columns to fill.

    Returns
    -------
    str
    """
    if check_format(format) != "table":
        return format_frame(findings, format)
    lines = []
    for subject, rows in findings.groupby("subject", sort=False):
        lines.append(printable(str(subject)))
        for name, status, message in rows[["check", "status", "message"]].to_numpy():
            lead = f"  {status.upper() if status == 'failed' else status:8}{name:15}"
            # A region such as Z ≥ 101 stays on one line.
            text = re.sub(r"(?<=\b[ZN]) ([≥=]) ", "\0\\1\0", printable(message))
            wrapped = textwrap.fill(
                text,
                max(width, 2 * len(lead)),
                initial_indent=lead,
                subsequent_indent=" " * len(lead),
                break_long_words=False,
                break_on_hyphens=False,
            )
            lines.append(wrapped.replace("\0", " "))
    counts = findings["status"].value_counts()
    tally = ", ".join(f"{counts.get(status, 0)} {status}" for status in ("ok", "remark", "failed"))
    return "\n".join([*lines, "", tally.replace("remark", "with a remark")])
