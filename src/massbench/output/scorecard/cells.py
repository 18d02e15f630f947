"""What the tables of every format share."""

from collections.abc import Sequence

from massbench.analysis.scorecard.card import Result
from massbench.output.board_tables import cell
from massbench.output.text import number
from massbench.scoring.board import Row
from massbench.scoring.columns import STANDARD
from massbench.scoring.metrics import Column, Metric


def p_value(value: float) -> str:
    """To three decimals, which is as fine as the resampling is."""
    return "<0.001" if value < 0.001 else number(value)


def shared_cell(row: Row, column: Column) -> str:
    """The figure, unless it is of other nuclei than those that the rows share."""
    own = isinstance(column, Metric) and column.own_nuclei and row.n_covered != row.n
    return "" if own else cell(row, column)


def added_scores(results: Sequence[Result]) -> list[tuple[list[Column], list[Result]]]:
    """The scores that benchmarks and plugins add: each set of them, and the tests that have it."""
    tables: dict[tuple[str, ...], tuple[list[Column], list[Result]]] = {}
    for result in results:
        if added := [c for c in result.columns.values() if c.priority and c.name not in STANDARD]:
            tables.setdefault(tuple(c.name for c in added), (added, []))[1].append(result)
    return list(tables.values())
