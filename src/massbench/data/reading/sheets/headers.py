"""The line that names a table's columns, and the units under it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from massbench.data.reading.input import Input
from massbench.data.reading.notation.names import meaning, names_nuclides, same_name
from massbench.data.reading.notation.numbers import is_number
from massbench.data.reading.notation.units import unit_of
from massbench.data.reading.sheets.fields import (
    BLANKS,
    COMMENT,
    REMARK,
    RULE,
    SEPARATORS,
    looks_like_row,
    mostly_numbers,
    numeric_width,
    regrouped,
    split,
    tidied,
)

MAX_PREAMBLE = 500

_OTHER_UNITS = ("s", "ms", "μs", "us", "ns", "fm", "%")
_PHRASE = re.compile(
    r"(?i)\b(?:(?:atomic|total|nuclear) )?(?:mass excess|binding energy(?: per nucleon)?"
    r"|(?:mass|proton|neutron|atomic) number)|atomic mass|half life"
)


@dataclass(frozen=True)
class Header:
    """A table's names, none if it has no header, and where they stand."""

    names: list[str]
    line: int
    start: int
    """The index of the first line after it, and after its units."""
    misfit: str = ""
    """Why a line that looks like the header cannot be."""


def find_header(
    source: Input, lines: list[str], content: list[int], separator: str, width: int
) -> Header:
    """The last line above the rows that names the nuclides' columns, or else any that fits."""
    head = {i: split(lines[i], separator) for i in content[:MAX_PREAMBLE]}
    stated = [name for name in source.layout.columns.values() if isinstance(name, str)]

    def is_header(names: list[str]) -> bool:
        if any(map(is_number, names[:2])):
            return False
        known = [any(same_name(name, wanted) for name in names) for wanted in stated]
        return names_nuclides(names) or (len(known) > 1 and all(known))

    def is_row(i: int) -> bool:
        return i in head and looks_like_row(head[i]) and not is_header(head[i])

    # A title or a row of parameters can look like a row, but stands higher or is not as wide.
    top = next((i for i in head if not mostly_numbers(head[i][:3]) and is_header(head[i])), 0)
    usual = (i for i in sorted(head, key=lambda i: i < top) if len(head[i]) == width)
    first = next(filter(is_row, usual), None)
    if first is None:
        raise source.error(f"no rows found in its first {MAX_PREAMBLE} lines")
    misfit = ""
    for i in reversed(range(max(first - MAX_PREAMBLE, 0), first)):
        for names in filter(is_header, _ways_to_split(lines[i], separator)):
            below = [head[j] for j in head if first <= j < first + 50 and is_row(j)]
            if fitted := _fitted(names, below, separator):
                return _with_units(source, Header(fitted, i, i + 1), lines, separator)
            misfit = misfit or (
                f"the header on line {i + 1} has {len(names)} names, but the rows have {width}"
                f" fields, separated by {SEPARATORS[separator]}"
            )
    while first - 1 in head and is_row(first - 1) and mostly_numbers(head[first - 1]):
        first -= 1
    above = next((i for i in reversed(range(first)) if not RULE.fullmatch(lines[i])), None)
    for names in (
        _ways_to_split(lines[above], separator) if above is not None and not misfit else ()
    ):
        if len(names) == width and all(names) and not any(map(is_number, names)):
            return Header(names, above or 0, first)
    return Header([], first, first, misfit)


def _ways_to_split(line: str, separator: str) -> Iterator[list[str]]:
    """The ways to cut a header that leave each unit with its name."""
    for names in _cuts(line, separator):
        if not any(re.match(r"(?i)[(\[]|[km]ev", name) and unit_of(name) for name in names[2:]):
            yield names


