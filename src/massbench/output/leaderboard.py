"""Leaderboards for people to read."""

from collections.abc import Collection, Iterable, Iterator, Mapping

import pandas as pd

from massbench.output import board_tables as tables
from massbench.output.frames import FLAT, NESTED, boards_of
from massbench.output.record import run_of
from massbench.output.summary import grouped, missing_tables, remarks, verdict
from massbench.output.text import check_format, prose, to_csv, to_json
from massbench.scoring.board import Board
from massbench.scoring.metrics import Column

TOP = 8
LONGEST_NAME = 16
# With more models than this, the overview leaves out the built-in ones that have no rank.
MANY_MODELS = 20
_SELF_EVIDENT = ("n_scored", "rms_scored")


def format_leaderboard(
    frame: pd.DataFrame, format: str = "table", *, full: bool = False, width: int = 100
) -> str:
    """A leaderboard as the text that ``massbench compare`` prints.

    Parameters
    ----------
    frame : DataFrame
        A result of `compare` or `load_result`, some of its rows, or several results concatenated.
    format : {"table", "markdown", "latex", "csv", "json"}
        A long ``table`` has the leading rows in detail, then each model's rms and rank with each
        learner. The other formats have every row in detail.
    full : bool
        True for every row in detail in a ``table`` too.
    width : int
        The number of characters that a ``table`` must fit in.

    Returns
    -------
    str

    Examples
    --------
    >>> import massbench
    >>> board = massbench.compare(["dz28", "bw2"], "none", "rms")
    >>> massbench.format_leaderboard(board).splitlines()[2][:41]
    'Best: dz28, 0.633 MeV on 71 test nuclei, '
    """
    format = check_format(format)
    if format in ("csv", "json"):
        return to_csv(_flat(frame)) if format == "csv" else to_json(frame)
    boards, run = boards_of(frame), run_of(frame)
    names = _short_names(boards) if format == "table" else {}
    blocks: list[str] = []
    used: dict[str, Column] = {}
    for board in boards:
        brief = format == "table" and not full and len(board.scored) > TOP + 2
        shown = [row for row in board.scored if row.rank][:TOP] if brief else board.scored
        heading = f"{_capitalised(board.benchmark)}, {board.heading}."
        blocks.append(prose([heading, *board.notes, verdict(board)], format, width))
        if shown:
            table, columns = tables.detail(board, shown, names, format, width)
            blocks.append(table)
            used |= {column.name: column for column in columns}
        for group in dict.fromkeys(group for row in shown for group in row.by):
            blocks += tables.breakdown(group, shown, names, format, width)
        if any(row.learning_curve for row in shown):
            blocks += tables.learning_curves(shown, names, format, width)
        if brief:
            blocks += _overview(board, run.get("named", ()), names, width)
        blocks.append(prose(remarks(board.rows, names), format, width))
    closing = [*_key(used.values()), *(f"{short}: {name}" for name, short in names.items())]
    blocks.append(prose([*closing, *missing_tables(run)], format, width))
    return "\n\n".join(filter(None, blocks))


def _flat(frame: pd.DataFrame) -> pd.DataFrame:
    """One value in each cell: a breakdown gets two columns for each of its bands."""
    first = [name for name in FLAT if name in frame]
    flat = frame[first + [name for name in frame if name not in (*first, *NESTED)]]
    if "by" not in frame:
        return flat
    cells = [
        {
            f"{figure}[{group}: {band['label']}]": band[figure]
            for group, bands in (by if isinstance(by, dict) else {}).items()
            for band in bands
            for figure in ("n", "rms")
        }
        for by in frame["by"]
    ]
    bands = pd.DataFrame(cells, flat.index)
    bands = bands.astype({name: "Int64" for name in bands if str(name).startswith("n[")})
    return flat.assign(**{str(name): bands[name].array for name in bands})


def _capitalised(benchmark: str) -> str:
    name, colon, parameters = benchmark.partition(":")
    return f"{name.upper()}{colon}{parameters}"


def _short_names(boards: Iterable[Board]) -> dict[str, str]:
    names = dict.fromkeys(name for b in boards for r in b.rows for name in (r.model, r.learner))
    long = [name for name in names if len(name) > LONGEST_NAME]
    stems = (name.partition(":")[0].rpartition(".")[2][: LONGEST_NAME - 3] for name in long)
    return {name: f"{stem}~{i}" for i, (name, stem) in enumerate(zip(long, stems, strict=True), 1)}


def _overview(
    board: Board, named: Collection[str], names: Mapping[str, str], width: int
) -> Iterator[str]:
    models = {row.model for row in board.scored}
    kept = {row.model for row in board.rows if row.rank or row.model in named}
    if len(models) <= MANY_MODELS or not kept or models <= kept:
        yield from tables.overview(board.rows, names, width)
        return
    yield from tables.overview([row for row in board.rows if row.model in kept], names, width)
    left_out = f"--full shows every row, and the {len(models - kept)} models with no rank."
    yield prose([left_out], "table", width)


def _key(columns: Collection[Column]) -> list[str]:
    explained = ((c.label, c.help) for c in columns if c.help and c.name not in _SELF_EVIDENT)
    meanings = (text.removesuffix(".") for text in grouped(explained))
    entries = ["=: cannot be told from the leader", *meanings]
    return [f"Energies in MeV. {'; '.join(entries)}."] if columns else []
