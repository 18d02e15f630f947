"""From lines to a sheet: title, header, rows and footer."""

import re

from massbench.data.reading.input import Input, quoted
from massbench.data.reading.notation.marks import SUSPECT
from massbench.data.reading.notation.names import meaning
from massbench.data.reading.notation.numbers import is_number
from massbench.data.reading.sheets.fields import (
    BLANKS,
    COMMENT,
    MAX_LINE,
    REMARK,
    RULE,
    SEPARATORS,
    find_separator,
    looks_like_row,
    mostly_numbers,
    numeric_width,
    regrouped,
    split,
    split_aligned,
    tidied,
)
from massbench.data.reading.sheets.headers import MAX_PREAMBLE, find_header
from massbench.data.reading.sheets.sheet import Sheet


def split_sheet(source: Input, lines: list[str], form: str = "") -> Sheet:
    """Find the table among a file's lines. `form` says what they came from, if not from text."""
    if max(map(len, lines)) > MAX_LINE:
        raise source.error(f"not a table: a line has over {MAX_LINE} characters")
    lines = _join_quoted(lines)
    content = [i for i, line in enumerate(lines) if _has_content(line)]
    separator, width = find_separator([lines[i] for i in content])
    if not width:
        raise source.error("no rows found: each needs a nuclide, as Z and N, Z and A or a name")
    header = find_header(source, lines, content, separator, width)
    notes = [form or f"separated by {SEPARATORS[separator]}"]
    notes.append(f"header on {source.places([header.line + 1])}" if header.names else "no header")

    faults = {
        i + 1: f"{quoted(lines[i])} stands above the table: mend it, or put # before it"
        for i in content[:MAX_PREAMBLE]
        if i < header.line and _is_like_table(split(lines[i], separator), width)
    }
    source.refuse(faults)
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
    notes += source.tally(hidden, "commented out")
    if source.measurements:
        _refuse_headings(source, lines, body)

    numbers = [i + 1 for i in body]
    rows, remarks, uneven = _rows(
        source, [lines[i] for i in body], numbers, separator, header.names
    )
    names = header.names or [""] * len(rows[0])
    if any(remarks):
        names = [*names, "remarks" if header.names else ""]
        rows = [[*row, remark] for row, remark in zip(rows, remarks, strict=True)]
    used = {*body, header.line} if header.names else set(body)
    legend = [line for i, line in enumerate(lines) if i not in used and line != repeated]
    return Sheet(source, names, rows, numbers, notes, uneven, header.misfit, legend)


def _refuse_headings(source: Input, lines: list[str], body: list[int]) -> None:
    """Refuse a comment between the rows that may set those below it apart."""
    between = set(range(body[0], body[-1])).difference(body)
    source.refuse(
        {
            i + 1: f"{quoted(lines[i])} may bear on the rows below it"
            for i in between
            if SUSPECT.search(lines[i]) and not re.search(r"\d[.,\d]{3}", lines[i][:30])
        },
        "If they are no measured ground states, remove them; then remove that line",
    )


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


def _rows(
    source: Input, texts: list[str], numbers: list[int], separator: str, names: list[str]
) -> tuple[list[list[str]], list[str], list[int]]:
    """Rows of one width, what follows each, and the lines padded with no telling where."""
    remarks = [""] * len(texts)
    joined = "\n".join(texts)
    if REMARK.search(joined) and all(meaning(name).role != "estimated" for name in names):
        parts = [REMARK.split(text, maxsplit=1) for text in texts]
        joined, remarks = (
            "\n".join(part[0] for part in parts),
            ["".join(part[1:]) for part in parts],
        )
    texts = tidied(joined, separator, names).split("\n")
    rows = [split(text, separator) for text in texts]
    widths = set(map(len, rows))
    width = len(names) or max(widths)
    if widths == {width}:
        return rows, remarks, []
    if separator == BLANKS:
        if aligned := split_aligned(texts, width):
            return aligned, remarks, []
        rows = [regrouped(row, names) if len(row) > width else row for row in rows]
    usual = len(names) or sorted(map(len, rows))[len(rows) // 2]
    if names or separator != BLANKS:
        source.refuse(
            {
                number: f"{quoted(text)} has {len(row)} fields, not {usual}"
                for number, text, row in zip(numbers, texts, rows, strict=True)
                if len(row) > usual
                and numeric_width(row) > usual
                # Words in a named last column may be followed by numbers: "run 5".
                and (not names or is_number(row[usual - 1].strip()))
            }
        )
    # Between blanks, the last numbers of the usual row show whether a shorter one lacks any.
    needed = max(numeric_width(row[:width]) for row in rows) if separator == BLANKS else 0
    uneven = [number for number, row in zip(numbers, rows, strict=True) if len(row) < needed]
    remarks = [
        " ".join([*row[width:], end]).strip() for row, end in zip(rows, remarks, strict=True)
    ]
    return [row[:width] + [""] * (width - len(row)) for row in rows], remarks, uneven
