"""From lines to a sheet: title, header, rows and footer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from massbench.data.reading.fields import (
    BLANKS,
    MAX_LINE,
    SEPARATORS,
    find_separator,
    looks_like_row,
    mostly_numbers,
    numeric_width,
    split,
    split_aligned,
)
from massbench.data.reading.headers import is_unit, meaning, names_nuclides, same_name
from massbench.data.reading.layout import QUANTITIES
from massbench.data.reading.numbers import is_number
from massbench.data.reading.sheet import Sheet
from massbench.data.reading.source import Source, counted, quoted

# A spreadsheet's #N/A or #DIV/0! at the start of a row does not make it a comment.
COMMENT = re.compile(r"\s*(?!#N/A|#[A-Z/0]+[!?])(?:[#!%]|//)+")
RULE = re.compile(r"[-=_*~+|:,;\s\"\x1a]*|\s*```\w*\s*|\s*\\(?:hline|\w+rule|begin|end)\b[^&]*")
_REMARK = re.compile(r" [#!] +(?! )(?!.{0,200}(?i:estimat|extrapol|syst))[^\W\d].*")
_LONE_HASH = re.compile(r"(?<=[\d).])( +)#(?!\S)")
_PLUS_MINUS = re.compile(r"(?<![ \t])[ \t]*(?:±|\+/-|\+-(?= ))[ \t]*")
_PHRASE = re.compile(
    r"(?i)\b(?:(?:atomic|total|nuclear) )?(?:mass excess|binding energy(?: per nucleon)?"
    r"|(?:mass|proton|neutron|atomic) number)|atomic mass"
)
_MAX_PREAMBLE = 500


@dataclass(frozen=True)
class _Header:
    names: list[str]
    line: int
    start: int
    """The index of the first line after it, and after its units."""


def split_sheet(source: Source, lines: list[str]) -> Sheet:
    """Find the table among a file's lines."""
    if max(map(len, lines)) > MAX_LINE:
        raise source.error(f"not a table: a line has over {MAX_LINE} characters")
    lines = _join_quoted(lines)
    content = [i for i, line in enumerate(lines) if _has_content(line)]
    separator, width = find_separator([lines[i] for i in content])
    if not width:
        raise source.error("no rows found: each needs a nuclide, as Z and N, Z and A or a name")
    header = _find_header(source, lines, content, separator, width)
    notes = [f"separated by {SEPARATORS[separator]}"]
    notes.append(f"header on line {header.line + 1}" if header.names else "no header")

    faults = {
        i + 1: f"{quoted(lines[i])} stands above the table: mend it, or put # before it"
        for i in content[:_MAX_PREAMBLE]
        if i < header.line and _is_like_table(split(lines[i], separator), width)
    }
    if faults:
        raise source.bad_rows(faults)
    repeated = lines[header.line] if header.names else None
    body = [i for i in content if i >= header.start and lines[i] != repeated]
    footer = []
    while body and _is_prose(split(lines[body[-1]], separator), separator, width):
        footer.append(body.pop() + 1)
    if not body:
        raise source.error("it has a header but no rows")
    if footer:
        notes.append(f"text below the table passed over ({source.places(footer[::-1])})")
    hidden = [
        i + 1
        for i in sorted(set(range(header.start, len(lines))).difference(content))
        if _is_like_table(split(COMMENT.sub("", lines[i], count=1), separator), width)
    ]
    if hidden:
        notes.append(f"{counted(len(hidden), 'row')} commented out ({source.places(hidden)})")

    numbers = [i + 1 for i in body]
    texts = _tidied([lines[i] for i in body], separator, header.names)
    rows, uneven = _even_rows(source, texts, numbers, separator, len(header.names))
    return Sheet(source, header.names or [""] * len(rows[0]), rows, numbers, notes, uneven)


def _has_content(line: str) -> bool:
    return line.lstrip()[:1].isalnum() or not (COMMENT.match(line) or RULE.fullmatch(line))


def _is_like_table(fields: list[str], width: int) -> bool:
    prose = len(fields) < 3 and any(len(field.split()) > 2 for field in fields)
    return (
        len(fields) == width and mostly_numbers(fields) and sum(map(bool, fields)) > 1 and not prose
    )


def _is_prose(fields: list[str], separator: str, width: int) -> bool:
    if looks_like_row(fields) and (separator != BLANKS or len(fields) == width):
        return False
    words = " ".join(fields).split()
    return not words or not (mostly_numbers(words) or any(map(str.isdigit, words[0])))


def _join_quoted(lines: list[str]) -> list[str]:
    """Put a spreadsheet's cell of several lines on its first, and leave the others blank."""
    lines = lines.copy()
    odd = [i for i, line in enumerate(lines) if '"' in line and line.count('"') % 2]
    for first, last in zip(odd[::2], odd[1::2], strict=False):
        opens = re.search(r'(?:^|[,;\t])"[^"]*$', lines[first])
        if opens and last - first < 5 and re.match(r'[^"]*"(?:[,;\t]|$)', lines[last]):
            lines[first : last + 1] = [" ".join(lines[first : last + 1])] + [""] * (last - first)
    return lines


