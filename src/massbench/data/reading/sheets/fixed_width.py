"""The fixed-width formats of the field: the AME's, NUBASE's and RIPL's."""

import re

from massbench.data.reading.input import Input, quoted
from massbench.data.reading.sheets.sheet import Sheet

# N-Z, N, Z, A and the symbol. The header's format line is wrong in some editions, but these
# columns never move, and the mass excess and its uncertainty are the next fields from column 28.
_AME_ROW = re.compile(
    r"[ 01][ \d-]{3}([ \d]{4}\d){3} [ A-Za-z]{3}.{5} *-?\d+[.#]?\d* +\d+(?:[.#]| +\d)"
)
_AME_START = re.compile(r"[ 01]? *(?:-?\d+ +){3,4}[A-Za-z]")
_NUBASE_ROW = re.compile(r"\d{3} \d{4}[ A-Z]  [ \d]{1,3} ?[A-Za-z]")
_RIPL_HEADER = re.compile(r"#\s+Z\s+A\s+s\s+fl\s+Mexp\s+Err\s+Mth\b")
_RIPL_ROW = re.compile(r"[ \d]{3}\d[ \d]{3}\d .. [012] ")
_HEAD = 100
_EVALUATED = ["level", "mass excess (keV)", "uncertainty (keV)"]


def recognise(lines: list[str]) -> str | None:
    """`ame`, `nubase` or `ripl`, if the file is in one of those formats."""
    head = lines[:_HEAD]
    if any(map(_RIPL_HEADER.match, head)) and any(map(_RIPL_ROW.match, head)):
        return "ripl"
    if any(map(_NUBASE_ROW.match, head)):
        return "nubase"
    return "ame" if any(map(_adds_up, filter(_AME_ROW.match, head))) else None


def fixed_sheet(source: Input, lines: list[str], form: str) -> Sheet:
    """The rows of a file in one of those formats."""
    sheet = {"ame": _ame_sheet, "nubase": _nubase_sheet, "ripl": _ripl_sheet}[form](source, lines)
    if not sheet.rows:
        raise source.error(f"it has no rows in the {form.upper()} layout")
    return sheet


def _adds_up(line: str) -> bool:
    n, z, a = (int(line[start : start + 5].split()[-1]) for start in (4, 9, 14))
    # The rounded editions leave out N-Z, and are known by Fortran's 0 for a new paragraph.
    return a == n + z and (line[1:4].strip() == str(n - z) or line[:4] == "0   ")


def _ame_sheet(source: Input, lines: list[str]) -> Sheet:
    """The rows of a file such as mass.mas20, of any edition from 1983, rounded or not."""
    start = next((i for i, line in enumerate(lines) if _AME_START.match(line)), len(lines))
    while start and re.match(r"[ 01] *-?\d+ +\d.*\d[.#]", lines[start - 1]):
        start -= 1
    heading = {line.rstrip() for line in lines[:start]}
    numbers, rows, faults = [], [], {}
    for number, line in enumerate(lines[start:], start + 1):
        if line.rstrip() in heading or not line.strip() or line[0] == "#" or line[20:22] == "pi":
            continue
        # Until 1995 the next field could touch the uncertainty, and a third letter was an isomer's.
        old = line[44:45] in (".", "#")
        fields = line[28 : 48 if old else None].split(None, 2)
        whole = len(fields) > 2 or (len(fields) == 2 and not fields[1].isdigit())
        if not (whole and line[19] == " " == line[27]):
            faults[number] = f"{quoted(line)} is not a whole row in the AME's layout"
            continue
        n, z, a = line[4:9], line[9:14], line[14:19]
        if a.isspace() and n.strip().isdecimal() and z.strip().isdecimal():
            a = str(int(n) + int(z))
        sigma = "0.0005" if fields[1] == "a" else fields[1]  # "a" is for under 0.5 eV
        numbers.append(number)
        rows.append((n, z, a, "1" if old and line[22] != " " else "", fields[0], sigma))
    source.refuse(faults)
    names = ["N", "Z", "A", *_EVALUATED]
    return Sheet(source, names, rows, numbers, ["the AME's layout"], published=True)


def _nubase_sheet(source: Input, lines: list[str]) -> Sheet:
    """The rows of NUBASE, where a fourth digit after Z counts a nuclide's states from 0."""
    numbers, rows, faults = [], [], {}
    for number, line in enumerate(lines, 1):
        if re.match(r"\d{3} \d{4}", line):
            fields = line[18:42].split() if line[18:30].strip() else []
            numbers.append(number)
            rows.append([line[:3], line[4:7], line[7], *[*fields, "", ""][:2]])
            if line[7] == "0" and len(fields) == 1:
                faults[number] = f"{quoted(line)} is not a whole row in NUBASE's layout"
        elif numbers and line.strip() and line[0] != "#":
            faults[number] = f"{quoted(line)} is not a row in NUBASE's layout"
    source.refuse(faults)
    return Sheet(
        source, ["A", "Z", *_EVALUATED], rows, numbers, ["NUBASE's layout"], published=True
    )


def _ripl_sheet(source: Input, lines: list[str]) -> Sheet:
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
    source.refuse(faults)
    names = ["Z", "A", "Mth (MeV)"]
    rows: list[tuple[str, ...]] = [(line[:4], line[4:8], line[33:43]) for line in body]
    if source.measurements:
        # The flag is 2 for a measured mass, and 1 for the AME's estimate.
        names = ["Z", "A", "Mexp (MeV)", "Err (MeV)", "estimated"]
        rows = [(x[:4], x[4:8], x[13:23], x[23:33], str(x[12:13] == "1")) for x in body]
    return Sheet(source, names, rows, numbers, ["RIPL's layout"], published=True)
