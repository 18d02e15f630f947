"""The differences that an AME edition measured between masses that it could only estimate.

An α-decay chain that ends on an unmeasured nucleus fixes its Qα values but none of its masses.
The AME's reaction tables print such a value without `#`, and also every sum of such values. Only
an independent set is kept here, so that no measurement counts twice.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from massbench.physics.energies import HELIUM_EXCESS, HYDROGEN_EXCESS, NEUTRON_EXCESS

Nuclide = tuple[int, int]

_ALPHA_BINDING = 2 * HYDROGEN_EXCESS + 2 * NEUTRON_EXCESS - HELIUM_EXCESS
_NEUTRON_DECAY = NEUTRON_EXCESS - HYDROGEN_EXCESS

# B(Z, N) − B(Z + dz, N + dn) = sign · value + constant, as (dz, dn, sign, constant). Where values
# close a loop, those that come first here stay. The tables' other columns link no further nuclei.
REACTIONS = {
    "qalpha": (-2, -2, -1, _ALPHA_BINDING),
    "sp": (-1, 0, 1, 0.0),
    "qbeta": (1, -1, -1, _NEUTRON_DECAY),
    "s2p": (-2, 0, 1, 0.0),
    "qep": (-2, 1, -1, -_NEUTRON_DECAY),
}
# The place of each among the six pairs of value and uncertainty, in the two reaction tables.
COLUMNS = ({"s2p": 1, "qalpha": 2, "qep": 4}, {"sp": 1})

_MASS_ROW = re.compile(r"[ 01][ \d-]{2}\d([ \d]{4}\d)([ \d]{4}\d).{5} [ A-Za-z]{2} .{5}(.{14})")
_BETA_DECAY = re.compile(r"B- *(\S+ +\S+)")
_REACTION_ROW = re.compile(r"[ 01]([ \d]{3}) [ A-Za-z]{3}([ \d]{2}\d) ")
_MEASURED = re.compile(r" *(-?[\d.]+) +([\d.]+) *")


@dataclass(frozen=True)
class Link:
    """B(nuclide) − B(partner) and its uncertainty, in MeV."""

    reaction: str
    nuclide: Nuclide
    partner: Nuclide
    value: float
    sigma: float


def differences(masses: str, reactions: list[str], width: int) -> str:
    """A CSV of the links, from an edition's mass table and its two reaction tables.

    `width` is the number of characters that a value and its uncertainty take in the latter.
    """
    estimated, cells = set(), []
    for row in filter(None, map(_MASS_ROW.match, masses.splitlines())):
        nuclide = int(row[2]), int(row[1])
        if "#" in row[3]:
            estimated.add(nuclide)
        if decay := _BETA_DECAY.search(row.string):
            cells.append(("qbeta", nuclide, decay[1]))
    for table, columns in zip(reactions, COLUMNS, strict=True):
        cells += _cells(table, columns, width)

    links = [link for cell in cells if (link := _link(*cell))]
    kept = _independent([x for x in links if {x.nuclide, x.partner} <= estimated])
    lines = [
        ",".join(map(str, [x.reaction, *x.nuclide, *x.partner, f"{x.value:.7f}", f"{x.sigma:.7f}"]))
        for x in sorted(kept, key=lambda x: (x.nuclide, x.partner))
    ]
    return "\n".join(["reaction,z,n,partner_z,partner_n,value,sigma", *lines, ""])


def _cells(table: str, columns: dict[str, int], width: int) -> Iterator[tuple[str, Nuclide, str]]:
    a = 0
    for row in filter(None, map(_REACTION_ROW.match, table.splitlines())):
        a = int(row[1].strip() or a)  # AME1983 gives A once for each isobaric chain.
        z = int(row[2])
        for reaction, place in columns.items():
            yield reaction, (z, a - z), row.string[row.end() + place * width :][:width]


def _link(reaction: str, nuclide: Nuclide, cell: str) -> Link | None:
    if not (kev := _MEASURED.fullmatch(cell)):
        return None
    dz, dn, sign, constant = REACTIONS[reaction]
    partner = nuclide[0] + dz, nuclide[1] + dn
    value, sigma = float(kev[1]) / 1000, float(kev[2]) / 1000
    return Link(reaction, nuclide, partner, sign * value + constant, sigma)


def _independent(links: list[Link]) -> Iterator[Link]:
    """A spanning forest: each link that joins two groups of nuclei not yet joined."""
    groups: dict[Nuclide, set[Nuclide]] = {}
    for link in sorted(links, key=lambda x: (list(REACTIONS).index(x.reaction), x.sigma)):
        group = groups.get(link.nuclide, {link.nuclide})
        if link.partner not in group:
            joined = group | groups.get(link.partner, {link.partner})
            groups |= dict.fromkeys(joined, joined)
            yield link
