"""What a check reports."""

from typing import Literal, NamedTuple

from massbench.errors import listed
from massbench.physics.arrays import Ints
from massbench.physics.nuclides import nuclide_name


class Finding(NamedTuple):
    """One rule's outcome. A remark is worth reading, but is no failure."""

    status: Literal["ok", "remark", "failed"]
    message: str


def named(z: Ints, n: Ints) -> str:
    """The first few of these nuclides, and how many follow."""
    return listed(list(map(nuclide_name, z.tolist(), n.tolist())))
