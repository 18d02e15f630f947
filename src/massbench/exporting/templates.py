"""The files of an export, with a place for each mass. They are read once, and filled in often."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from massbench.errors import InputError, PluginError
from massbench.exporting.exporter import ExportedMass, MassRecord, Patch
from massbench.files import note_input
from massbench.physics.arrays import Floats, Ints
from massbench.physics.masses import MAX_N, MAX_Z

SIZE_LIMIT = 50_000_000  # bytes


class Template(Protocol):
    """Files that hold a mass for each of some nuclides."""

    @property
    def places(self) -> tuple[Ints, Ints, Floats]:
        """Z, N and the mass excess that is there now, NaN if there is none."""

    def fill(self, masses: Sequence[ExportedMass | None]) -> list[bytes]:
        """The content of each file, with these masses in their places. None leaves one alone."""


@dataclass(frozen=True)
class NewFile:
    """One file that is written from nothing."""

    write: Callable[[Sequence[ExportedMass]], str]
    z: Ints
    n: Ints

    @property
    def places(self) -> tuple[Ints, Ints, Floats]:
        return self.z, self.n, np.full(len(self.z), np.nan)

    def fill(self, masses: Sequence[ExportedMass | None]) -> list[bytes]:
        text: object = self.write([mass for mass in masses if mass])
        if not isinstance(text, str):
            raise PluginError(f"write must return the file's text, not {type(text).__name__}")
        return [text.encode()]


class PatchedFiles:
    """Copies of the user's files, in which every byte but those of the masses stays."""

    def __init__(self, patch: Patch, contents: Mapping[Path, bytes]) -> None:
        self._fields = patch.fields
        self._records: list[MassRecord] = []
        self._files: list[_Cut] = []
        for path, content in contents.items():
            try:
                records = [_plausible(record) for record in patch.records(content)]
            except InputError as error:
                raise InputError(f"{path}, {error}") from None
            self._files.append(_cut(content, records, len(self._records)))
            self._records += records

    @property
    def places(self) -> tuple[Ints, Ints, Floats]:
        z, n, excess = np.array([record[:3] for record in self._records]).reshape(-1, 3).T
        return z.astype(np.int64), n.astype(np.int64), excess

    def fill(self, masses: Sequence[ExportedMass | None]) -> list[bytes]:
        contents = []
        for file in self._files:
            pieces = file.pieces.copy()
            for row, slots in file.slots.items():
                if mass := masses[row]:
                    for slot, text in zip(slots, self._fields(mass), strict=True):
                        pieces[slot] = text.encode()
            contents.append(b"".join(pieces))
        return contents


def read_originals(paths: Sequence[Path]) -> dict[Path, bytes]:
    """The bytes of each file, which this run will then not overwrite."""
    contents, room = {}, SIZE_LIMIT
    for path in paths:
        note_input(path)
        try:
            with path.open("rb") as file:
                contents[path] = file.read(room + 1)
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}") from None
        if (room := room - len(contents[path])) < 0:
            raise InputError(f"{path} takes the original past {SIZE_LIMIT // 10**6} MB, the limit")
    return contents


@dataclass(frozen=True)
class _Cut:
    """A file in pieces, and for each of its records the pieces that are its fields."""

    pieces: list[bytes]
    slots: dict[int, list[int]]


def _cut(content: bytes, records: Sequence[MassRecord], first_row: int) -> _Cut:
    spans = sorted(
        (start, stop, row, field)
        for row, record in enumerate(records, first_row)
        for field, (start, stop) in enumerate(record.spans)
    )
    slots = {row: [0] * len(record.spans) for row, record in enumerate(records, first_row)}
    pieces, done = [], 0
    for start, stop, row, field in spans:
        if not done <= start <= stop <= len(content):
            raise PluginError(f"the span {start, stop} overlaps another, or is outside the file")
        pieces += [content[done:start], content[start:stop]]
        slots[row][field], done = len(pieces) - 1, stop
    return _Cut([*pieces, content[done:]], slots)


def _plausible(record: MassRecord) -> MassRecord:
    if not (0 <= record.z <= MAX_Z and 0 <= record.n <= MAX_N):
        raise InputError(f"Z = {record.z}, N = {record.n}: there is no such nuclide")
    return record
