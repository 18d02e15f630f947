"""A list of nuclides with no masses."""

import re
from itertools import chain, islice
from os import fspath
from pathlib import Path

import numpy as np

from massbench.data.reading.columns.nuclides import COUNTS, find_identities, identify
from massbench.data.reading.columns.states import ground_states
from massbench.data.reading.input import Input
from massbench.data.reading.layout import Layout
from massbench.data.reading.notation.marks import is_nuclide
from massbench.data.reading.notation.names import names_nuclides
from massbench.data.reading.notation.numbers import is_number
from massbench.data.reading.sheets.fields import COMMENT, RULE
from massbench.data.reading.sheets.files import MAX_ROWS
from massbench.data.reading.sheets.fixed_width import fixed_sheet, recognise
from massbench.data.reading.sheets.formats import Text, open_file
from massbench.data.reading.sheets.sheet import Sheet
from massbench.errors import InputError
from massbench.physics.arrays import Ints
from massbench.physics.nuclides import parse_nuclide

_NAME = re.compile(r"\d[- ]?[^\W\d]|[^\W\d][-=]?\d|\b[npdt]\b")
_TOO_MANY = f"more than the limit of {MAX_ROWS} names: list each nuclide once"


def read_nuclides(path: Path | str) -> tuple[Ints, Ints]:
    """Z and N of the nuclides that a file lists, by name or in columns, in its order."""
    content = open_file(Input(fspath(path), Layout()))
    if not isinstance(content, Text):
        return _from_columns(content)
    source, lines = content.source, content.lines
    if known := recognise(lines):
        sheet = fixed_sheet(source, lines, known)
        return _from_columns(ground_states(sheet, find_identities(sheet.sample())[0]))
    content.refuse_markup()
    names = chain.from_iterable(map(_NAME.finditer, lines))
    if next(islice(names, 2 * MAX_ROWS, None), None):
        raise source.error(_TOO_MANY)
    entries = {
        number: _entries(line)
        for number, line in enumerate(lines, 1)
        if not (COMMENT.match(line) or RULE.fullmatch(line))
    }
    entries = {number: cells for number, cells in entries.items() if cells}
    numeric = sum(any(map(is_number, cells)) for cells in entries.values())
    if 2 * numeric < len(entries) or not entries:
        try:
            return _from_names(source, entries)
        except InputError:
            # Under a header such as "nuclide,note", only one column holds names.
            if not any(len(cells) > 1 and names_nuclides(cells) for cells in entries.values()):
                raise
            if not any(re.search("[,;|\t]", lines[number - 1]) for number in entries):
                raise
    return _from_columns(content.sheet())


def _entries(line: str) -> list[str]:
    """A line's names. A blank may stand between names or inside one, as in `132 Sn`."""
    line = re.sub(r"(?<=.)#.*", "", line)
    cells = [line] if is_nuclide(line) else [c.strip(" \"'[]") for c in re.split("[,;|\t]", line)]
    return [part for cell in cells for part in ([cell] if is_nuclide(cell) else cell.split())]


def _from_names(source: Input, entries: dict[int, list[str]]) -> tuple[Ints, Ints]:
    if sum(map(len, entries.values())) > MAX_ROWS:
        raise source.error(_TOO_MANY)
    nuclides: list[tuple[int, int]] = []
    faults, headed = {}, False
    for number, cells in entries.items():
        try:
            nuclides += [parse_nuclide(cell) for cell in cells]
        except InputError as error:
            if nuclides or headed or not _is_title(cells):
                faults[number] = str(error)
            headed = len(cells) == 1 and names_nuclides(cells)
    source.refuse(faults)
    if not nuclides:
        raise source.error("it names no nuclides: write them as 132Sn, or under Z and N")
    z, n = np.array(nuclides, np.int64).T
    return z, n


def _is_title(words: list[str]) -> bool:
    """Whether a line is prose, and no list with a slip in it."""
    slip = re.search(r"\d|#", words[0]) or (len(words) == 1 and len(words[0]) < 3)
    return not slip and not any(is_nuclide(word) for word in words if not word.isalpha())


def _from_columns(sheet: Sheet) -> tuple[Ints, Ints]:
    sample = sheet.sample()
    identities = find_identities(sample)
    if len(identities) > 1:
        # With no masses to go by, 50 82 is 132Sn or 82Sn: only a header can say which.
        headers = [
            " ".join(
                role.upper() if role in COUNTS else role
                for role in sorted(way, key=way.__getitem__)
            )
            for way in identities
        ]
        raise sheet.source.error(
            f"its columns could be {' or '.join(headers)}: put one of those above them as a header"
        )
    nuclides = identify(sheet, identities[0])
    marked = np.flatnonzero(nuclides.excited | (nuclides.charge != 0)).tolist()
    why = "it is an isomer or an ion: only ground states of atoms are held"
    sheet.refuse(dict.fromkeys(marked, why) | nuclides.faults)
    return nuclides.z, nuclides.n
