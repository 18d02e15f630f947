"""From the numbers in a column to binding energies."""

from dataclasses import dataclass

from massbench.data.reading.notation.units import MEV
from massbench.physics.arrays import Floats, Ints
from massbench.physics.energies import ATOMIC_MASS_UNIT, electron_term, to_binding_energy

_BOUND_ELECTRON = 0.51099895 - 13.6e-6
"""What a hydrogen atom weighs more than a proton."""


@dataclass(frozen=True)
class Scale:
    """What a column's numbers measure."""

    quantity: str
    unit: str
    sign: int = 1
    """-1 where binding energies are written as negative total energies."""

    def binding_energy(
        self, z: Ints, n: Ints, values: Floats, convention: str | None = None
    ) -> Floats:
        """The values as binding energies in MeV, in the AME's convention."""
        electrons = z if convention == "nuclear" else int(convention == "ionic")
        energy = values * (self.sign * MEV[self.unit]) * self.per_nuclide(z, n)
        if self.quantity == "atomic_mass":
            energy = energy - (z + n) * ATOMIC_MASS_UNIT
        if self.quantity in ("mass_excess", "atomic_mass"):
            energy = to_binding_energy(z, n, energy + electrons * _BOUND_ELECTRON)
        return energy + electron_term(z) if convention == "nuclear" else energy

    def per_nuclide(self, z: Ints, n: Ints) -> Ints | int:
        """The factor from a value, or its uncertainty, to that of the whole nucleus."""
        return z + n if self.quantity == "binding_per_nucleon" else 1

    def __str__(self) -> str:
        words = self.quantity.replace("_per", "_energy_per").replace("_", " ")
        return f"{'negative ' if self.sign < 0 else ''}{words} in {self.unit}"


def scales(quantities: tuple[str, ...], unit: str | None) -> list[Scale]:
    """Every scale that these quantities come in, or only those in one unit."""
    return [
        Scale(quantity, each, sign)
        for quantity in quantities
        for each in ([unit] if unit else _usual_units(quantity))
        for sign in ((1, -1) if quantity.startswith("binding") else (1,))
    ]


def _usual_units(quantity: str) -> list[str]:
    return ["u", "micro-u", "MeV", "keV"] if quantity == "atomic_mass" else ["MeV", "keV"]
