"""Drip lines and the r-process path for people to read."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from massbench.errors import listed
from massbench.output.predictions import with_error
from massbench.output.record import run_of
from massbench.output.text import check_format, format_frame, grid, number, prose, records
from massbench.physics.nuclides import element_symbol

APPROXIMATION = (
    "This is (n,gamma)-(gamma,n) equilibrium with equal partition functions. It leaves out beta "
    "decay, capture rates, fission and the freeze-out, so it gives no final abundances."
)


def format_driplines(lines: pd.DataFrame, format: str = "table") -> str:
    """A result of `driplines` as the text that the command prints.

    Parameters
    ----------
    lines : DataFrame
        What `driplines` gave.
    format : {"table", "markdown", "latex", "csv", "json"}
        CSV and JSON have every column.

    Returns
    -------
    str
    """
    format = check_format(format)
    if format in ("csv", "json"):
        return format_frame(lines, format)
    cells = []
    for row in records(lines):
        islands = row["N_outermost"] not in (None, row["N"])
        cells.append(
            [
                *(row["element"], row["line"], row["nuclide"] or "", number(row["N"], 0)),
                _range(row),
                with_error(row["energy"], row["sigma"]),
                number(row["p_positive"], 2),
                row["note"]
                or (f"positive again, last at N = {row['N_outermost']}" if islands else ""),
            ]
        )
    headers = ["element", "line", "last S>0", "N", "95% range", "S (MeV)", "P(S>0)", "note"]
    return grid(headers, cells, [False] * 3 + [True] * 4 + [False], format)


def format_rpath(path: pd.DataFrame, format: str = "table", *, width: int = 100) -> str:
    """A result of `rpath` as the text that the command prints.

    Parameters
    ----------
    path : DataFrame
        What `rpath` gave.
    format : {"table", "markdown", "latex", "csv", "json"}
        CSV and JSON have every column.
    width : int
        The characters that a line of ``"table"`` may have.

    Returns
    -------
    str
    """
    format, run = check_format(format), run_of(path)
    if format in ("csv", "json"):
        return format_frame(path, format)
    rows = records(path)
    columns = {
        "Z": [str(row["Z"]) for row in rows],
        "peak": [row["nuclide"] for row in rows],
        "N": [str(row["N"]) for row in rows],
        "95% range": list(map(_range, rows)),
        "P(peak)": [number(row["p_peak"], 2) for row in rows],
        "share": [number(row["share"], 2) for row in rows],
        "S2n (MeV)": [with_error(row["s2n"], row["s2n_sigma"]) for row in rows],
        "over 10%": [row["populated"] for row in rows],
        "note": [_marks(row) for row in rows],
    }
    columns = {header: cells for header, cells in columns.items() if any(cells)}
    for spare in ("S2n (MeV)", "over 10%"):
        needed = sum(max(map(len, [header, *cells])) + 2 for header, cells in columns.items()) - 2
        if format == "table" and needed > width:
            columns.pop(spare, None)
    right = [header not in ("peak", "over 10%", "note") for header in columns]
    table = grid(list(columns), list(zip(*columns.values(), strict=True)), right, format)
    heading = [prose([path_heading(run)], format, width)] if run else []
    return "\n\n".join([*heading, table, prose(_path_notes(path), format, width)])


def path_heading(run: Mapping[str, Any]) -> str:
    """Whose path it is, and under what conditions."""
    masses = f"{run['name']} and measured masses" if run["best"] else run["name"]
    return (
        f"r-process path of {masses} at {run['temperature']:g} GK and {run['density']:g} "
        f"neutrons/cm^3: where Sn falls through {run['separation_energy']:.3f} MeV."
    )


def _path_notes(path: pd.DataFrame) -> Iterator[str]:
    run = run_of(path)
    shells = [
        f"N = {n}: " + " to ".join(dict.fromkeys(names.iloc[[0, -1]]))
        for n, names in path[path["waiting_point"]].groupby("N")["nuclide"]
    ]
    yield f"Waiting points at closed shells: {'; '.join(shells) or 'none'}."
    if beyond := run.get("beyond_table"):
        yield f"The table does not reach the path of {listed(list(map(element_symbol, beyond)))}."
    key = "Peak: the element's most abundant isotope, with its share of the element."
    yield key + (f" Measurements: {run['data']}." if run else "")
    yield APPROXIMATION


def _range(row: Mapping[str, Any]) -> str:
    ends = row["N_low"], row["N_high"]
    return "" if ends == (None, None) else " to ".join("?" if n is None else str(n) for n in ends)


def _marks(row: Mapping[str, Any]) -> str:
    marks = {"waiting point": row["waiting_point"], "measured": row["measured"]}
    return ", ".join(mark for mark, applies in marks.items() if applies)
