"""A list of nuclides with no masses."""

import re
from os import fspath
from pathlib import Path

import numpy as np

from massbench.data.reading.fields import is_nuclide
from massbench.data.reading.formats import ame_sheet, recognise, ripl_sheet
from massbench.data.reading.headers import names_nuclides
from massbench.data.reading.identity import COUNTS, find_identities, identify
from massbench.data.reading.layout import Layout
from massbench.data.reading.numbers import is_number
from massbench.data.reading.sheet import Sheet
from massbench.data.reading.source import Source
from massbench.data.reading.splitting import COMMENT, RULE, split_sheet
from massbench.data.reading.text import read_lines
from massbench.errors import InputError
from massbench.physics.arrays import Ints
from massbench.physics.nuclides import parse_nuclide


def read_nuclides(path: Path | str) -> tuple[Ints, Ints]:
    """Z and N of the nuclides that a file lists, by name or in columns, in its order."""
    source = Source(fspath(path), Layout())
    lines = read_lines(source)
    if known := recognise(lines):
        return _from_columns(
            ame_sheet(source, lines) if known == "ame" else ripl_sheet(source, lines, False)
        )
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
    return _from_columns(split_sheet(source, lines))


def _entries(line: str) -> list[str]:
    """A line's names. A blank may stand between names or inside one, as in `132 Sn`."""
    line = re.sub(r"(?<=.)#.*", "", line)
    cells = [line] if is_nuclide(line) else [c.strip(" \"'[]") for c in re.split("[,;|\t]", line)]
    return [part for cell in cells for part in ([cell] if is_nuclide(cell) else cell.split())]


def _from_names(source: Source, entries: dict[int, list[str]]) -> tuple[Ints, Ints]:
    nuclides: list[tuple[int, int]] = []
    faults = {}
    for number, cells in entries.items():
        try:
            nuclides += [parse_nuclide(cell) for cell in cells]
        except InputError as error:
            if nuclides or not _is_title(cells):
                faults[number] = str(error)
    if faults:
        raise source.bad_rows(faults)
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
    sheet.refuse(nuclides.faults)
    return nuclides.z, nuclides.n
