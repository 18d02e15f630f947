"""What a file turned out to hold."""

from dataclasses import dataclass, field

from massbench.data.reading.columns.nuclides import COUNTS, Identity
from massbench.data.reading.input import Input
from massbench.data.reading.sheets.sheet import Sheet
from massbench.physics.arrays import Bools, Floats, Ints
from massbench.physics.auxiliary import MeasuredDifferences
from massbench.physics.masses import Masses


@dataclass(frozen=True)
class Reading:
    """A file's masses, or else its differences, and one line that says how it was read."""

    masses: Masses
    summary: str
    source: Input
    lines: Ints
    """Where each mass, or each difference, stands in the file."""
    uncertain: Bools
    """Whether the file gives each an uncertainty."""
    filled: bool
    """Whether the option `sigma` gave one to the others."""
    rounding: Floats | float = 0.0
    """The most that writing each mass down can have moved it, in MeV."""
    flagged: bool = True
    """Whether the file says which of its values are estimates."""
    published: bool = False
    """Whether it is in a format of the evaluators."""
    differences: MeasuredDifferences = field(default_factory=MeasuredDifferences)


def identified(sheet: Sheet, identity: Identity) -> str:
    """For a summary: the columns that name the nuclides, such as `by Z, N`."""
    return "by " + ", ".join(
        (role.upper() if role in COUNTS else role)
        + ("" if sheet.meaning(column).role == role else f" from {sheet.title(column)}")
        for role, column in sorted(identity.items(), key=lambda item: item[1])
    )
