"""The columns that tables of nuclides start with."""

from typing import Any, TypeAlias

from massbench.physics.arrays import Floats, Ints
from massbench.physics.energies import to_mass_excess
from massbench.physics.nuclides import nuclide_name

Columns: TypeAlias = dict[str, Any]
"""The arrays or lists of a DataFrame, by name."""


def nuclide_columns(z: Ints, n: Ints) -> Columns:
    """The columns that every table of nuclides starts with."""
    return {"nuclide": list(map(nuclide_name, z.tolist(), n.tolist())), "Z": z, "N": n, "A": z + n}


def mass_columns(z: Ints, n: Ints, binding_energy: Floats, sigma: Floats) -> Columns:
    """Those, and the mass in both its forms."""
    excess = to_mass_excess(z, n, binding_energy)
    masses = {"binding_energy": binding_energy, "mass_excess": excess, "sigma": sigma}
    return nuclide_columns(z, n) | masses
