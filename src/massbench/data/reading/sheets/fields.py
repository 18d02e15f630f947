"""From lines to fields: which separator a table has, and where its blank fields are."""

import csv
import re
from collections import Counter
from itertools import pairwise

import numpy as np

from massbench.data.reading.layout import IDENTITIES
from massbench.data.reading.notation.marks import is_nuclide
from massbench.data.reading.notation.names import meaning
from massbench.data.reading.notation.numbers import is_blank, is_number
from massbench.data.reading.sheets.sheet import spread

BLANKS = " "
SEPARATORS = {
    "\t": "tabs",
    ";": "semicolons",
    "|": "bars",
    "&": "ampersands",
    ",": "commas",
    BLANKS: "blanks",
}
MAX_LINE = 20_000
"""No row of a table is this long."""

# A spreadsheet's #N/A or #DIV/0! at the start of a row does not make it a comment.
COMMENT = re.compile(r"\s*(?!#N/A|#[A-Z/0]+[!?])(?:[#!%]|//)+")
RULE = re.compile(r"[-=_*~+|:,;\s\"\x1a]*|\s*```\w*\s*|\s*\\(?:hline|\w+rule|begin|end)\b[^&]*")
REMARK = re.compile(r" [#!] +(?=[^\W\d])")

_LONE_HASH = re.compile(r"(?<=[\d).])( +)#(?!\S)")
_BRACKET = re.compile(r"(?<=[\d.#)])( +)(\((?:[\d.,#]+|stat\.?|syst?\.?)\))")
_PLUS_MINUS = re.compile(r"(?<![ \t])[ \t]*(?:±|\\pm|\+/-|\+-(?= ))[ \t]*")
_WHOLE = re.compile(r"\d{1,3}(?:[.,]0*)?|\d\.\d+[eEdD]\+?0*[012]")
_SIGNED = re.compile(r"- \d\S*")
_TIME = re.compile(r"\S*[\d)] (?:[mμun]?s|min|[hdy])")
_THOUSANDS = re.compile(r"(?:[-+] ?)?\d{1,3}(?: \d{3})* \d{3}(?:\d{3})?(?!\d)\S*")
_THOUSANDTHS = re.compile(r"[-+]?[\d ]+[.,]\d{3}(?: \d{3})* \d{1,3}\(\S+")


def split(line: str, separator: str) -> list[str]:
    """A line's fields, perhaps with blanks around them."""
    if separator == "|":
        line = line.strip().removeprefix("|").removesuffix("|")
    elif separator == "&":
        line = line.partition("\\\\")[0].replace("$", "").replace("\\pm", "±")
    if '"' in line:
        line = " ".join(line.split()) if separator == BLANKS else line
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return line.split(None if separator == BLANKS else separator)


def looks_like_row(fields: list[str]) -> bool:
    """Whether these fields could hold a nuclide and something about it."""
    cells = [cell for field in fields if (cell := field.strip())]
    whole = sum(_WHOLE.fullmatch(cell) is not None for cell in cells)
    if whole > 1 or (whole and any(cell.isalpha() and len(cell) < 4 for cell in cells)):
        return True
    names = [cell for cell in cells[:30] if not is_number(cell)]
    if len(names) == len(cells):
        # With no number beside them, p, n and t are more likely headings than particles.
        names = [name for name in names if not name.isalpha()]
    return len(fields) > 1 and any(is_nuclide(name, marked=True) for name in names)


def mostly_numbers(fields: list[str]) -> bool:
    """Whether at least half of the fields that are not empty are numbers."""
    cells = [cell for field in fields if (cell := field.strip())]
    return 2 * sum(map(is_number, cells)) >= len(cells) > 0


def find_separator(lines: list[str]) -> tuple[str, int]:
    """The separator that makes rows of the most lines, and their usual width (0 if none does)."""
    sample = [lines[row] for row in spread(range(len(lines)))]
    sample = sample[:: len(sample) // 30 + 1] + sample[-1:]
    best, most = (BLANKS, 0), 0.0
    for separator in SEPARATORS:
        rows = [split(line, separator) for line in sample if _may_separate(separator, line)]
        widths = Counter(len(row) for row in rows if looks_like_row(row))
        for width, count in widths.most_common(1):
            # Blanks cut any line into fields, so another separator wins unless it does worse.
            even = count if separator != BLANKS else count - 0.5
            if (score := 2 * widths.total() + even) > most:
                best, most = (separator, width), score
    return best


def _may_separate(separator: str, line: str) -> bool:
    if separator == "," and not re.search(r"(?<!\d),|,(?!\d)", line):
        # Each comma could be a decimal one.
        return "," in line and not looks_like_row(split(line, BLANKS))
    return separator == BLANKS or separator in line


def split_aligned(lines: list[str], width: int) -> list[list[str]] | None:
    """Cut lines by position, so that blank fields keep their place. None if not aligned."""
    lines = [line.expandtabs() for line in lines]
    length = max(map(len, lines))
    if length * len(lines) > 4 * sum(map(len, lines)):
        return None
    text = "".join(line.ljust(length) for line in lines).encode("ascii", "replace")
    filled = np.frombuffer(text, np.uint8).reshape(-1, length) != ord(" ")
    starts = np.flatnonzero(np.diff(filled.any(axis=0).astype(int), prepend=0) == 1).tolist()
    if len(starts) != width:
        return None
    spans = list(pairwise([*starts, length]))
    rows = [[line[start:end].strip() for start, end in spans] for line in lines]
    return None if any(" " in cell for row in rows for cell in row) else rows


def numeric_width(fields: list[str]) -> int:
    """The number of fields before any remark at the end of a row."""
    width = len(fields)
    while width and not (is_number(last := fields[width - 1].strip()) or (last and is_blank(last))):
        width -= 1
    return width


def regrouped(fields: list[str], names: list[str]) -> list[str]:
    """Join what blanks split, as in `136 Sn` or `-56 320.5(201)`, while fields are to spare."""
    fields = fields.copy()
    for column, name in enumerate(names):
        while len(fields) > len(names) and (size := _run(fields[column:], meaning(name).role)):
            fields[column : column + size] = [" ".join(fields[column : column + size])]
    return fields


def _run(fields: list[str], role: str) -> int:
    """How many of the first fields make one cell of a column in this role, if several do."""
    pair = " ".join(fields[:2])
    if role in IDENTITIES:
        return 2 * (
            role == "nuclide" and not is_nuclide(fields[0], True) and is_nuclide(pair, True)
        )
    sizes = range(min(len(fields), 5), 1, -1)
    decimals = (size for size in sizes if _THOUSANDTHS.fullmatch(" ".join(fields[:size])))
    signed = role == "mass" and _SIGNED.fullmatch(pair)
    return next(decimals, 2 * bool(signed or _THOUSANDS.fullmatch(pair) or _TIME.fullmatch(pair)))


def tidied(text: str, separator: str, names: list[str]) -> str:
    """Keep an uncertainty or a # in one field with its value, where blanks separate fields."""
    roles = {meaning(name).role for name in names}
    if separator != BLANKS:
        return text
    # Under a header with a column for them, uncertainties are fields of their own.
    apart = "sigma" in roles and not roles.isdisjoint({"mass", "difference", ""})
    if "(" in text and not apart:
        text = _BRACKET.sub(r"\2\1", text)
    if "±" in text or "\\pm" in text or ("+" in text and ("+/-" in text or "+-" in text)):
        text = _PLUS_MINUS.sub(" " if apart else "±", text)
    return _LONE_HASH.sub(r"#\1", text) if "#" in text and "estimated" not in roles else text
