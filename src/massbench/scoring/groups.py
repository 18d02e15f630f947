"""The ways to break a leaderboard down, each declared once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from massbench.physics.arrays import Ints
from massbench.physics.shells import valence
from massbench.scoring.cases import Cases


@dataclass(frozen=True)
class Grouping:
    """A division of the test nuclei into labelled groups."""

    name: str
    help: str
    labels: tuple[str, ...]
    index: Callable[[Cases], Ints]
    """Which of the labels each case has."""


# fmt: off
_GROUPINGS = [
    Grouping("mass", "mass number",
             ("A < 60", "A 60-119", "A 120-199", "A >= 200"),
             lambda c: np.digitize(c.z + c.n, [60, 120, 200])),
    Grouping("side", "side of the element's training isotopes",
             ("proton-rich", "neutron-rich"),
             lambda c: c.neutron_rich.astype(np.int64)),
    Grouping("parity", "parity of Z and N",
             ("even-even", "even-odd", "odd-even", "odd-odd"),
             lambda c: 2 * (c.z % 2) + c.n % 2),
    Grouping("shell", "nucleons from the nearest magic Z or N",
             ("magic", "1-2 from magic", "open shell"),
             lambda c: np.digitize(np.minimum(valence(c.z), valence(c.n)), [1, 3])),
    Grouping("distance", "neutrons from the nearest training isotope",
             ("1", "2", "3", "4", "5", "6-10", "11-20", "> 20"),
             lambda c: np.digitize(c.distance, [2, 3, 4, 5, 6, 11, 21])),
]
# fmt: on

GROUPINGS: Mapping[str, Grouping] = {grouping.name: grouping for grouping in _GROUPINGS}
