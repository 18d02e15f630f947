"""Whether a model's table is experiment under another name."""

import numpy as np

from massbench.physics.masses import Masses

# The most that rounding to 0.01 and to 0.1 MeV can move a value.
_FINE, _COARSE = 0.0051, 0.051


def copies_of_experiment(table: Masses, measured: Masses) -> str:
    """Why a model's table must be experiment under another name, or "" if it need not be."""
    errors = table.at(measured.z, measured.n) - measured.binding_energy
    errors = np.abs(errors[~np.isnan(errors)])
    fine, coarse = (errors <= _FINE).sum(), (errors <= _COARSE).sum()
    # A model's errors are spread evenly this near zero, so copies of a part stand out as a spike.
    spike = fine >= 5 + 4 * (coarse - fine) / 9
    if spike or (len(errors) >= 3 and fine >= len(errors) / 2):
        count, within = fine, 5
    elif len(errors) >= 10 and coarse >= 0.9 * len(errors):
        count, within = coarse, 50
    else:
        return ""
    return (
        f"a table must hold the model's own values, but {count} of {len(errors)} are within"
        f" {within} keV of experiment: name the calculated column with the option"
        " mass_excess or binding_energy, or use a table with no measurements merged in"
    )
