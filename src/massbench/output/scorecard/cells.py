"""What the tables of every format share."""

from massbench.analysis.scorecard.card import Result
from massbench.output.text import number
from massbench.scoring.columns import STANDARD
from massbench.scoring.metrics import Column


def p_value(value: float) -> str:
    """To three decimals, which is as fine as the resampling is."""
    return "<0.001" if value < 0.001 else number(value)


def own_columns(result: Result) -> list[Column]:
    """The scores that a benchmark or a plugin adds to the standard ones."""
    added = (column for name, column in result.board.columns.items() if name not in STANDARD)
    return [column for column in added if column.priority]
