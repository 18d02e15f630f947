"""Nuclides, masses and what derives from them. Energies are in MeV throughout."""
