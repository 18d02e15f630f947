"""The paired test between any two rows of a board."""

from dataclasses import dataclass

from massbench.scoring import statistics as stats
from massbench.scoring.board import RowErrors


@dataclass(frozen=True)
class PairedTest:
    """Two rows on the cases that both cover."""

    n: int
    rms_first: float
    rms_second: float
    p_value: float


def paired(first: RowErrors, second: RowErrors) -> PairedTest | None:
    """The test, or None if the rows have no case in common."""
    both = first.covered & second.covered
    if not both.any():
        return None
    errors = first.error[:, both], second.error[:, both]
    p_value = stats.Resampler(first.cases.unit).p_value(*errors, both)
    return PairedTest(int(both.sum()), stats.rms(errors[0]), stats.rms(errors[1]), p_value)
