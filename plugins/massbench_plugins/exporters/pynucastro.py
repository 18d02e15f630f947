"""pynucastro's mass table: five lines of heading, then A, Z and mass excess."""

import re
from collections.abc import Iterator, Sequence

from massbench import ExportedMass, Exporter, InputError, MassRecord, Patch

_HEADING_LINES = 5


def write(masses: Sequence[ExportedMass]) -> str:
    # pynucastro reads it in the locale's encoding.
    origins = ", ".join(dict.fromkeys(mass.origin for mass in masses))
    heading = [
        "# Atomic mass excesses of ground states in MeV, written by massbench",
        f"# from {origins.encode('ascii', 'backslashreplace').decode()}",
        "#",
        "#",
        "# A    Z   mass excess",
    ]
    rows = [f"{mass.z + mass.n:3} {mass.z:4} {mass.mass_excess:z13.6f}" for mass in masses]
    return "\n".join([*heading, *rows, ""])


def records(content: bytes) -> Iterator[MassRecord]:
    lines = list(re.finditer(rb"(?m)^.*", content.rstrip()))
    for number, line in enumerate(lines[_HEADING_LINES:], start=_HEADING_LINES + 1):
        row = re.match(rb"\s*(\d+)\s+(\d+)\s+([-+]?\d+\.?\d*(?:[eE][-+]?\d+)?)(?!\S)", line[0])
        if not row or int(row[2]) > int(row[1]):
            raise InputError(f"line {number}: expected pynucastro's A, Z and mass excess")
        a, z = int(row[1]), int(row[2])
        span = line.start() + row.start(3), line.start() + row.end(3)
        yield MassRecord(z, a - z, float(row[3]), [span])


EXPORTER = Exporter(
    "pynucastro",
    write,
    Patch(records, lambda mass: [f"{mass.mass_excess:z.6f}"]),
    description="pynucastro's mass table",
    advice="pynucastro.nucdata.MassTable reads {file}. Its nuclei have these masses only if you"
    " assign that table to pynucastro.nucdata.nucleus._mass_table before you make any.",
)
