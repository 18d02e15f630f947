"""TALYS's mass folder: for each element, a file of Z, A, mass in u and mass excess."""

import math
import re
from collections.abc import Iterator

from massbench import ATOMIC_MASS_UNIT, ExportedMass, Exporter, InputError, MassRecord, Patch


def records(content: bytes) -> Iterator[MassRecord]:
    for number, match in enumerate(re.finditer(rb"(?m)^.*", content), start=1):
        if not (line := match[0].rstrip()):
            continue
        try:
            z, a = int(line[:4]), int(line[4:8])
            mass, excess = float(line[8:20]), float(line[20:32])
        except ValueError:
            z = a = -1
        if not 0 <= z <= a or (mass and abs(mass - a) > 2) or len(line) < 32:
            raise InputError(
                f"line {number}: expected TALYS's Z, A, mass and mass excess as (2i4, 2f12.6)"
            )
        yield MassRecord(z, a - z, excess or math.nan, [(match.start() + 8, match.start() + 32)])


def fields(mass: ExportedMass) -> list[str]:
    in_u = mass.z + mass.n + mass.mass_excess / ATOMIC_MASS_UNIT
    # TALYS reads exactly 0 as missing, so such a value is moved by 1 eV.
    return [f"{in_u:12.6f}{round(mass.mass_excess, 6) or 1e-6:12.6f}"]


EXPORTER = Exporter(
    "talys",
    patch=Patch(records, fields, pattern="*.mass"),
    description="TALYS's folder of <Symbol>.mass files",
    advice="TALYS uses these masses only if its input has the lines 'massdir {folder}' and"
    " 'expmass n', and does not say 'massmodel 0'.",
)
