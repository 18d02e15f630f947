"""The tables in which one leaderboard is shown."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from massbench.output.summary import place
from massbench.output.text import Latex, escape, grid, number
from massbench.scoring.board import NO_LEARNER, Band, Board, CurvePoint, Row
from massbench.scoring.groups import GROUPINGS
from massbench.scoring.metrics import Column
from massbench.scoring.notes import Status

_INTERVAL = {"header": "95% CI", "help": "bootstrap interval of the rms"}


def cell(row: Row, column: Column) -> str:
    """A figure as tables show it. The lower end of the interval stands for both."""
    value = row.scores.get(column.name)
    if column.name != "rms_low" or value is None:
        return number(value, 0 if column.integer else column.digits)
    high = row.scores["rms_high"]
    digits = column.digits + (high < 0.1)
    return f"{number(value, digits)}-{number(high, digits)}"


def detail(
    board: Board, rows: Sequence[Row], names: Mapping[str, str], format: str, width: int
) -> tuple[str, list[Column]]:
    """The rows with their figures, and the columns that there was room for."""
    if forecast := board.summary.reference:
        edition, _, what = forecast.name.rpartition(" ")
        figures = {"n_scored": forecast.n, "rms_scored": forecast.rms}
        rows = [*rows, Row(edition, what, scores=figures | {"mean_error": forecast.mean_error})]
    columns = [
        replace(column, **_INTERVAL) if column.name == "rms_low" else column  # type: ignore[arg-type]
        for column in board.columns.values()
        if column.priority and any(cell(row, column) for row in rows)
    ]
    if format == "table" and {row.n for row in rows} == {board.summary.n_ranked}:
        columns.remove(board.columns["n_scored"])  # the verdict gives it
    while True:
        headers = ["#", "model", "learner", *(_header(c, board, format) for c in columns)]
        cells = [
            [place(row), *_names(row, names), *(cell(row, column) for column in columns)]
            for row in rows
        ]
        table = grid(headers, cells, [True, False, False] + [True] * len(columns), format)
        if format != "table" or len(columns) <= 2 or max(map(len, table.splitlines())) <= width:
            return table, columns
        columns.remove(min(reversed(columns), key=lambda column: column.priority))


def _header(column: Column, board: Board, format: str) -> str:
    if format != "latex":
        return column.label
    # A table's heading is only a comment in LaTeX.
    if column.name == "rms_scored" and board.truth:
        return Latex(f"rms from {escape(board.truth, format)} (MeV)")
    return Latex(column.latex) if column.latex else column.label


def _names(row: Row, names: Mapping[str, str]) -> list[str]:
    return [names.get(row.model, row.model), names.get(row.learner, row.learner)]


def overview(rows: Sequence[Row], names: Mapping[str, str], width: int) -> Iterator[str]:
    """Each model's rms and rank with each learner."""
    shown = [row for row in rows if row.status in (Status.OK, Status.FAILED)]
    at = {(row.model, row.learner): row for row in shown}
    # Learners go from the least help to the most.
    best = {row.learner: -i for i, row in reversed(list(enumerate(shown)))}
    learners = sorted(best, key=lambda learner: (learner != NO_LEARNER, best[learner]))
    sizes = {row.model: str(row.n or "") for row in reversed(shown)}
    widest = max(len(place(row)) for row in shown) + 2

    def figure(row: Row | None) -> str:
        if row is None or row.status is Status.FAILED:
            return "failed" if row else ""
        return f"{number(row.rms)} {f'({place(row)})':>{widest}}"

    lines = [
        [names.get(model, model), sizes[model], *(figure(at.get((model, x))) for x in learners)]
        for model in dict.fromkeys(row.model for row in shown)
    ]
    headers = ["rms (rank)", "n", *(names.get(name, name) for name in learners)]
    return _folded(headers, lines, 2, "table", width)


def breakdown(
    group: str, rows: Sequence[Row], names: Mapping[str, str], format: str, width: int
) -> Iterator[str]:
    """Each row's rms in each band of a grouping, and below it the coverage of its error bars."""
    sizes: dict[str, int] = {}
    for band in (band for row in rows for band in row.by.get(group, ())):
        sizes.setdefault(band.label, band.n)
    labels = [label for label in GROUPINGS[group].labels if label in sizes]

    def rms(band: Band) -> str:
        return number(band.rms) + ("" if band.n == sizes[band.label] else f" (n={band.n})")

    lines = [["n", *(str(sizes[label]) for label in labels)]]
    for row in rows:
        own = {band.label: band for band in row.by.get(group, ())}
        bands = [own.get(label) for label in labels]
        lines.append([_name(row, names), *(rms(band) if band else "" for band in bands)])
        if any(coverage := [number(band and band.coverage_95, 2) for band in bands]):
            lines.append(["(in95)", *coverage])
    return _folded([f"rms by {group}", *labels], lines, 1, format, width)


def learning_curves(
    rows: Sequence[Row], names: Mapping[str, str], format: str, width: int
) -> Iterator[str]:
    """Each row's rms at each training share."""
    sizes = {point.share: point.n_train for row in rows for point in row.learning_curve}

    def rms(points: Sequence[CurvePoint], share: float) -> str:
        return next((number(point.rms) for point in points if point.share == share), "")

    lines = [["training nuclei", *map(str, sizes.values())]]
    lines += [[_name(row, names), *(rms(row.learning_curve, s) for s in sizes)] for row in rows]
    headers = ["rms by training share", *(f"{share:.0%}" for share in sizes)]
    return _folded(headers, lines, 1, format, width)


def _name(row: Row, names: Mapping[str, str]) -> str:
    model, learner = _names(row, names)
    return replace(row, model=model, learner=learner).name


def _folded(
    headers: list[str], lines: list[list[str]], fixed: int, format: str, width: int
) -> Iterator[str]:
    """A table, in as many parts as a terminal needs. Each has the first `fixed` columns."""
    sizes = [max(map(len, column)) + 2 for column in zip(headers, *lines, strict=True)]
    parts: list[list[int]] = [[]]
    for index in range(fixed, len(headers)):
        needed = sum(sizes[i] for i in (*range(fixed), *parts[-1], index)) - 2
        if parts[-1] and format == "table" and needed > width:
            parts.append([])
        parts[-1].append(index)
    for part in parts:
        kept = [*range(fixed), *part]
        cells = [[line[i] for i in kept] for line in (headers, *lines)]
        yield grid(cells[0], cells[1:], [i > 0 for i in kept], format)
