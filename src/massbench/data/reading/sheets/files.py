"""From a path to a file's bytes and lines, within limits."""

import gzip
import io
import re
import stat
import sys
import unicodedata
import zlib
from collections.abc import Hashable
from pathlib import Path

from charset_normalizer import from_bytes

from massbench.data.reading.input import STANDARD_INPUT, Input
from massbench.files import note_input

MAX_BYTES = 50_000_000
MAX_ROWS = 500_000
"""Several times the nuclides of the whole chart. Each line costs about 600 bytes to read."""

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
"""In order of preference: bytes that are valid UTF-8 are that, however few of them there are."""

_streams: dict[Hashable, bytes] = {}
"""What each pipe gave, since it cannot be read again."""


def read_bytes(source: Input) -> bytes:
    """The content of a file, a pipe or standard input, unpacked if it is gzipped."""
    try:
        data = _standard_input() if source.path == STANDARD_INPUT else _file(source)
        if data.startswith(b"\x1f\x8b") and len(data) <= MAX_BYTES:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise source.error(f"cannot be read: {cause.lower()}") from None
    require_size(source, len(data))
    return data


def require_size(source: Input, size: int) -> None:
    """Refuse more bytes than can be read in a few seconds."""
    if size > MAX_BYTES:
        raise source.error(
            f"larger than the limit of {MAX_BYTES // 10**6} MB: keep only the columns that you need"
        )


def decode(data: bytes) -> str:
    """The text of a file."""
    # A table of numbers is all noise to the library's test for prose, which `threshold` lifts.
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=99)
    return str(min(readings, key=lambda each: _ENCODINGS.index(each.encoding), default="\0"))


def plain(text: str) -> str:
    """The same with plain digits, blanks and minus signs."""
    if text.isascii():
        return text
    # A raised figure after a number is a footnote or a power, and none of its digits.
    text = unicodedata.normalize("NFKC", re.sub("(?<=[0-9])(?=[⁰¹²³⁴-⁹])", "^", text))
    return re.sub(r"[−\u2010-\u2013]|—(?=\d)", "-", re.sub(r"[\ufeff\u200b\u2060]", "", text))


def split_lines(source: Input, text: str) -> list[str]:
    """The lines of a text, however they end."""
    if not text.strip():
        raise source.error("the file is empty")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_ROWS:
        raise source.error(f"longer than the limit of {MAX_ROWS} lines: keep one for each nuclide")
    return text.split("\n")


def _standard_input() -> bytes:
    note_input(0)
    if sys.stdin is None:
        raise OSError("it is closed")
    if sys.stdin not in _streams:
        _streams[sys.stdin] = sys.stdin.buffer.read(MAX_BYTES + 1)
    return _streams[sys.stdin]


def _file(source: Input) -> bytes:
    path = Path(source.path or "").expanduser()
    note_input(path)
    status = path.stat()
    require_size(source, status.st_size)
    if (key := (status.st_dev, status.st_ino)) in _streams and stat.S_ISFIFO(status.st_mode):
        return _streams[key]
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if stat.S_ISFIFO(status.st_mode):
        _streams[key] = data
    return data
