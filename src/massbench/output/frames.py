"""Leaderboards as a DataFrame and back: the one place where typed rows meet pandas."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self, TypeAlias

import pandas as pd

from massbench.errors import InputError
from massbench.output.record import Record, joined, run_of, runs_of, with_run
from massbench.output.text import records
from massbench.scoring.board import NO_LEARNER, Board, Row, RowErrors, Summary, best_first
from massbench.scoring.columns import STANDARD
from massbench.scoring.metrics import Column

RowKey: TypeAlias = tuple[str, str, str, str]
"""Run, benchmark, model and learner."""

# fmt: off
FLAT = (
    "benchmark", "model", "learner", "status", "note", "rank", "seen_test", "n_train", "n_test",
    "rms_train", "rms_test", "rms_all", "n_ranked", "rms_ranked", "coverage_68", "coverage_95",
    "p_value", "tied_with_leader", "seeds", "n_scored", "rms_scored", "rms_spread", "rms_low",
    "rms_high", "mean_error", "model_error", "chi2", "interval_score", "rms_loo", "n_sn", "n_s2n",
    "n_qalpha", "rms_sn", "rms_s2n", "rms_qalpha",
)
"""The first columns of the CSV format. Scripts may rely on their order."""
# fmt: on
NESTED = ("parameters", "by_distance", "by", "learning_curve", "notes")
"""The columns whose cells hold more than one value."""
FIELDS = (*FLAT, *NESTED, "truth", "run_id")

# A notebook shows only the first few of so many columns.
_FIRST = ("benchmark", "model", "learner", "rank", "rms_scored", "n_scored")
_DTYPES = {"rank": "Int64", "p_value": "float64"}
_DTYPES |= dict.fromkeys(("seen_test", "tied_with_leader"), "boolean")
_IDENTITY = ("run_id", "benchmark", "model", "learner", "status")


class Leaderboard(pd.DataFrame):
    """A DataFrame that keeps its runs' records and each nucleus's error through pandas' methods."""

    _metadata: ClassVar[list[str]] = ["_errors"]
    _errors: Mapping[RowKey, RowErrors] = {}

    @property
    def _constructor(self) -> type[Self]:
        return type(self)

    def __finalize__(self, other: Any, method: str | None = None, **options: Any) -> Self:
        super().__finalize__(other, method, **options)  # type: ignore[misc]
        # Of itself, pandas drops whatever differs between the frames that it joins.
        if method in ("concat", "merge"):
            parts = other.objs if method == "concat" else (other.left, other.right)
            boards = [part for part in parts if isinstance(part, Leaderboard)]
            self._errors = {key: e for board in boards for key, e in board._errors.items()}
            with_run(self, joined(map(run_of, boards)))
        return self


def leaderboard_frame(rows: Mapping[str, Sequence[Row]], run: Record) -> Leaderboard:
    """The rows of each benchmark as a frame that carries their run's record."""
    listed = [(name, row) for name, own in rows.items() for row in own]
    frame = frame_of_records([{"benchmark": name} | row.record() for name, row in listed], run)
    frame._errors = {(run["id"], b, r.model, r.learner): r.errors for b, r in listed if r.errors}
    return frame


def frame_of_records(rows: Sequence[Record], run: Record) -> Leaderboard:
    """Rows as JSON has them, as a frame in which every column is present and has its type."""
    abouts = [about for own in runs_of(run) for about in own["benchmarks"].values()]
    figures = {name: column for about in abouts for name, column in _columns(about).items()}
    figures = dict(STANDARD) | figures
    dtypes = _DTYPES | {name: "Int64" if c.integer else "float64" for name, c in figures.items()}
    if "runs" not in run:
        truths = {name: about.get("truth") for name, about in run["benchmarks"].items()}
        rows = [{"truth": truths.get(r["benchmark"]), "run_id": run["id"]} | r for r in rows]
    names = dict.fromkeys((*_FIRST, *FLAT, *figures, "truth", *NESTED, "run_id"))
    columns = {
        name: pd.Series([row.get(name) for row in rows], dtype=dtypes.get(name, "object"))
        for name in names
    }
    others = dict.fromkeys(name for row in rows for name in row if name not in names)
    columns |= {name: pd.Series([row.get(name) for row in rows]) for name in others}
    return with_run(Leaderboard(columns), run)


def boards_of(frame: pd.DataFrame) -> list[Board]:
    """A board for each benchmark of each run that has rows in the frame, with those rows."""
    runs = runs_of(run_of(frame)) if isinstance(frame, pd.DataFrame) else []
    if not runs or not all("benchmarks" in run for run in runs):
        raise InputError("this needs a result of compare, or of load_result on its JSON")
    if lost := [name for name in (*_IDENTITY, "rank", "rms_scored") if name not in frame]:
        raise InputError(f"the leaderboard has lost columns that this needs: {', '.join(lost)}")
    rows = records(frame)
    errors = frame._errors if isinstance(frame, Leaderboard) else {}
    return [board for run in runs for board in _boards(run, rows, errors)]


def _boards(
    run: Record, everything: Sequence[Record], errors: Mapping[RowKey, RowErrors]
) -> Iterator[Board]:
    for name, about in run["benchmarks"].items():
        columns = _columns(about)
        own = [row for row in everything if (row["run_id"], row["benchmark"]) == (run["id"], name)]
        rows = (
            replace(
                row,
                title=_title(row, run.get("titles", {})),
                errors=errors.get((run["id"], name, row.model, row.learner)),
            )
            for row in (Row.from_record(record, columns) for record in own)
        )
        if own:
            yield Board(
                benchmark=name,
                heading=about["heading"],
                notes=tuple(about["notes"]),
                summary=Summary.from_record(about),
                rows=tuple(sorted(rows, key=best_first)),
                columns=columns,
                **{key: about[key] for key in ("truth", "superlative", "quantity") if key in about},
            )


def _columns(about: Record) -> dict[str, Column]:
    added: Iterable[Record] = about.get("columns", ())
    return dict(STANDARD) | {column["name"]: Column(**column) for column in added}


def _title(row: Row, titles: Mapping[str, Mapping[str, str]]) -> str:
    model = titles.get("models", {}).get(row.model, row.model)
    learner = titles.get("learners", {}).get(row.learner, row.learner)
    return model if row.learner == NO_LEARNER else f"{model} + {learner}"
