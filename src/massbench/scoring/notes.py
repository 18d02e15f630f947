"""What is said of a row beside its figures."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Status(StrEnum):
    """Whether a row has scores, and if not, why."""

    OK = auto()
    UNAVAILABLE = auto()
    SKIPPED = auto()
    FAILED = auto()


class Reason(StrEnum):
    """The kinds of note."""

    # These cost a row its rank.
    COVERAGE = auto()
    NOTHING_SHARED = auto()
    SEEN = auto()
    MEMORISED = auto()
    FAMILY = auto()
    LEAK = auto()
    # These qualify its figures.
    IN_SAMPLE = auto()
    PARTLY_SEEN = auto()
    UNKNOWN_EDITION = auto()
    GUIDED = auto()
    PARTIAL_TABLE = auto()
    MEMBERS = auto()
    SCORE_FAILED = auto()
    # This explains a status, or is the whole of a note that an earlier version stored.
    OTHER = auto()

    @property
    def bars_rank(self) -> bool:
        """Whether a row with such a note has no rank."""
        return self in _BARS


_BARS = {Reason.COVERAGE, Reason.NOTHING_SHARED, Reason.SEEN, Reason.MEMORISED}
_BARS |= {Reason.FAMILY, Reason.LEAK}


@dataclass(frozen=True)
class Note:
    """One remark on a row."""

    reason: Reason
    text: str
    subject: str = ""
    """The learner or member that it is about, if it is not about the row's model."""

    def __str__(self) -> str:
        return f"{self.subject}: {self.text}" if self.subject else self.text
