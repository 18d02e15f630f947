"""A table cut into cells, whatever it came from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from massbench.data.reading.headers import Meaning, meaning, same_name
from massbench.data.reading.numbers import Numbers, parse_numbers
from massbench.data.reading.source import Source, quoted

if TYPE_CHECKING:
    import pandas as pd

SAMPLE = 100
"""How many rows, spread over a table, decide what its columns are."""


@dataclass(frozen=True)
class Sheet:
    """Rows of text, each as wide as `names`. A column with no name has an empty one."""

    source: Source
    names: list[str]
    rows: Sequence[Sequence[str]]
    lines: Sequence[int]
    notes: Sequence[str] = ()
    """For the summary: the file's form, and what was passed over."""
    uneven: Sequence[int] = ()
    """Lines that have too few fields, with no telling which are absent."""
    _numbers: dict[int, Numbers] = field(default_factory=dict, init=False)

    def cells(self, column: int) -> list[str]:
        """A column's text."""
        return [row[column].strip() for row in self.rows]

    def numbers(self, column: int) -> Numbers:
        """A column's numbers."""
        if column not in self._numbers:
            self._numbers[column] = parse_numbers(self.cells(column), self.source.layout)
        return self._numbers[column]

    def meaning(self, column: int) -> Meaning:
        """What a column's name says."""
        return meaning(self.names[column])

    def having(self, role: str) -> list[int]:
        """The columns whose names give them this role."""
        return [column for column, name in enumerate(self.names) if meaning(name).role == role]

    def sample(self, among: Sequence[int] | None = None) -> Sheet:
        """A few of the rows, or of those in `among`."""
        rows = spread(range(len(self.rows)) if among is None else among)
        return replace(self, rows=[self.rows[i] for i in rows], lines=[self.lines[i] for i in rows])

    def title(self, column: int) -> str:
        """A column as messages call it."""
        return quoted(self.names[column]) if self.names[column] else f"column {column + 1}"

    def option(self, column: int) -> int | str:
        """A column as a user would state it: by name, if a shell leaves that alone."""
        name = self.names[column]
        return name if name.isidentifier() and self.names.count(name) == 1 else column + 1

    def stated(self, role: str) -> int | None:
        """The column that the user gave this role."""
        wanted = self.source.layout.columns.get(role)
        if wanted is None:
            return None
        if isinstance(wanted, int):
            if wanted > len(self.names):
                raise self.source.error(f"{role}={wanted}, but it has {len(self.names)} columns")
            return wanted - 1
        found = [column for column, name in enumerate(self.names) if name == wanted] or [
            column for column, name in enumerate(self.names) if same_name(name, wanted)
        ]
        if len(found) == 1:
            return found[0]
        names = [f"{i} {quoted(name)}" for i, name in enumerate(self.names[:40], 1) if name]
        raise self.source.error(
            f"{role}={wanted} names {'several columns' if found else 'no column'}: give its number"
            + (f" (the columns are {', '.join(names)})" if names else ", as there is no header")
        )

    def refuse(self, faults: Mapping[int, str], advice: str = "") -> None:
        """Raise an error that names each row at fault, if there is one."""
        if faults:
            raise self.source.bad_rows({self.lines[i]: why for i, why in faults.items()}, advice)


def spread(rows: Sequence[int]) -> list[int]:
    """At most `SAMPLE` of these, evenly spaced."""
    picks = np.linspace(0, len(rows) - 1, min(len(rows), SAMPLE)).round().astype(int)
    return [rows[pick] for pick in picks.tolist()]


def frame_sheet(source: Source, frame: pd.DataFrame) -> Sheet:
    """A DataFrame's cells. An index that has a name, or holds text, counts as columns."""
    if frame.empty:
        raise source.error("it has no rows")
    labels = [name for name in frame.index.names if name not in frame.columns]
    if any(labels) or (labels and isinstance(frame.index[0], str | tuple)):
        frame = frame.reset_index(allow_duplicates=True, names=[n or "" for n in frame.index.names])
    names = [
        "" if isinstance(name, int) else " ".join(map(str, np.atleast_1d(name)))
        for name in frame.columns.tolist()
    ]
    cells = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    return Sheet(source, names, [list(map(str, row)) for row in cells], range(len(frame)))
