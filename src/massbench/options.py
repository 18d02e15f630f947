"""The `NAME:key=value,key=value` notation for parameters and file options, and lists of files."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from massbench.errors import InputError

YEAR = re.compile(r"\s*(?:ame)?(\d{2,4})\s*", re.IGNORECASE)
"""An edition of the AME, as users name one."""

_KEY = r"\s*\w+\s*="
_DRIVE = r"(?:(?<=^[A-Za-z])|(?<=[:+][A-Za-z])):[\\/]"
_around = ContextVar("around", default=("", ""))


def parse_options(text: str) -> dict[str, str]:
    """The pairs in `key=value,key=value`. A value may hold commas, as in `layers=(64,64)`."""
    options: dict[str, str] = {}
    for pair in re.split(f",(?={_KEY})", text) if text.strip() else []:
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not (key and equals and value):
            raise InputError(f"{pair!r} is not of the form key=value")
        if key in options:
            raise InputError(f"{key} is set twice in {text!r}")
        options[key] = value
    return options


def exists(path: Path) -> bool:
    """Whether there is such a file. A name that is too long for one, as options may be, is none."""
    return os.path.exists(os.path.expanduser(path))  # noqa: PTH110, PTH111


def split_file_options(text: str) -> tuple[Path, dict[str, str]]:
    """The path and the options in `FILE:key=value,...`. A file of that very name comes first."""
    match = re.fullmatch(f"(.+?):({_KEY}.*)", text)
    if match is None or exists(Path(text)):
        return Path(os.path.expanduser(text)), {}  # noqa: PTH111
    return split_file_options(match[1])[0], parse_options(match[2])


def split_at_colons(text: str) -> list[str]:
    """The parts of `A:B`, where each may be a file with options or a Windows drive letter."""
    return re.split(rf"(?!{_DRIVE}):(?!{_KEY})", text)


def split_at_pluses(text: str) -> list[str]:
    """The years and files of `2020+a.csv+b.csv`. A name or an option may hold a + of its own."""
    first, *pieces = [text] if exists(Path(text)) else text.split("+")
    parts = [first]
    for piece in pieces:
        last = parts[-1]
        if YEAR.fullmatch(last) or (_is_file(last) and (_is_file(piece) or "=" not in last)):
            parts.append(piece)
        else:
            parts[-1] += f"+{piece}"
    return parts


@contextmanager
def part_of(before: str = "", after: str = "") -> Iterator[None]:
    """While one file of `2020+FILE` or `2020:FILE` is read, advice repeats what stood around it."""
    outer_before, outer_after = _around.get()
    token = _around.set((outer_before + before, after + outer_after))
    try:
        yield
    finally:
        _around.reset(token)


def as_typed(part: str) -> str:
    """The whole argument that holds this file and its options, ready for a shell."""
    return shlex.quote(part.join(_around.get()))


def _is_file(text: str) -> bool:
    path = Path(re.split(f":{_KEY}", text)[0])
    return path == Path("-") or (path != Path() and exists(path))
