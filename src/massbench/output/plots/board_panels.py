"""From a result of `compare` to the rows that a figure shows, and what it must say of them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

import numpy as np
import pandas as pd

from massbench.discovery.choosing import find
from massbench.errors import InputError
from massbench.output.frames import boards_of
from massbench.output.plots.canvas import Ax
from massbench.output.plots.energies import BINDING_ENERGY
from massbench.output.record import run_of, runs_of
from massbench.output.summary import grouped, remarks
from massbench.physics.observables import OBSERVABLES
from massbench.progress import log
from massbench.scoring.board import Board, Row
from massbench.scoring.columns import COVERAGES
from massbench.scoring.notes import Status

T = TypeVar("T")


class Standing(StrEnum):
    """How a figure marks a row."""

    LEADING = "leader, or cannot be told from it"
    RANKED = "ranked"
    UNRANKED = "not ranked"

    @classmethod
    def of(cls, row: Row) -> "Standing":
        """That of this row."""
        return cls.UNRANKED if not row.rank else cls.LEADING if row.tied_with_leader else cls.RANKED


@dataclass(frozen=True)
class BoardPanel:
    """Some rows of one leaderboard."""

    board: Board
    rows: Sequence[Row]
    note: str

    @property
    def title(self) -> str:
        """The benchmark, with the model that is its truth, or else its heading's first words."""
        name, truth = self.board.benchmark, self.board.truth
        words, colon, _ = self.board.heading.partition(": ")
        return f"{name}, against {truth}" if truth else f"{name}, {words}" if colon else name


def board_panels(
    frame: pd.DataFrame,
    benchmark: str | None,
    top: int | None,
    wanted: Callable[[Row], bool],
    lack: str,
) -> list[BoardPanel]:
    """The first wanted rows of each benchmark that has any. `lack` says why there may be none."""
    boards = boards_of(frame)
    if benchmark is not None:
        name = find("benchmark", benchmark, {board.benchmark: board.benchmark for board in boards})
        boards = [board for board in boards if board.benchmark == name]
    panels = []
    for board in boards:
        if rows := [row for row in board.scored if wanted(row)]:
            cut = f" The first {top} of {len(rows)} rows." if top and len(rows) > top else ""
            said = [f"{board.benchmark}, {board.heading}.{cut}", *board.notes]
            said += _remarks(board, rows[:top], frame)
            panels.append(BoardPanel(board, rows[:top], " ".join(said)))
    if not panels:
        raise InputError(f"nothing to draw, since {lack}")
    return panels


def fitting(panels: Sequence[T], ax: Ax) -> Sequence[T]:
    """The first panels, as many as the caller has given axes for."""
    room = len(panels) if ax is None else np.array(ax, object).size
    if room < len(panels):
        log.warning("ax holds the first %d of %d panels: choose with benchmark=", room, len(panels))
    return panels[: max(room, 1)]


def has_error_bars(row: Row) -> bool:
    """Whether its error bars have been scored."""
    return all(row.scores.get(name) is not None for name in COVERAGES)


def style_order(panels: Sequence[BoardPanel]) -> Mapping[str, int]:
    """A style for each row's name, so that a row looks the same in every panel."""
    names = dict.fromkeys(row.name for panel in panels for row in panel.rows)
    return {name: index for index, name in enumerate(names)}


def rms_axis(board: Board) -> str:
    """What the ranking figure is called on an axis."""
    name = board.quantity
    if name == BINDING_ENERGY.name:
        return "Rms deviation (MeV)"
    return f"Rms deviation of {OBSERVABLES[name].label if name in OBSERVABLES else name} (MeV)"


def _remarks(board: Board, shown: Sequence[Row], frame: pd.DataFrame) -> Iterator[str]:
    yield from remarks([*shown, *(row for row in board.rows if row.status is Status.FAILED)])
    said = []
    for run in runs_of(run_of(frame)):
        said += run["model_notes"].items()
        said += [(model, "bundled part only") for model in run["partial"]]
    yield from grouped(pair for pair in said if pair[0] in {row.model for row in shown})
