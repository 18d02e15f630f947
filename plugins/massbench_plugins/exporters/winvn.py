"""The winvn file of WinNet, SkyNet and XNet.

After two lines and a list of names, each nuclide has a record and three lines of partition
functions. The list ends in different ways and may be incomplete, so records are found by shape.
"""

import re
from collections.abc import Iterator

from massbench import ExportedMass, Exporter, InputError, MassRecord, Patch

SHAPE = "name, A, Z, N, spin and mass excess as (A5, F12.3, 2I4, F6.1, F10.3)"
_TAG = re.compile(rb"[ \t]*\S*")


def records(content: bytes) -> Iterator[MassRecord]:
    lines = list(re.finditer(rb"(?m)^.*", content.rstrip()))
    first = next((i for i in range(2, len(lines)) if len(lines[i][0].split()) > 1), len(lines))
    for index in range(first, len(lines), 4):
        record = _record(lines[index])
        if record is None:
            raise InputError(f"line {index + 1}: expected a winvn record, with {SHAPE}")
        if index + 3 >= len(lines):
            raise InputError(f"line {index + 1}: the file is cut off within this record")
        yield record
    names = dict.fromkeys(line[0].strip() for line in lines[2:first] if line[0].strip())
    found = {line[0][:5].strip() for line in lines[first::4]}
    if found and len(names) > len(lines[first::4]):
        lacking = next(name for name in names if name not in found).decode("latin-1")
        raise InputError(f"line {len(lines) + 1}: expected the record of {lacking}: is it cut off?")


def _record(match: re.Match[bytes]) -> MassRecord | None:
    line = match[0].rstrip()
    try:
        a, z, n, excess = float(line[5:17]), int(line[17:21]), int(line[21:25]), float(line[31:41])
    except ValueError:
        return None
    tag = _TAG.match(line, 41)
    if not (tag and abs(a - z - n) < 0.5 and len(line) >= 41):
        return None
    return MassRecord(z, n, excess, [(match.start() + 31, match.start() + tag.end())])


def fields(mass: ExportedMass) -> list[str]:
    # Under any of the file's own source tags, XNet takes the mass from elsewhere.
    return [f"{mass.mass_excess:z10.3f}{'meas' if mass.measured else 'model':>6}"]


EXPORTER = Exporter(
    "winvn",
    patch=Patch(records, fields),
    description="the winvn file of WinNet, SkyNet or XNet",
    advice="WinNet's (γ,n) rates use these masses only with 'use_detailed_balance = yes' and"
    " 'use_detailed_balance_q_reac = no'. XNet uses them, since their source tags are new."
    " MESA's preprocessor overrides them.",
)
