"""Leaderboards for people to read."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import pandas as pd

from massbench.output.text import check_format, format_frame, grid, number, prose, records
from massbench.output.verdict import SEEN_MARKS, missing_tables, remarks, verdict

Row: TypeAlias = dict[str, Any]

TOP = 8
LONGEST_NAME = 16


def _rms(row: Row) -> str:
    return number(row["rms_scored"])


def _interval(row: Row) -> str:
    if row.get("rms_low") is None:
        return ""
    digits = 3 if row["rms_high"] < 0.1 else 2
    return f"{number(row['rms_low'], digits)}-{number(row['rms_high'], digits)}"


def _figure(name: str, digits: int) -> Callable[[Row], str]:
    return lambda row: number(row.get(name), digits)


# (header, cell, importance): on a narrow terminal the least important columns go first.
_COLUMNS: list[tuple[str, Callable[[Row], str], int]] = [
    ("n", _figure("n_scored", 0), 8),
    ("rms", _rms, 9),
    ("+-", _figure("rms_spread", 3), 7),
    ("95% CI", _interval, 6),
    ("LOO", _figure("rms_loo", 3), 6),
    ("mean", _figure("mean_error", 2), 5),
    ("chi2", _figure("chi2", 1), 3),
    ("in95", _figure("coverage_95", 2), 4),
    ("score", _figure("interval_score", 2), 4),
    ("Sn", _figure("rms_sn", 2), 2),
    ("S2n", _figure("rms_s2n", 2), 1),
    ("Qa", _figure("rms_qalpha", 2), 1),
]
_KEY = {
    "+-": "+-: spread over seeds",
    "95% CI": "95% CI: bootstrap interval of the rms",
    "LOO": "LOO: leave-one-out rms",
    "mean": "mean: predicted less true binding energy",
    "in95": "in95: share inside the row's 95% error bars",
    "score": "score: interval score, lower is better",
    "Sn": "Sn, S2n, Qa: their rms",
}


def format_leaderboard(
    frame: pd.DataFrame, format: str = "table", *, full: bool = False, width: int = 100
) -> str:
    """A result of `compare` as `table`, `markdown`, `latex`, `csv` or `json`.

    `table` fits `width`: the leading rows in detail, then every model × learner at a glance.
    With `full`, as in Markdown and LaTeX, every row is in detail.
    """
    format = check_format(format)
    if format in ("csv", "json"):
        return format_frame(
            frame.drop(columns=["parameters", "by_distance"]) if format == "csv" else frame, format
        )
    run, rows = frame.attrs["run"], records(frame)
    names = _short_names(rows) if format == "table" else {}
    extra = [(name, _figure(name, 3), 5) for name in benchmark_scores(frame)]
    blocks, headers = [], set()
    for name, about in run["benchmarks"].items():
        board = [row for row in rows if row["benchmark"] == name]
        scored = [row for row in board if row["status"] == "ok"]
        brief = format == "table" and not full and len(scored) > TOP + 2
        shown = [row for row in scored if row["rank"]][:TOP] if brief else scored
        opening = [f"{name.upper()}, {about['heading']}.", *about["notes"], *verdict(scored, about)]
        blocks.append(prose(opening, format, width))
        if shown:
            table, used = _detail(shown, about, names, [*_COLUMNS, *extra], format, width)
            blocks.append(table)
            headers |= set(used)
        if brief:
            blocks += _matrices(board, names, width)
        blocks.append(prose(remarks(board, names), format, width))
    key = "; ".join(text for header, text in _KEY.items() if header in headers)
    closing = [
        *([f"Energies in MeV. =: cannot be told from the leader; {key}."] if headers else []),
        *(f"{short}: {name}" for name, short in names.items()),
        *missing_tables(run),
    ]
    blocks.append(prose(closing, format, width))
    return "\n\n".join(filter(None, blocks))


def benchmark_scores(frame: pd.DataFrame) -> list[str]:
    """The columns that benchmarks added, which follow the last standard one."""
    columns = list(map(str, frame.columns))
    return columns[columns.index("by_distance") + 1 :]


def _short_names(rows: list[Row]) -> dict[str, str]:
    names = dict.fromkeys(row[kind] for row in rows for kind in ("model", "learner"))
    long = [name for name in names if len(name) > LONGEST_NAME]
    stems = (name.partition(":")[0].rpartition(".")[2][: LONGEST_NAME - 3] for name in long)
    return {name: f"{stem}~{i}" for i, (name, stem) in enumerate(zip(long, stems, strict=True), 1)}


def place(row: Row) -> str:
    """Its rank, after `=` if it cannot be told from the leader; `-` if it has none."""
    if not row["rank"]:
        return "-"
    tied = "=" if row["tied_with_leader"] and row["p_value"] else ""
    return f"{tied}{row['rank']}{SEEN_MARKS[row['seen_test']]}"


def _detail(
    rows: list[Row],
    about: Row,
    names: dict[str, str],
    columns: list[tuple[str, Callable[[Row], str], int]],
    format: str,
    width: int,
) -> tuple[str, list[str]]:
    if reference := about["reference"]:
        edition, _, what = reference["name"].rpartition(" ")
        figures = {"n_scored": reference["n"], "rms_scored": reference["rms"]}
        line = {"rank": None, "model": edition, "learner": what} | reference | figures
        rows = [*rows, line]
    # The heading gives n where all rows share it.
    uniform = format == "table" and {row["n_scored"] for row in rows} == {about["n_ranked"]}
    columns = [c for c in columns if any(map(c[1], rows)) and not (c[0] == "n" and uniform)]
    while True:
        headers = ["#", "model", "learner", *(header for header, _, _ in columns)]
        cells = [
            [place(row), *(names.get(row[k]) or row[k] for k in ("model", "learner"))]
            + [cell(row) for _, cell, _ in columns]
            for row in rows
        ]
        table = grid(headers, cells, [True, False, False] + [True] * len(columns), format)
        if format != "table" or len(columns) <= 2 or _widest(table) <= width:
            return table, headers
        columns.remove(min(reversed(columns), key=lambda column: column[2]))


def _matrices(board: list[Row], names: dict[str, str], width: int) -> Iterator[str]:
    """Each model's rms and rank with each learner, in as many tables as the width needs."""

    def cell(row: Row | None) -> str:
        if row is None or row["status"] != "ok":
            return "failed" if row and row["status"] == "failed" else ""
        return f"{_rms(row)} {f'({place(row)})':>6}"

    at = {(row["model"], row["learner"]): row for row in board}
    shown = [row for row in board if row["status"] in ("ok", "failed")]
    models = list(dict.fromkeys(row["model"] for row in shown))
    # Learners go from the least help to the most.
    worst = {row["learner"]: -i for i, row in enumerate(shown)} | {"none": -len(shown)}
    learners = sorted({row["learner"] for row in shown}, key=worst.__getitem__)
    sizes = {row["model"]: str(row["n_scored"] or "") for row in reversed(shown)}
    room = max(1, (width - LONGEST_NAME - 8) // (LONGEST_NAME + 2))
    for start in range(0, len(learners), room):
        some = learners[start : start + room]
        cells = [
            [names.get(m, m), sizes[m], *(cell(at.get((m, learner))) for learner in some)]
            for m in models
        ]
        headers = ["rms (rank)", "n", *(names.get(name, name) for name in some)]
        yield grid(headers, cells, [False] + [True] * (len(some) + 1), "table")


def _widest(table: str) -> int:
    return max(map(len, table.splitlines()))
