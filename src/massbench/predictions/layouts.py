"""Where the masses stand in the files of TALYS and of winvn, and how they are written."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from massbench.errors import InputError
from massbench.physics.energies import ATOMIC_MASS_UNIT


@dataclass(frozen=True)
class Record:
    """One nuclide's line in a file."""

    line: int
    z: int
    n: int
    mass_excess: float
    """NaN where the file has none."""


@dataclass(frozen=True)
class CodeLayout:
    """A downstream code's mass file."""

    records: Callable[[str, list[bytes]], Iterator[Record]]
    columns: slice
    fields: Callable[[int, float], str]
    """The text of those columns, for A and a mass excess."""
    advice: str


def _bad_line(file: str, index: int, expected: str) -> InputError:
    return InputError(f"{file}, line {index + 1}: expected {expected}")


def _talys_records(file: str, lines: list[bytes]) -> Iterator[Record]:
    for index, line in enumerate(lines):
        if not line.strip():
            continue
        try:
            z, a, mass, excess = (
                int(line[:4]),
                int(line[4:8]),
                float(line[8:20]),
                float(line[20:32]),
            )
        except ValueError:
            a = z = -1
        if not 0 <= z <= a or (mass and abs(mass - a) > 2) or len(line.rstrip()) < 32:
            raise _bad_line(file, index, "TALYS's Z, A, mass and mass excess as (2i4, 2f12.6)")
        yield Record(index, z, a - z, excess or float("nan"))


def _talys_fields(a: int, excess: float) -> str:
    # TALYS reads exactly 0 as missing, so such a value is moved by 1 eV.
    return f"{a + excess / ATOMIC_MASS_UNIT:12.6f}{round(excess, 6) or 1e-6:12.6f}"


def _winvn_records(file: str, lines: list[bytes]) -> Iterator[Record]:
    # The list of names starts on line 3, and ends with its last name repeated.
    names = [line.strip() for line in lines]
    end = next((i for i in range(3, len(lines)) if names[i] and names[i] == names[i - 1]), None)
    if end is None or not all(re.fullmatch(rb"\S{1,5}", name) for name in names[2:end]):
        raise InputError(f"{file} is no winvn file: it lacks the list of names from line 3 on")
    for position, name in enumerate(names[2:end]):
        index = end + 1 + 4 * position
        line = lines[index] if index < len(lines) else b""
        try:
            a, z, n, excess = (
                float(line[5:17]),
                int(line[17:21]),
                int(line[21:25]),
                float(line[31:41]),
            )
        except ValueError:
            a, z, n = -1, 0, 0
        if line[:5].strip() != name or round(a) != z + n or len(line.rstrip()) < 41:
            what = f"the record of {name.decode('latin-1')} as (A5, F12.3, 2I4, F6.1, F10.3)"
            raise _bad_line(file, index, what)
        yield Record(index, z, n, excess)


TALYS = CodeLayout(
    _talys_records,
    slice(8, 32),
    _talys_fields,
    "TALYS prefers its own experimental masses unless its input says 'expmass n'.",
)
WINVN = CodeLayout(
    _winvn_records,
    slice(31, 41),
    lambda a, excess: f"{excess:z10.3f}",
    "The source tag after each mass is unchanged.",
)
