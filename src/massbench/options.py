"""The `NAME:key=value,key=value` notation for parameters and file options."""

import os
import re
from pathlib import Path

from massbench.errors import InputError

_KEY = r"\s*\w+\s*="
_DRIVE = r"(?:(?<=^[A-Za-z])|(?<=[:+][A-Za-z])):[\\/]"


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
