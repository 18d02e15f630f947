"""Separation energies and Q values: each is a difference of two binding energies."""

from collections.abc import Callable
from dataclasses import dataclass

from massbench.physics.arrays import Bools, Floats, Ints
from massbench.physics.energies import HELIUM_EXCESS, HYDROGEN_EXCESS, NEUTRON_EXCESS
from massbench.physics.masses import Masses


@dataclass(frozen=True)
class Difference:
    """sign · (B(Z, N) − B(Z + dz, N + dn)) + constant."""

    dz: int
    dn: int
    sign: int = 1
    constant: float = 0.0

    def partner(self, z: Ints, n: Ints) -> tuple[Ints, Ints]:
        """The other nuclide of each pair."""
        return z + self.dz, n + self.dn

    def touches(self, some: Masses, z: Ints, n: Ints) -> Bools:
        """Whether either nuclide of each pair is among these masses."""
        return some.holds(z, n) | some.holds(*self.partner(z, n))

    def of(self, binding_energy: Callable[[Ints, Ints], Floats], z: Ints, n: Ints) -> Floats:
        """Its value, with both masses from one source."""
        return self.between(binding_energy(z, n), binding_energy(*self.partner(z, n)))

    def between(self, own: Floats, partners: Floats) -> Floats:
        """Its value, from the two binding energies."""
        return self.sign * (own - partners) + self.constant


_ALPHA_BINDING = 2 * HYDROGEN_EXCESS + 2 * NEUTRON_EXCESS - HELIUM_EXCESS
_NEUTRON_DECAY = NEUTRON_EXCESS - HYDROGEN_EXCESS

DIFFERENCES = {
    "sn": Difference(0, -1),
    "s2n": Difference(0, -2),
    "sp": Difference(-1, 0),
    "s2p": Difference(-2, 0),
    "qalpha": Difference(-2, -2, -1, _ALPHA_BINDING),
    "qbeta": Difference(1, -1, -1, _NEUTRON_DECAY),
    "qec": Difference(-1, 1, -1, -_NEUTRON_DECAY),
}
