"""The two fixed-width formats of the field: the AME's and RIPL's."""

import re

from massbench.data.reading.sheet import Sheet
from massbench.data.reading.source import Source, quoted

# N-Z, N, Z, A and the symbol. The header's format line is wrong in some editions, but these
# columns never move, and the mass excess and its uncertainty are the next fields from column 28.
_AME_ROW = re.compile(r"[ 01][ \d-]{2}\d([ \d]{4}\d){3} [ A-Za-z]{3}.{5} *-?\d+[.#]\d* +\d+[.#]")
_AME_START = re.compile(r"[ 01]? *-?\d+ +-?\d+ +\d+ +\d+ +[A-Za-z]")
_RIPL_HEADER = re.compile(r"#\s+Z\s+A\s+s\s+fl\s+Mexp\s+Err\s+Mth\b")
_RIPL_ROW = re.compile(r"[ \d]{3}\d[ \d]{3}\d .. [012] ")
_HEAD = 100


def recognise(lines: list[str]) -> str | None:
    """`ame` or `ripl`, if the file is in one of those formats."""
    head = lines[:_HEAD]
    if any(map(_RIPL_HEADER.match, head)) and any(map(_RIPL_ROW.match, head)):
        return "ripl"
    for line in filter(_AME_ROW.match, head):
        if line[1:19].split() == _ame_numbers(line):
            return "ame"
    return None


def _ame_numbers(line: str) -> list[str] | None:
    n, z = line[4:9].strip(), line[9:14].strip()
    if not (n.isdecimal() and z.isdecimal()):
        return None
    return [str(int(n) - int(z)), n, z, str(int(n) + int(z))]


def ame_sheet(source: Source, lines: list[str]) -> Sheet:
    """The rows of a file such as mass.mas20."""
    start = next((i for i, line in enumerate(lines) if _AME_START.match(line)), len(lines))
    while start and re.match(r"[ 01] *-?\d+ +\d.*\d[.#]", lines[start - 1]):
        start -= 1
    numbers, rows, faults = [], [], {}
    heading = {line.rstrip() for line in lines[:start]}
    for number, line in enumerate(lines[start:], start + 1):
        # Until 1995 the next field could touch the uncertainty, and 1983 lists pions and isomers.
        old = line[44:45] in (".", "#")
        if (old and line[22] != " ") or line.rstrip() in heading:
            continue
        fields = line[28 : 48 if old else None].split(None, 2)
        if len(fields) > 1 and not fields[1].isdigit() and line[19] == " " == line[27]:
            n, z, a = line[4:9], line[9:14], line[14:19]
            if old and a.isspace() and n.strip().isdecimal() and z.strip().isdecimal():
                a = str(int(n) + int(z))
            numbers.append(number)
            rows.append((n, z, a, fields[0], fields[1]))
        elif line.strip() and not line.startswith("#"):
            faults[number] = f"{quoted(line)} is not a whole row in the AME's layout"
    if faults:
        raise source.bad_rows(faults)
    if not rows:
        raise source.error("it has no rows in the AME's layout")
    names = ["N", "Z", "A", "mass excess (keV)", "uncertainty (keV)"]
    return Sheet(source, names, rows, numbers, ["the AME's layout"])


def ripl_sheet(source: Source, lines: list[str], measurements: bool) -> Sheet:
    """The rows of a RIPL mass file: its model's column or its experimental one."""
    numbers = [i for i, line in enumerate(lines, 1) if line[:1] != "#" and line.strip()]
    body = [lines[number - 1] for number in numbers]
    # A field that has slipped would lose its sign or its last digit.
    faults = {
        number: f"{quoted(line)} is not a row in RIPL's layout"
        for number, line in zip(numbers, body, strict=True)
        if line[8:9] != " "
        or line[43:44].strip()
        or line[33:34].strip()
        or (line[42:43].strip() == "") != (line[33:43].strip() == "")
    }
    if faults:
        raise source.bad_rows(faults)
    if not body:
        raise source.error("it has no rows in RIPL's layout")
    names = ["Z", "A", "Mth (MeV)"]
    rows: list[tuple[str, ...]] = [(line[:4], line[4:8], line[33:43]) for line in body]
    if measurements:
        # The flag is 2 for a measured mass, and 1 for the AME's estimate.
        names = ["Z", "A", "Mexp (MeV)", "Err (MeV)", "estimated"]
        rows = [(x[:4], x[4:8], x[13:23], x[23:33], str(x[12:13] == "1")) for x in body]
    return Sheet(source, names, rows, numbers, ["RIPL's layout"])
