"""The page is made to be passed on, so a path in it keeps only its file's name."""

import os
import re
from typing import Any

_START = re.compile(r"""(?:^|(?<=[\s:=+,('"]))(?=\S)""")
_SEGMENT = r"""(?:[^\s/\\'":+]+|[\w-]+(?: [\w-]+)+)"""
# For a path that is not on this machine, such as one in the message of a cluster's worker.
_PLAIN_FOLDERS = re.compile(
    rf"{_START.pattern}(?:~?/(?:{_SEGMENT}/+)+|[A-Za-z]:\\+(?:{_SEGMENT}[/\\]+)+)"
)
_MISSING_FOLDERS = re.compile(rf"^(?:{_SEGMENT}/+)+")
_SEPARATOR = re.compile(r"[/\\]+")


def without_folders(value: Any) -> Any:
    """The same text, lists and dicts, with the folders cut from every path."""
    if isinstance(value, dict):
        return {without_folders(key): without_folders(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_folders(item) for item in value]
    if isinstance(value, str) and _SEPARATOR.search(value):
        return _PLAIN_FOLDERS.sub("", _without_real_folders(value))
    return value


def _without_real_folders(text: str) -> str:
    """A folder's name may hold any character, so only the file system can tell where it ends."""
    for start in (match.start() for match in _START.finditer(text)):
        folder = ""
        for separator in _SEPARATOR.finditer(text, start):
            longer = text[start : separator.end()]
            if not os.path.isdir(os.path.expanduser(longer)):  # noqa: PTH111, PTH112 - never raise
                break
            folder = longer
        if folder.strip("/\\"):
            rest = _MISSING_FOLDERS.sub("", text[start + len(folder) :])
            return text[:start] + _without_real_folders(rest)
    return text