def _cuts(line: str, separator: str) -> Iterator[list[str]]:
    """A header's names may hold blanks, or be separated otherwise than its rows."""
    bare = line[found.end() :] if (found := COMMENT.match(line)) else line
    if separator == BLANKS:
        if '"' not in bare:
            glued = _PHRASE.sub(lambda phrase: phrase[0].replace(" ", "\0"), " ".join(bare.split()))
            glued = re.sub(r" (?=[(\[])| (?=[^ ()\[\]]*[)\]])", "\0", glued.replace(" ± ", " "))
            words = re.sub(r"(?i) (in )?([mk]ev)\b", "\0\\2", glued).split()
            yield [word.replace("\0", " ").strip(",;") for word in words]
    else:
        yield [name.strip() for name in split(bare, separator)]
    for pattern in (r"\s*[,;|]\s*", r"\s*\t\s*", r"\s{2,}"):
        yield re.split(pattern, bare.strip())
    yield split(bare, BLANKS)
    yield split(line, BLANKS)


def _fitted(names: list[str], rows: list[list[str]], separator: str) -> list[str] | None:
    """The names, if there are as many as the rows need."""
    # R and pandas write a running number before each row, and give it no name.
    counts = [row[0].strip() for row in rows]
    numbered = len(rows) > 1 and any(
        counts == [str(i) for i in range(start, start + len(rows))] for start in (0, 1)
    )
    if numbered and all(len(row) == len(names) + 1 for row in rows):
        return ["", *names]
    if separator == BLANKS:
        texts = (REMARK.split(" ".join(row))[0] for row in rows)
        rows = [regrouped(tidied(text, BLANKS, names).split(), names) for text in texts]
    needed = sorted(map(numeric_width, rows))[(len(rows) - 1) // 2]
    # Between blanks, a name too many may be half of another name.
    spare = [name for name in names[max(map(len, rows)) :] if separator == BLANKS]
    fits = needed <= len(names) and all(meaning(name).role == "estimated" for name in spare)
    return names if fits else None


def _with_units(source: Input, header: Header, lines: list[str], separator: str) -> Header:
    """Add to each name what stands under it, such as its unit."""
    names, start = header.names.copy(), header.start
    for i in range(header.start, min(header.start + 3, len(lines))):
        if RULE.fullmatch(lines[i]):
            continue
        cells = [cell.strip() for cell in split(COMMENT.sub("", lines[i], count=1), separator)]
        units = list(filter(unit_of, cells))
        said = [meaning(cell) for cell in cells]
        says = units or set(cells) & set(_OTHER_UNITS) or any(each.origin for each in said)
        # Under a cell that spans two columns stand such names as "value" and "error".
        says = says or (separator != BLANKS and any(each.role == "sigma" for each in said))
        if not says or any(map(is_number, cells)) or any(map(str.isdigit, "".join(cells[:1]))):
            break
        columns = list(range(len(cells)))
        if separator == BLANKS and len(cells) != len(names):
            columns = _columns_above(lines[header.line], lines[i], len(names))
        if len(set(columns)) != len(cells) or len(cells) > len(names):
            if len(set(units)) > 1:
                raise source.error(f"line {i + 1}: give each name its unit, as in ME(keV)")
            columns, cells = [], []
        elif COMMENT.match(lines[i]) and not all(unit_of(c) or len(c) < 7 for c in cells):
            break
        for column, cell in zip(columns, cells, strict=True):
            if meaning(names[column]).role in ("", "mass", "difference", "sigma"):
                names[column] = f"{names[column]} {cell}".strip(" -")
        start = i + 1
    return Header(names, header.line, start)


def _columns_above(header: str, line: str, width: int) -> list[int]:
    """For each word of a line, the header's name that it stands under. Empty if unclear."""
    names, words = (
        [word.span() for word in re.finditer(r"[^\s#!%]+", text.expandtabs())]
        for text in (header, line)
    )
    under = [[i for i, (a, b) in enumerate(names) if a < end and start < b] for start, end in words]
    aligned = len(names) == width and all(len(found) == 1 for found in under)
    columns = [found[0] for found in under] if aligned else []
    return columns if columns[:1] != [0] else []
