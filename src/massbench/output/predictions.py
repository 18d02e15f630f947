"""Predictions and samples for people to read."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import pandas as pd

from massbench.output.record import run_of
from massbench.output.text import Latex, check_format, format_frame, grid, number, prose, records
from massbench.physics.observables import DIFFERENCES, OBSERVABLES
from massbench.scoring.board import pair_name

MOST_CARDS = 3

_Row: TypeAlias = Mapping[str, Any]
_MASSES = {"mass_excess": "mass excess", "binding_energy": "binding energy"}
_LISTED = ("sn", "s2n", "qbeta", "sp")
_ROWS_AT_A_TIME = 500


def format_predictions(frame: pd.DataFrame, format: str = "table", *, width: int = 100) -> str:
    """A result of `predict` as the text that the command prints.

    Up to three nuclides each get a table with the models side by side; more get a row each.

    Parameters
    ----------
    frame : DataFrame
        What `predict` gave.
    format : {"table", "markdown", "latex", "csv", "json"}
        CSV and JSON have every column; the others, what reads well.
    width : int
        The characters that a line of ``"table"`` may have.

    Returns
    -------
    str
    """
    format, run = check_format(format), run_of(frame)
    if format in ("csv", "json"):
        return format_frame(frame, format)
    rows = records(frame[frame["binding_energy"].notna()])
    if not rows:
        return ""
    labels, asked = _observables(frame, format)
    best = run.get("best", any(row.get("source") == "measured" for row in rows))
    nuclides = list(dict.fromkeys(row["nuclide"] for row in rows))
    if len(nuclides) <= MOST_CARDS:
        groups = ([row for row in rows if row["nuclide"] == name] for name in nuclides)
        blocks = [_card(group, _MASSES | labels, best, format) for group in groups]
    else:
        blocks = [_listing(rows, labels, asked, best, format, width)]
    key = ["Energies in MeV, with one standard deviation in the last digits."]
    key += ["Distance: neutrons from the nearest measured isotope."]
    key += [f"Measurements: {run['data']}."] if "data" in run else []
    if any(row["estimated"] or row["estimated_differences"] for row in rows):
        key += ["#: rests on an estimate."]
    return "\n\n".join([*blocks, prose([" ".join(key)], format, width)])


def with_error(value: float | None, sigma: float | None) -> str:
    """-76.547(2): three decimals, unless the error would have over two digits, or none."""
    if value is None or not sigma:
        return number(value)
    first = -math.floor(math.log10(sigma))  # the decimal place of the error's first digit
    digits = min(max(first, min(first + 1, 3), 0), 9)
    return f"{number(value, digits)}({round(sigma * 10**digits)})"


def _observables(frame: pd.DataFrame, format: str) -> tuple[dict[str, str], list[str]]:
    """The label of each observable in the frame, and the names of those that were asked for."""
    asked = run_of(frame).get("observables", {})
    known = {name: vars(observable) for name, observable in OBSERVABLES.items()} | asked

    def label(name: str) -> str:
        if name not in known:
            return name
        return Latex(f"${known[name]['latex']}$") if format == "latex" else known[name]["label"]

    names = [name for name in frame if f"{name}_sigma" in frame and f"measured_{name}" in frame]
    labels = {str(name): label(str(name)) for name in names}
    return labels, [name for name in labels if name in asked or name not in DIFFERENCES]


def _name(row: _Row) -> str:
    return pair_name(row["model"], row["learner"])


def _cell(row: _Row, name: str) -> str:
    mass = name in _MASSES
    estimated = row["estimated"] if mass else name in (row["estimated_differences"] or "").split()
    text = with_error(row[name], row["sigma" if mass else f"{name}_sigma"])
    return f"{text}#" if estimated else text


def _measured(row: _Row, name: str) -> str:
    sigma = row.get("measured_sigma" if name in _MASSES else f"measured_{name}_sigma")
    return with_error(row[f"measured_{name}"], sigma)


def _card(rows: Sequence[_Row], labels: Mapping[str, str], best: bool, format: str) -> str:
    first = rows[0]
    headers = [f"{first['nuclide']} (Z={first['Z']}, N={first['N']})", *map(_name, rows)]
    cells = [[label, *(_cell(row, name) for row in rows)] for name, label in labels.items()]
    cells.append(["P(bound)", *(number(row["p_bound"], 2) for row in rows)])
    cells.append(["distance", *(number(row["distance"], 0) for row in rows)])
    if best:
        cells.append(["source", *(row["source"] for row in rows)])
    if not best and any(measured := [_measured(first, name) for name in labels]):
        headers.append("measured")
        for line, text in zip(cells, [*measured, "", ""], strict=True):
            line.append(text)
    cells = [line for line in cells if any(line[1:])]
    return grid(headers, cells, [False] + [True] * (len(headers) - 1), format)


def _listing(
    rows: Sequence[_Row],
    labels: Mapping[str, str],
    asked: list[str],
    best: bool,
    format: str,
    width: int,
) -> str:
    """A row for each prediction. On a terminal, the last columns give way if room is short."""

    def cells(name: str) -> list[str]:
        return [_cell(row, name) for row in rows]

    def measured(name: str) -> list[str]:
        return [_measured(row, name) for row in rows]

    kept = [("nuclide", [row["nuclide"] for row in rows]), ("model", list(map(_name, rows)))]
    kept += [("source", [row["source"] for row in rows])] if best else []
    kept += [("mass excess", cells("mass_excess"))]
    others = [] if best or asked else [("measured", measured("mass_excess"))]
    for name in asked:
        kept += [(labels[name], cells(name))]
        kept += [] if best else [("measured", measured(name))]
    others += [("distance", [number(row["distance"], 0) for row in rows])]
    others += [(labels[name], cells(name)) for name in _LISTED if name not in asked]
    others += [("P(bound)", [number(row["p_bound"], 2) for row in rows])]
    kept, others = ([column for column in part if any(column[1])] for part in (kept, others))

    sizes = [max(map(len, [header, *texts])) + 2 for header, texts in kept + others]
    while format == "table" and others and sum(sizes[: len(kept) + len(others)]) - 2 > width:
        others.pop()
    headers, columns = zip(*kept, *others, strict=True)
    right = [header not in ("nuclide", "model", "source") for header in headers]
    return grid(headers, list(zip(*columns, strict=True)), right, format)


def format_samples(samples: pd.DataFrame) -> Iterator[str]:
    """A result of `sample` as CSV, to 1 eV.

    Parameters
    ----------
    samples : DataFrame
        What `sample` gave.

    Returns
    -------
    iterator of str
        Line by line, since the whole can be very large.
    """
    labels = ["nuclide", "Z", "N", "A"]
    # One format for a whole row is several times quicker than the csv module's cell by cell.
    template = "%s,%d,%d,%d" + ",%.6f" * (samples.shape[1] - len(labels)) + "\n"
    yield ",".join(samples.columns) + "\n"
    for start in range(0, len(samples), _ROWS_AT_A_TIME):
        block = samples.iloc[start : start + _ROWS_AT_A_TIME]
        names, values = block[labels].itertuples(index=False), block.drop(columns=labels).to_numpy()
        for name, row in zip(names, values, strict=True):
            yield template % (*name, *row.tolist())
