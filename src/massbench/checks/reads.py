"""See a plugin load measurements for itself, by Python's audit events (PEP 578)."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from pathlib import Path
from traceback import walk_stack
from types import CodeType
from typing import Any

from massbench.data.catalogue import edition_entries
from massbench.data.datasets import DEFAULT_EDITION
from massbench.data.store import source_path

_CORE = Path(__file__).parents[1]
# Other calls, such as `table` and `predict`, load an edition only to hold values against it.
_GIVE_MEASUREMENTS = {"load_dataset", "measurements", "time_split"}


@dataclass(frozen=True)
class Read:
    """One load of measurements, with the year if they are an AME edition."""

    name: str
    year: int | None

    def is_covered_by(self, edition: int | None) -> bool:
        """Whether a model that states this edition has owned up to them."""
        return edition is not None and edition >= (self.year or edition)


_watching: list[list[Read]] = []


@contextmanager
def watch_reads() -> Iterator[list[Read]]:
    """Yield a list that gains each load of measurements by code other than ours."""
    _start_listening()
    _watching.append([])
    try:
        yield _watching[-1]
    finally:
        _watching.pop()


@cache
def _start_listening() -> None:
    editions = {
        source_path(file).name: Read(entry.title, entry.edition)
        for entry in edition_entries().values()
        for file in (entry.bundled, entry.download)
        if file
    }

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if not _watching:
            return
        if event == "open" and isinstance(arguments[0], str | bytes | os.PathLike):
            read = editions.get(Path(os.fsdecode(arguments[0])).name)
            if read and not any(_is_in(_CORE / "data", code) for code in _callers()):
                _watching[-1].append(read)
        elif event == "massbench.load_dataset" and (read := _named(arguments[0])):
            calls = [code.co_name for code in takewhile(_is_ours, _callers())]
            if calls[-1] in _GIVE_MEASUREMENTS and calls.count("load_dataset") == 1:
                _watching[-1].append(read)

    sys.addaudithook(hear)


def _named(spec: object) -> Read | None:
    """What `load_dataset` was asked for, unless it is data that the caller has already."""
    if not isinstance(spec, int | str | Path | None):
        return None
    if year := re.fullmatch(r"(?i)(?:ame)?(\d{4})(\+.*)?", str(spec or DEFAULT_EDITION)):
        return Read(f"AME{year[0].upper().removeprefix('AME')}", int(year[1]))
    return Read(str(spec), None)


def _callers() -> Iterator[CodeType]:
    """The functions under way, from the one that raised the event outwards."""
    frames = walk_stack(sys._getframe())
    return (frame.f_code for frame, _ in frames if frame.f_code.co_filename != __file__)


def _is_ours(code: CodeType) -> bool:
    return _is_in(_CORE, code)


def _is_in(folder: Path, code: CodeType) -> bool:
    return Path(code.co_filename).is_relative_to(folder)