def _find_header(
    source: Source, lines: list[str], content: list[int], separator: str, width: int
) -> _Header:
    """The last line above the rows that names the nuclides' columns, or else any that fits."""
    head = {i: split(lines[i], separator) for i in content[:_MAX_PREAMBLE]}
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
        raise source.error(f"no rows found in its first {_MAX_PREAMBLE} lines")
    misfit = None
    for i in reversed(range(max(first - _MAX_PREAMBLE, 0), first)):
        for names in filter(is_header, _ways_to_split(lines[i], separator)):
            below = [head[j] for j in head if first <= j < first + 50 and is_row(j)]
            if fitted := _fitted(names, below, separator):
                return _with_units(source, _Header(fitted, i, i + 1), lines, separator)
            misfit = misfit or (i, len(names))
    by_number = any(isinstance(source.layout.columns.get(key), int) for key in QUANTITIES)
    if misfit and not by_number:
        raise source.error(
            f"the header on line {misfit[0] + 1} has {misfit[1]} names, but the rows have {width}"
            f" fields, separated by {SEPARATORS[separator]}. Mend it or, if the rows are right,"
            f" number the columns, as in {source.typed(z=1, n=2, mass_excess=3)}"
        )
    while first - 1 in head and is_row(first - 1) and mostly_numbers(head[first - 1]):
        first -= 1
    above = next((i for i in reversed(range(first)) if not RULE.fullmatch(lines[i])), None)
    for names in _ways_to_split(lines[above], separator) if above is not None else ():
        if len(names) == width and all(names) and not any(map(is_number, names)):
            return _Header(names, above or 0, first)
    return _Header([], first, first)


def _ways_to_split(line: str, separator: str) -> Iterator[list[str]]:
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
        rows = [row.split() for row in _tidied([" ".join(row) for row in rows], separator, names)]
    needed = sorted(map(numeric_width, rows))[(len(rows) - 1) // 2]
    # Between blanks, a name too many may be half of another name.
    spare = [name for name in names[max(map(len, rows)) :] if separator == BLANKS]
    fits = needed <= len(names) and all(meaning(name).role == "estimated" for name in spare)
    return names if fits else None


def _with_units(source: Source, header: _Header, lines: list[str], separator: str) -> _Header:
    """Add to each name what stands under it, such as its unit."""
    names, start = header.names.copy(), header.start
    for i in range(header.start, min(header.start + 3, len(lines))):
        if RULE.fullmatch(lines[i]):
            continue
        cells = [cell.strip() for cell in split(COMMENT.sub("", lines[i], count=1), separator)]
        units = list(filter(is_unit, cells))
        says = units or any(meaning(cell).origin for cell in cells)
        if not says or any(map(is_number, cells)) or any(map(str.isdigit, "".join(cells[:1]))):
            break
        columns = list(range(len(cells)))
        if separator == BLANKS and len(cells) != len(names):
            columns = _columns_above(lines[header.line], lines[i], len(names))
        if len(set(columns)) != len(cells) or len(cells) > len(names):
            if len(set(units)) > 1:
                raise source.error(f"line {i + 1}: give each name its unit, as in ME(keV)")
            columns, cells = [], []
        elif COMMENT.match(lines[i]) and not all(is_unit(c) or len(c) < 7 for c in cells):
            break
        for column, cell in zip(columns, cells, strict=True):
            if meaning(names[column]).role in ("", "mass", "sigma"):
                names[column] = f"{names[column]} {cell}".strip(" -")
        start = i + 1
    return _Header(names, header.line, start)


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


def _tidied(texts: list[str], separator: str, names: list[str]) -> list[str]:
    """Drop remarks, and keep an uncertainty or a # in one field with its value."""
    text, roles = "\n".join(texts), {meaning(name).role for name in names}
    if separator == BLANKS:
        if "±" in text or ("+" in text and ("+/-" in text or "+-" in text)):
            text = _PLUS_MINUS.sub(" " if "sigma" in roles else "±", text)
        if "(" in text:
            text = re.sub(r"(?<=[\d.#])( +)(\([\d.,#]+\))", r"\2\1", text)
    if "estimated" not in roles and ("#" in text or "!" in text):
        text = _REMARK.sub("", text)
        text = _LONE_HASH.sub(r"#\1", text) if separator == BLANKS else text
    return text.split("\n")


def _even_rows(
    source: Source, texts: list[str], numbers: list[int], separator: str, named: int
) -> tuple[list[list[str]], list[int]]:
    """Rows of one width, and the lines that had to be padded with no telling where."""
    rows = [split(text, separator) for text in texts]
    widths = set(map(len, rows))
    width = named or max(widths)
    if widths == {width}:
        return rows, []
    if separator == BLANKS and (aligned := split_aligned(texts, width)):
        return aligned, []
    usual = named or sorted(map(len, rows))[len(rows) // 2]
    faults = {
        number: f"{quoted(text)} has {len(row)} fields, not {usual}"
        for number, text, row in zip(numbers, texts, rows, strict=True)
        if len(row) > usual
        and numeric_width(row) > usual
        # Words in a named last column may be followed by numbers: "run 5".
        and (not named or is_number(row[usual - 1].strip()))
    }
    if faults and (named or separator != BLANKS):
        raise source.bad_rows(faults)
    # Between blanks, the last numbers of the usual row show whether a shorter one lacks any.
    needed = max(numeric_width(row[:width]) for row in rows) if separator == BLANKS else 0
    uneven = [number for number, row in zip(numbers, rows, strict=True) if len(row) < needed]
    return [row[:width] + [""] * (width - len(row)) for row in rows], uneven
