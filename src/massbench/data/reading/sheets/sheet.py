"""A table cut into cells, whatever it came from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from massbench.data.reading.input import Input, quoted
from massbench.data.reading.notation.names import Meaning, meaning, same_name
from massbench.data.reading.notation.numbers import Numbers, parse_numbers
from massbench.errors import listed
from massbench.physics.arrays import Bools

SAMPLE = 100
"""How many rows, spread over a table, decide what its columns are."""


@dataclass(frozen=True)
class Sheet:
    """Rows of text, each as wide as `names`. A column with no name has an empty one."""

    source: Input
    names: list[str]
    rows: Sequence[Sequence[str]]
    lines: Sequence[int]
    notes: Sequence[str] = ()
    """For the summary: the file's form, and what was passed over."""
    uneven: Sequence[int] = ()
    """Lines that have too few fields, with no telling which are absent."""
    misfit: str = ""
    """Why its header was not used."""
    legend: Sequence[str] = ()
    """The lines around the table, and its comments."""
    published: bool = False
    """Whether it is in a format of the evaluators, who flag their estimates."""
    known: Mapping[int, Meaning] = field(default_factory=dict)
    """The columns whose cells or options say more than their names."""
    _cells: dict[int, list[str]] = field(default_factory=dict, init=False)
    _numbers: dict[int, Numbers] = field(default_factory=dict, init=False)

    @property
    def columns(self) -> range:
        """The index of each column."""
        return range(len(self.names))

    def cells(self, column: int) -> list[str]:
        """A column's text."""
        if column not in self._cells:
            self._cells[column] = [row[column].strip() for row in self.rows]
        return self._cells[column]

    def numbers(self, column: int) -> Numbers:
        """A column's numbers."""
        if column not in self._numbers:
            self._numbers[column] = parse_numbers(self.cells(column), self.source.layout)
        return self._numbers[column]

    def is_numeric(self, column: int) -> bool:
        """Whether a column has any number."""
        return not np.isnan(self.numbers(column).values).all()

    def meaning(self, column: int) -> Meaning:
        """What a column's name says."""
        return self.known.get(column) or meaning(self.names[column])

    def having(self, *roles: str) -> list[int]:
        """The columns in any of these roles."""
        return [column for column in self.columns if self.meaning(column).role in roles]

    def sample(self, among: Sequence[int] | None = None) -> Sheet:
        """A few of the rows, or of those in `among`."""
        return self._only(spread(range(len(self.rows)) if among is None else among))

    def without(self, rows: Bools, why: str) -> Sheet:
        """The other rows, with a note that counts these."""
        if not rows.any():
            return self
        kept = self._only(np.flatnonzero(~rows).tolist())
        return replace(kept, notes=[*self.tally(rows, why), *self.notes])

    def with_cells(self, column: int, cells: Iterable[str]) -> Sheet:
        """The same with other text in one column."""
        rows = zip(self.rows, cells, strict=True)
        return replace(self, rows=[(*row[:column], cell, *row[column + 1 :]) for row, cell in rows])

    def tally(self, rows: Bools, remark: str) -> list[str]:
        """For a summary: how many these rows are, and where."""
        return self.source.tally([self.lines[i] for i in np.flatnonzero(rows).tolist()], remark)

    def title(self, *columns: int) -> str:
        """Columns as messages call them."""
        return listed(
            [quoted(self.names[c]) if self.names[c] else f"column {c + 1}" for c in columns]
        )

    def option(self, *columns: int) -> str:
        """Columns as a user would state them: by name, if a shell leaves that alone."""
        names = [name if name.isascii() and name.isidentifier() else "" for name in self.names]
        return "+".join(
            names[c] if names[c] and names.count(names[c]) == 1 else str(c + 1) for c in columns
        )

    def stated(self, role: str) -> int | None:
        """The column that the user gave this role."""
        wanted = self.source.layout.columns.get(role)
        return None if wanted is None else self.find(role, str(wanted))

    def terms(self, text: str | None) -> list[str]:
        """The parts of an option such as `stat+sys`. A name may have a + of its own."""
        return (
            [text] if text in self.names else re.split(r"(?<!\de)\+(?!\+|$)", text) if text else []
        )

    def find(self, key: str, wanted: str) -> int:
        """The column that an option gives by its number or name."""
        if wanted.isdecimal():
            if not 0 < float(wanted) <= len(self.names):
                raise self.source.error(f"{key}={wanted}, but it has {len(self.names)} columns")
            return int(wanted) - 1
        found = [column for column, name in enumerate(self.names) if name == wanted] or [
            column for column, name in enumerate(self.names) if same_name(name, wanted)
        ]
        if len(found) == 1:
            return found[0]
        names = [f"{i} {quoted(name)}" for i, name in enumerate(self.names[:40], 1) if name]
        raise self.source.error(
            f"{key}={wanted} names {'several columns' if found else 'no column'}: give its number"
            + (f" (the columns are {', '.join(names)})" if names else ", as there is no header")
        )

    def refuse(self, faults: Mapping[int, str], advice: str = "") -> None:
        """Raise an error that names each row at fault, if there is one."""
        self.source.refuse({self.lines[row]: why for row, why in faults.items()}, advice)

    def _only(self, rows: list[int]) -> Sheet:
        return replace(self, rows=[self.rows[i] for i in rows], lines=[self.lines[i] for i in rows])


def spread(rows: Sequence[int]) -> list[int]:
    """At most `SAMPLE` of these, evenly spaced."""
    picks = np.linspace(0, len(rows) - 1, min(len(rows), SAMPLE)).round().astype(int)
    return [rows[pick] for pick in picks.tolist()]
