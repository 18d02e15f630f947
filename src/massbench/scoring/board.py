"""A leaderboard as typed values, and its rows and summary as the plain records that JSON holds."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np

from massbench.physics.arrays import Bools, Floats
from massbench.scoring import statistics as stats
from massbench.scoring.cases import Cases
from massbench.scoring.metrics import Column
from massbench.scoring.notes import Note, Reason, Status

NO_LEARNER = "none"
"""The learner of a row that is its model alone."""


def pair_name(model: str, learner: str) -> str:
    """`ws4 + gp`, or the model alone where no learner corrects it."""
    return model if learner == NO_LEARNER else f"{model} + {learner}"


@dataclass(frozen=True)
class Step:
    """A row's scores at one distance from the data."""

    distance: int
    n: int
    rms: float
    coverage_95: float | None


@dataclass(frozen=True)
class Band:
    """A row's scores on one group of nuclei."""

    label: str
    n: int
    rms: float
    coverage_95: float | None


@dataclass(frozen=True)
class CurvePoint:
    """A row's rms at one training share, and its spread over the splits there."""

    share: float
    n_train: int
    rms: float
    spread: float | None


@dataclass(frozen=True, eq=False)
class RowErrors:
    """A row's errors and error bars, with a row for each seed and a column for each case."""

    cases: Cases
    error: Floats
    sigma: Floats
    scored: Bools
    """The cases that `rms_scored` is of."""

    @property
    def covered(self) -> Bools:
        """The cases that it predicts with every seed."""
        return stats.covered(self.error)


@dataclass(frozen=True)
class Row:
    """One model × learner on one benchmark."""

    model: str
    learner: str
    status: Status = Status.OK
    notes: tuple[Note, ...] = ()
    seen_test: bool | None = None
    rank: int | None = None
    p_value: float | None = None
    tied_with_leader: bool | None = None
    scores: Mapping[str, Any] = field(default_factory=dict)
    """By column: a number, or None where the figure does not apply."""
    parameters: Mapping[str, float] | None = None
    by_distance: tuple[Step, ...] = ()
    by: Mapping[str, tuple[Band, ...]] = field(default_factory=dict)
    learning_curve: tuple[CurvePoint, ...] = ()
    title: str = ""
    """Its name for a paper. It and the errors are not part of its record."""
    errors: RowErrors | None = field(default=None, compare=False, repr=False)

    @property
    def name(self) -> str:
        """`ws4 + gp`, or the model alone."""
        return pair_name(self.model, self.learner)

    @property
    def rms(self) -> float:
        """The rms that it is compared by, NaN if it has none."""
        rms = self.scores.get("rms_scored")
        return np.nan if rms is None else float(rms)

    @property
    def n(self) -> int:
        """How many test nuclei that rms is of."""
        return self.scores.get("n_scored") or 0

    @property
    def n_covered(self) -> int:
        """How many test nuclei it predicts."""
        return self.scores.get("n_test") or 0

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% bootstrap interval of the rms, if there are nuclei enough."""
        low, high = self.scores.get("rms_low"), self.scores.get("rms_high")
        return None if low is None or high is None else (low, high)

    @property
    def leads(self) -> bool:
        """Whether it is the row that the others were tested against."""
        return bool(self.tied_with_leader) and self.p_value is None

    def record(self) -> dict[str, Any]:
        """The row as JSON has it."""
        by = {group: [dict(vars(band)) for band in bands] for group, bands in self.by.items()}
        return {
            **{name: getattr(self, name) for name in _PLAIN},
            **self.scores,
            "status": self.status.value,
            "note": "; ".join(map(str, self.notes)) or None,
            "notes": [vars(note) | {"reason": note.reason.value} for note in self.notes],
            "by_distance": [dict(vars(step)) for step in self.by_distance] or None,
            "by": by or None,
            "learning_curve": [dict(vars(point)) for point in self.learning_curve] or None,
        }

    @classmethod
    def from_record(cls, record: Mapping[str, Any], columns: Mapping[str, Column]) -> Self:
        """The reverse. What the record lacks is taken as missing."""
        stored = record.get("notes") or []
        notes = [Note(Reason(note["reason"]), note["text"], note["subject"]) for note in stored]
        if record.get("note") and not notes:
            notes = [Note(Reason.OTHER, record["note"])]
        by = record.get("by") or {}
        return cls(
            **{name: record.get(name) for name in _PLAIN},  # type: ignore[arg-type]
            status=Status(record["status"]),
            notes=tuple(notes),
            scores={name: record.get(name) for name in columns},
            by_distance=tuple(Step(**step) for step in record.get("by_distance") or ()),
            by={group: tuple(Band(**band) for band in bands) for group, bands in by.items()},
            learning_curve=tuple(CurvePoint(**p) for p in record.get("learning_curve") or ()),
        )


_PLAIN = ("model", "learner", "rank", "seen_test", "p_value", "tied_with_leader", "parameters")


@dataclass(frozen=True)
class Forecast:
    """The score of the evaluators' own estimates, and the leader's on the same nuclei."""

    name: str
    n: int
    rms: float
    mean_error: float
    rms_leader: float | None


@dataclass(frozen=True)
class Summary:
    """What holds for a leaderboard as a whole."""

    n_test: int
    rms_experimental: float
    n_ranked: int | None = None
    n_tied: int | None = None
    """How many other rows cannot be told from the leader."""
    n_repeats: int = 1
    reference: Forecast | None = None

    def record(self) -> dict[str, Any]:
        """The summary as JSON has it."""
        return asdict(self)

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """The reverse, from a record that may hold more."""
        known = {name: record[name] for name in cls.__dataclass_fields__ if name in record}
        reference = known.pop("reference")
        return cls(**known, reference=Forecast(**reference) if reference else None)


@dataclass(frozen=True)
class Board:
    """One benchmark's rows, best first, with what is said of them."""

    benchmark: str
    heading: str
    notes: tuple[str, ...]
    summary: Summary
    rows: tuple[Row, ...]
    columns: Mapping[str, Column]
    """The standard figures, and then those of observables and plugins."""
    truth: str | None = None
    """The model that stands in for experiment, if one does."""
    superlative: str = "Best"
    quantity: str = "binding_energy"
    """What the errors are of: that, or the name of an observable."""

    @property
    def leader(self) -> Row | None:
        """The best row of known edition, unless it has been filtered out."""
        return next((row for row in self.rows if row.leads), None)

    @property
    def scored(self) -> list[Row]:
        """The rows that have scores."""
        return [row for row in self.rows if row.status is Status.OK]


def best_first(row: Row) -> tuple[float, float]:
    """A sort key: by rank, then the unranked by rms, then the rows with no score."""
    return row.rank or np.inf, np.inf if np.isnan(row.rms) else row.rms
