"""What the measured masses reveal about a user's file."""

import numpy as np

from massbench.physics.masses import Masses
from massbench.physics.nuclides import nuclide_name

_COPY = 0.01
"""No model comes this close to half of the measured masses. The best come within 0.1 MeV."""

_DISAGREEMENT, _SIGMAS, _NAMED = 0.3, 5, 5


def copies_of_experiment(table: Masses, measured: Masses) -> str:
    """Why a model's table must be experiment under another name, or "" if it need not be."""
    errors = table.at(measured.z, measured.n) - measured.binding_energy
    copied = np.abs(errors[~np.isnan(errors)]) < _COPY
    if len(copied) < 3 or copied.mean() < 0.5:
        return ""
    return (
        f"a table must hold the model's own values, but {copied.sum()} of {len(copied)} are within"
        f" {_COPY * 1000:g} keV of experiment: name the calculated column, as in"
        " FILE:mass_excess=Mth, or use a table with no measurements merged in"
    )


def disagreements(new: Masses, measured: Masses) -> str:
    """The new measurements that are far from the known ones, as a mistyped digit would be."""
    new = new.where(measured.holds(new.z, new.n) & ~new.estimated)
    rows = measured.index(new.z, new.n)
    shift = measured.binding_energy[rows] - new.binding_energy
    allowed = np.maximum(_DISAGREEMENT, _SIGMAS * np.hypot(new.sigma, measured.sigma[rows]))
    far = np.flatnonzero(np.abs(shift) > allowed)
    named = [f"{nuclide_name(new.z[i], new.n[i])} ({shift[i]:+.3f} MeV)" for i in far[:_NAMED]]
    return ", ".join(named) + (f" and {len(far) - _NAMED} more" if len(far) > _NAMED else "")
