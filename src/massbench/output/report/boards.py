"""The leaderboards and the record of the run, as the page's scripts take them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from massbench.output.frames import boards_of
from massbench.output.plots.board_panels import Standing, rms_axis
from massbench.output.plots.breakdowns import group_axis, group_labels
from massbench.output.plots.distance import DISTANCE
from massbench.output.record import Record, run_of
from massbench.output.summary import missing_tables, place, remarks, verdict
from massbench.output.text import number
from massbench.scoring.board import Band, Board, CurvePoint, Row, Step
from massbench.scoring.columns import STANDARD
from massbench.scoring.metrics import Column

_SETTINGS = ("split", "truth", "seeds", "common", "max_uncertainty")
_DECIMALS = 5  # of a value that is drawn
_LEADERS = 10  # the rows in a board's first picture


def board_content(frame: pd.DataFrame) -> Record:
    """Each benchmark's sentences, picture, table and breakdowns; then what the run rests on."""
    run = run_of(frame)
    return {
        "boards": [_board(board) for board in boards_of(frame)],
        "leaders": _LEADERS,
        "standings": list(Standing),
        "caveats": list(missing_tables(run)),
        "settings": {key: str(run[key]) for key in _SETTINGS if run.get(key) is not None},
        **{key: run[key] for key in ("problems", "versions", "checksums", "references", "bibtex")},
    }


def _board(board: Board) -> Record:
    rows, columns = board.scored, _columns(board)
    return {
        "name": board.benchmark,
        "heading": f"{board.heading}.",
        "verdict": verdict(board),
        "notes": [*board.notes, " ".join(remarks(rows[:_LEADERS]))],
        "closing": list(remarks(board.rows)),
        "axis": rms_axis(board),
        "points": [_point(row) for row in rows],
        "headers": [
            ["rank", "= if it cannot be told from the leader, - if it is not ranked"],
            ["model + learner", ""],
            *([column.label, column.help] for column in columns),
        ],
        "rows": [
            [[place(row), row.rank], [row.name, row.name], *(_cell(row, c) for c in columns)]
            for row in rows
        ],
        "breakdowns": list(_breakdowns(rows)),
    }


def _columns(board: Board) -> list[Column]:
    """Those that have a figure, less any minor one that only repeats an earlier column."""
    kept: list[Column] = []
    for column in board.columns.values():
        held = [row.scores for row in board.scored if row.scores.get(column.name) is not None]
        repeats = (all(own[column.name] == own[other.name] for own in held) for other in kept)
        if held and (column.priority or column.name not in STANDARD or not any(repeats)):
            kept.append(column)
    return kept


def _cell(row: Row, column: Column) -> tuple[str, float | None]:
    """Its text, and the value that it sorts by."""
    value = row.scores.get(column.name)
    text = number(value, 0 if column.integer else max(column.digits, 3))
    return text, None if value is None else float(f"{value:.6g}")


def _point(row: Row) -> Record:
    low, high = row.interval or (None, None)
    interval = f" (95%: {number(low)} to {number(high)})" if row.interval else ""
    return {
        "name": row.name,
        "model": row.model,
        "learner": row.learner,
        "place": place(row),
        "ranked": bool(row.rank),
        "standing": Standing.of(row),
        "value": row.rms,
        "low": low,
        "high": high,
        "summary": f"{number(row.rms)} MeV{interval}, n = {row.n}",
    }


def _breakdowns(rows: Sequence[Row]) -> Iterator[Record]:
    """By each step of distance, by each other group, and by the share that is trained on."""
    steps = {row.name: {step.distance: step for step in row.by_distance} for row in rows}
    if by_step := sorted({distance for own in steps.values() for distance in own}):
        yield _breakdown("distance", DISTANCE, by_step, rows, steps)
    for group in rows[0].by if rows else ():
        if not (group == "distance" and by_step):
            bands = {row.name: {band.label: band for band in row.by[group]} for row in rows}
            yield _breakdown(group, group_axis(group), group_labels(rows, group), rows, bands)
    points = {row.name: {100 * p.share: p for p in row.learning_curve} for row in rows}
    if shares := sorted({share for own in points.values() for share in own}):
        yield _breakdown("training share", "Nuclei trained on (%)", shares, rows, points)


def _breakdown(
    name: str,
    axis: str,
    labels: Sequence[str] | Sequence[float],
    rows: Sequence[Row],
    scores: Mapping[str, Mapping[Any, Step | Band | CurvePoint]],
) -> Record:
    curves = []
    for row in rows:
        own = [scores[row.name].get(label) for label in labels]
        values = [part and round(part.rms, _DECIMALS) for part in own]
        counts = [part.n if isinstance(part, Step | Band) else None for part in own]
        about = {"name": row.name, "n": sum(filter(None, counts)), "ranked": bool(row.rank)}
        curves.append(about | {"values": values, "counts": counts})
    is_ordered = not isinstance(labels[0], str)
    return {"name": name, "axis": axis, "isOrdered": is_ordered, "labels": labels, "curves": curves}
