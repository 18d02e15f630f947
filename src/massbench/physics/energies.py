"""Binding energy and mass excess, in the AME's convention: atomic masses, no electron term."""

from massbench.physics.arrays import Floats, Ints

# AME2020's values, pinned: those of scipy.constants change between releases.
HYDROGEN_EXCESS = 7.288971064
NEUTRON_EXCESS = 8.07131806
HELIUM_EXCESS = 2.42491587
ATOMIC_MASS_UNIT = 931.49410242


def to_binding_energy(z: Ints, n: Ints, mass_excess: Floats) -> Floats:
    """The binding energy of atoms with this mass excess."""
    return z * HYDROGEN_EXCESS + n * NEUTRON_EXCESS - mass_excess


def to_mass_excess(z: Ints, n: Ints, binding_energy: Floats) -> Floats:
    """The atomic mass excess for this binding energy. The relation is its own inverse."""
    return to_binding_energy(z, n, binding_energy)


def electron_term(z: Ints) -> Floats:
    """What must be added to a true nuclear binding energy to give the AME's convention."""
    electron_volts: Floats = 14.4381 * z**2.39 + 1.55468e-6 * z**5.35 - 13.6 * z
    return electron_volts * 1e-6
