"""What a scorecard holds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

import pandas as pd

from massbench.models.interfaces import Learner, Model
from massbench.scoring.board import Board, Row
from massbench.scoring.metrics import Column
from massbench.scoring.notes import Reason
from massbench.scoring.statistics import SIGNIFICANCE
from massbench.scoring.trial import Benchmark, Trial


class Role(StrEnum):
    """Why a row stands beside the model."""

    TABLE = auto()
    METHOD = auto()
    BLEND = auto()
    UNCORRECTED = auto()
    """The model without its learner."""


class Outcome(StrEnum):
    """How the model did against one rival, or why it met none."""

    WINS = auto()
    LOSES = auto()
    TIES = auto()
    UNPROVEN = auto()
    """It would win, but may have seen the test nuclei."""
    UNOPPOSED = auto()
    BARRED = auto()
    UNAVAILABLE = auto()
    FAILED = auto()


@dataclass(frozen=True)
class CardTest:
    """A benchmark, with what a paper calls it and says of it."""

    benchmark: Benchmark
    title: str
    description: str = ""
    """The default is its trial's heading."""

    @property
    def name(self) -> str:
        """Its benchmark's name, with any parameters."""
        return self.benchmark.name


@dataclass(frozen=True)
class Rivals:
    """All that the model's rivals are chosen from."""

    models: Sequence[Model]
    """The published tables and formulas."""
    learners: Sequence[Learner]
    """The published methods."""
    blend: Model
    no_learner: Learner


@dataclass(frozen=True)
class Match:
    """The model against one rival."""

    rival: Row
    p_value: float
    outcome: Outcome


@dataclass(frozen=True, eq=False)
class Result:
    """One test that the model took. Every row of the board is scored on the same nuclei."""

    test: CardTest
    trial: Trial
    board: Board
    columns: Mapping[str, Column]
    own: Row
    matches: Mapping[Role, Match]
    tables: Sequence[Row]
    """The other published tables that may be ranked here, best first."""

    @property
    def rows(self) -> list[Row]:
        """The model and then its rivals, each once."""
        rows = [self.own, *(match.rival for match in self.matches.values())]
        return list({row.name: row for row in rows}.values())

    @property
    def can_decide(self) -> bool:
        """Whether the paired test has enough to flip: with k units, p is at least 2 / 2^k."""
        assert self.own.errors
        units = self.own.errors.cases.unit[self.own.errors.scored]
        return 2 * 0.5 ** len(set(units.tolist())) < SIGNIFICANCE

    @property
    def place(self) -> int:
        """The model's place among the tables."""
        return 1 + sum(table.rms < self.own.rms for table in self.tables)


@dataclass(frozen=True)
class Omission:
    """One test that the model has no score on."""

    test: CardTest
    outcome: Outcome
    reason: str


@dataclass(frozen=True, eq=False)
class Scorecard:
    """What `scorecard` gives. Energies are in MeV.

    Attributes
    ----------
    comparisons : DataFrame
        A row for each test and rival, with both rms values, the `p_value` and the `outcome`. A
        test that the model has no score on has one row, with the reason as its `note`.
    board : DataFrame
        The leaderboards that the rivals were chosen from, as `compare` gives them. It carries the
        record of the run.
    model, learner : Model, Learner
        What was tested.
    title : str
        Its name in the LaTeX and the figures.
    results, omissions, rivals
        The same as typed values, which the text and the figures are made from.
    """

    comparisons: pd.DataFrame
    board: pd.DataFrame = field(repr=False)
    model: Model = field(repr=False)
    learner: Learner = field(repr=False)
    title: str = field(repr=False)
    results: Sequence[Result] = field(repr=False)
    omissions: Sequence[Omission] = field(repr=False)
    rivals: Rivals = field(repr=False)


def is_guided(row: Row) -> bool:
    """Whether this test's scores guided its design."""
    return any(note.reason is Reason.GUIDED for note in row.notes)


# fmt: off
_DTYPES = {
    "test": "object", "role": "object", "rival": "object", "outcome": "object", "n": "Int64",
    "rms": "float64", "rival_rms": "float64", "p_value": "float64", "in_sample": "boolean",
    "guided": "boolean", "rival_guided": "boolean", "place": "Int64", "n_tables": "Int64",
    "benchmark": "object", "model": "object", "learner": "object", "truth": "object",
    "note": "object", "rival_note": "object",
}
# fmt: on


def comparison_frame(
    model: Model, learner: Learner, results: Sequence[Result], omissions: Sequence[Omission]
) -> pd.DataFrame:
    """`Scorecard.comparisons`."""
    lines = [(result.test, line) for result in results for line in _lines(result)]
    lines += [(o.test, {"outcome": o.outcome.value, "note": o.reason}) for o in omissions]
    own = {"model": model.name, "learner": learner.name}
    rows = [own | {"test": test.title, "benchmark": test.name} | line for test, line in lines]
    columns = {n: pd.Series([row.get(n) for row in rows], dtype=t) for n, t in _DTYPES.items()}
    return pd.DataFrame(columns)


def _lines(result: Result) -> Iterator[dict[str, Any]]:
    own = result.own
    line: dict[str, Any] = {"n": own.n, "rms": own.rms, "note": own.record()["note"]}
    line |= {"in_sample": result.trial.in_sample, "guided": is_guided(own)}
    line |= {"place": result.place, "n_tables": len(result.tables), "truth": result.board.truth}
    if not result.matches:
        yield line | {"outcome": Outcome.UNOPPOSED.value}
    for role, match in result.matches.items():
        yield line | {
            "role": role.value,
            "rival": match.rival.name,
            "outcome": match.outcome.value,
            "rival_rms": match.rival.rms,
            "p_value": match.p_value,
            "rival_guided": is_guided(match.rival),
            "rival_note": match.rival.record()["note"],
        }
