"""A list of nuclides with no masses."""

import re
from os import fspath
from pathlib import Path

import numpy as np

from massbench.data.reading.fields import SEPARATORS, split
from massbench.data.reading.formats import ame_sheet, recognise, ripl_sheet
from massbench.data.reading.headers import meaning, names_nuclides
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
    if 2 * numeric >= len(entries) > 0:
        return _from_columns(split_sheet(source, lines))
    return _from_names(source, lines, entries)


def _entries(line: str) -> list[str]:
    """A line's names. A blank may stand between names or inside one, as in `132 Sn`."""
    line = line.partition("#")[0]
    if _is_nuclide(line):
        return [line]
    cells = [cell.strip(" \"'[]") for cell in re.split(r"[,;|\t]", line)]
    return [part for cell in cells for part in ([cell] if _is_nuclide(cell) else cell.split())]


def _is_nuclide(text: str) -> bool:
    try:
        parse_nuclide(text)
    except InputError:
        return False
    return True


def _from_names(
    source: Source, lines: list[str], entries: dict[int, list[str]]
) -> tuple[Ints, Ints]:
    # Lines above the first that starts with anything like a name are a title or a header.
    above = []
    for number, cells in entries.items():
        if _is_nuclide(cells[0]) or (re.search(r"\d", cells[0]) and len(cells[0]) < 10):
            break
        above.append(number)
        for separator in SEPARATORS:
            names = split(lines[number - 1], separator)
            columns = [i for i, name in enumerate(names) if meaning(name).role == "nuclide"]
            if separator != " " and len(names) > 1 and names_nuclides(names) and columns:
                entries = {
                    below: [cell.strip() for cell in split(lines[below - 1], separator)][
                        columns[0] :
                    ][:1]
                    or [""]
                    for below in entries
                    if below > number
                }
                return _parse_all(source, entries)
    # A title that lists nuclides cannot be told from a row with a slip in its first name.
    above = [number for number in above if not any(map(_is_named_nuclide, entries[number]))]
    return _parse_all(source, {key: cells for key, cells in entries.items() if key not in above})


def _is_named_nuclide(text: str) -> bool:
    return len(text) > 1 and not text.isalpha() and _is_nuclide(text)


def _parse_all(source: Source, entries: dict[int, list[str]]) -> tuple[Ints, Ints]:
    nuclides, faults = [], {}
    for number, cells in entries.items():
        try:
            nuclides += [parse_nuclide(cell) for cell in cells]
        except InputError as error:
            faults[number] = str(error)
    if faults:
        raise source.bad_rows(faults)
    if not nuclides:
        raise source.error("it names no nuclides: write them as 132Sn, or under Z and N")
    z, n = np.array(nuclides, np.int64).T
    return z, n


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
