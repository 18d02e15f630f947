"""From a file to its lines."""

import unicodedata
from pathlib import Path

from charset_normalizer import from_bytes

from massbench.data.reading.source import Source
from massbench.files import note_input

MAX_BYTES = 50_000_000
MAX_LINES = 500_000
"""Several times the nuclides of the whole chart. Each line costs about 600 bytes to read."""


def read_lines(source: Source) -> list[str]:
    """The file's lines, with plain digits, blanks and minus signs."""
    path = Path(source.path or "").expanduser()
    note_input(path)
    try:
        with path.open("rb") as file:
            # A pipe has no size to ask for.
            data = b"" if (size := path.stat().st_size) > MAX_BYTES else file.read(MAX_BYTES + 1)
    except OSError as error:
        raise source.error(f"cannot be read: {(error.strerror or str(error)).lower()}") from None
    if max(size, len(data)) > MAX_BYTES:
        raise source.error(
            f"larger than the limit of {MAX_BYTES // 10**6} MB: keep only the columns that you need"
        )
    # A table of numbers is all noise to the library's test for prose, which `threshold` lifts.
    text = str(from_bytes(data, cp_isolation=["utf_8", "utf_16", "latin_1"], threshold=99).best())
    if "\0" in text:
        raise source.error("not a text file: save a spreadsheet as CSV, or unpack an archive")
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        text = text.replace("\ufeff", "").replace("−", "-").replace("–", "-")
    if not text.strip():
        raise source.error("the file is empty")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_LINES:
        raise source.error(f"longer than the limit of {MAX_LINES} lines: keep one for each nuclide")
    return text.split("\n")
