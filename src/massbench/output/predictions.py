"""Predictions and exports for people to read."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from massbench.output.text import check_format, format_frame, grid, number, prose, records
from massbench.output.verdict import row_name

_QUANTITIES = {
    "mass_excess": "mass excess",
    "binding_energy": "binding energy",
    "sn": "Sn",
    "s2n": "S2n",
    "sp": "Sp",
    "s2p": "S2p",
    "qalpha": "Qalpha",
    "qbeta": "Qbeta",
    "qec": "QEC",
}
_MASSES = ("mass_excess", "binding_energy")
MOST_CARDS = 3
_ROWS_AT_A_TIME = 500


def format_predictions(frame: pd.DataFrame, format: str = "table", *, width: int = 100) -> str:
    """A result of `predict`. CSV and JSON have every column; the others, what reads well.

    Up to three nuclides each get a table with the models side by side; more get a row each.
    """
    format = check_format(format)
    if format in ("csv", "json"):
        return format_frame(frame, format)
    rows = records(frame[frame["binding_energy"].notna()])
    if not rows:
        return ""
    nuclides = list(dict.fromkeys(row["nuclide"] for row in rows))
    if len(nuclides) <= MOST_CARDS:
        blocks = [_card([r for r in rows if r["nuclide"] == name], format) for name in nuclides]
    else:
        blocks = [_listing(rows, format, width)]
    key = (
        "Energies in MeV, with one standard deviation in the last digits. Distance: neutrons from "
    )
    key += f"the nearest measured isotope. Measurements: {frame.attrs['run']['data']}."
    if any(row["estimated"] or row["estimated_differences"] for row in rows):
        key += " #: rests on an estimate."
    return "\n\n".join([*blocks, prose([key], format, width)])


def format_export(nuclides: pd.DataFrame, seams: pd.DataFrame, width: int = 100) -> str:
    """How many masses were replaced and left, and the steps between sources."""
    count = nuclides["source"].value_counts().to_dict()
    measured, model, left = (count.get(source, 0) for source in ("measured", "model", "original"))
    text = f"Replaced {measured + model} masses ({measured} measured, {model} from the model); "
    text += f"left {left} as they were."
    rows = []
    for (inner, outer), seam in seams.groupby(["source", "neighbour_source"]):
        steps = seam["step"].abs().dropna()
        figures = ["", "", ""]
        if len(steps):
            where = str(seam["nuclide"].loc[steps.index].iloc[int(steps.argmax())])
            figures = [number(np.sqrt((steps**2).mean())), number(steps.max()), where]
        rows.append([f"{inner} / {outer}", str(len(seam)), *figures])
    headers = ["seam", "pairs", "rms step (MeV)", "largest", "at"]
    table = grid(headers, rows, [False, True, True, True, False], "table") if rows else "No seams."
    return f"{prose([text], 'table', width)}\n\n{table}"


def _with_error(value: float | None, sigma: float | None) -> str:
    """-76.547(2): three decimals, unless the error would have over two digits, or none."""
    if value is None or not sigma:
        return number(value)
    first = -math.floor(math.log10(sigma))  # the decimal place of the error's first digit
    digits = min(max(first, min(first + 1, 3), 0), 9)
    return f"{number(value, digits)}({round(sigma * 10**digits)})"


def _cell(row: dict[str, Any], name: str) -> str:
    mass = name in _MASSES
    estimated = row["estimated"] if mass else name in (row["estimated_differences"] or "").split()
    return _with_error(row[name], row["sigma" if mass else f"{name}_sigma"]) + "#" * estimated


def _measured(row: dict[str, Any], name: str) -> str:
    return _with_error(row[f"measured_{name}"], row["measured_sigma"] if name in _MASSES else None)


def _card(rows: list[dict[str, Any]], format: str) -> str:
    first = rows[0]
    headers = [f"{first['nuclide']} (Z={first['Z']}, N={first['N']})", *map(row_name, rows)]
    cells = [[label, *(_cell(row, name) for row in rows)] for name, label in _QUANTITIES.items()]
    cells.append(["P(bound)", *(number(row["p_bound"], 2) for row in rows)])
    cells.append(["distance", *(number(row["distance"], 0) for row in rows)])
    if first["measured_mass_excess"] is not None:
        headers.append("measured")
        for line, text in zip(
            cells, [*(_measured(first, q) for q in _QUANTITIES), "", ""], strict=True
        ):
            line.append(text)
    cells = [line for line in cells if any(line[1:])]
    return grid(headers, cells, [False] + [True] * (len(headers) - 1), format)


def _listing(rows: list[dict[str, Any]], format: str, width: int) -> str:
    columns = {
        "nuclide": [row["nuclide"] for row in rows],
        "model": [row_name(row) for row in rows],
        "mass excess": [_cell(row, "mass_excess") for row in rows],
        "measured": [_measured(row, "mass_excess") for row in rows],
        "distance": [number(row["distance"], 0) for row in rows],
        **{_QUANTITIES[q]: [_cell(row, q) for row in rows] for q in ("sn", "s2n", "qbeta", "sp")},
        "P(bound)": [number(row["p_bound"], 2) for row in rows],
    }
    columns = {header: cells for header, cells in columns.items() if any(cells)}
    sizes = {header: max(map(len, [header, *cells])) + 2 for header, cells in columns.items()}
    while (
        format == "table" and len(columns) > 3 and sum(map(sizes.__getitem__, columns)) - 2 > width
    ):
        columns.popitem()
    right = [header not in ("nuclide", "model") for header in columns]
    return grid(list(columns), list(zip(*columns.values(), strict=True)), right, format)


def format_driplines(lines: pd.DataFrame, format: str = "table") -> str:
    """A result of `driplines`. CSV and JSON have every column."""
    format = check_format(format)
    if format in ("csv", "json"):
        return format_frame(lines, format)
    cells = []
    for row in records(lines):
        low, high = ("?" if row[end] is None else row[end] for end in ("N_low", "N_high"))
        islands = row["N_outermost"] not in (None, row["N"])
        cells.append(
            [
                *(row["element"], row["line"], row["nuclide"] or "", number(row["N"], 0)),
                "" if row["sigma"] is None else f"{low} to {high}",
                _with_error(row["energy"], row["sigma"]),
                number(row["p_positive"], 2),
                row["note"]
                or (f"positive again, last at N = {row['N_outermost']}" if islands else ""),
            ]
        )
    headers = ["element", "line", "last S>0", "N", "95% range", "S (MeV)", "P(S>0)", "note"]
    return grid(headers, cells, [False] * 3 + [True] * 4 + [False], format)


def format_samples(samples: pd.DataFrame) -> Iterator[str]:
    """A result of `sample` as CSV, to 1 eV: line by line, since the whole can be very large."""
    labels = ["nuclide", "Z", "N", "A"]
    # One format for a whole row is several times quicker than the csv module's cell by cell.
    template = "%s,%d,%d,%d" + ",%.6f" * (samples.shape[1] - len(labels)) + "\n"
    yield ",".join(samples.columns) + "\n"
    for start in range(0, len(samples), _ROWS_AT_A_TIME):
        block = samples.iloc[start : start + _ROWS_AT_A_TIME]
        names, values = block[labels].itertuples(index=False), block.drop(columns=labels).to_numpy()
        for name, row in zip(names, values, strict=True):
            yield template % (*name, *row.tolist())
