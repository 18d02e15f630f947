"""Units of mass and energy, as headers and cells write them."""

import re

from massbench.physics.energies import ATOMIC_MASS_UNIT

MEV = {"MeV": 1, "keV": 1e-3, "eV": 1e-6, "GeV": 1e3, "u": ATOMIC_MASS_UNIT}
MEV |= {"milli-u": ATOMIC_MASS_UNIT * 1e-3, "micro-u": ATOMIC_MASS_UNIT * 1e-6}

UNIT = re.compile(
    r"(?:[mkg]ev|(?<![^\W_])(?:ev|m?amu|m?da|[μm]u|mmu|(?:micro|milli)-?u|u))(?:/c\^?2)?(?![^\W_])",
    re.I,
)

_NAMES = {"mev": "MeV", "kev": "keV", "gev": "GeV", "ev": "eV"}
_NAMES |= dict.fromkeys(("u", "amu", "da"), "u") | dict.fromkeys(("μu", "microu"), "micro-u")
_NAMES |= dict.fromkeys(("mu", "mmu", "mamu", "mda", "milliu"), "milli-u")


def unit_of(text: str) -> str | None:
    """The key in `MEV` of this unit, in brackets or not. None if it is no unit."""
    found = UNIT.fullmatch(text.strip("()[] "))
    return _NAMES[re.sub(r"-|/.*", "", found[0].casefold())] if found else None
