"""What new masses change: the observables that they enter, and their neighbours' predictions."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from massbench.data.datasets import Dataset
from massbench.physics.arrays import Ints
from massbench.physics.energies import to_mass_excess
from massbench.physics.masses import Masses
from massbench.physics.observables import Observable
from massbench.predictions.algebra import distinct
from massbench.predictions.columns import nuclide_columns
from massbench.predictions.predictor import MassPredictor

NEAR = 5
"""A neighbour is at most so many protons and so many neutrons from a new mass."""

_CONTEXT = 4  # how far a chain is followed beyond its changed values


def changed_masses(before: Masses, after: Masses) -> Masses:
    """The measured masses of `after` that `before` lacks, estimates, or has otherwise."""
    before, after = before.without_estimates(), after.without_estimates()
    other_sigma = np.append(before.sigma, np.nan)[before.index(after.z, after.n)] != after.sigma
    return after.where((before.at(after.z, after.n) != after.binding_energy) | other_sigma)


def observable_trends(
    before: Masses, after: Masses, observables: Sequence[Observable]
) -> pd.DataFrame:
    """Each value that a changed mass enters, and those beside it on its chain."""
    return pd.concat([_trend(before, after, each) for each in observables], ignore_index=True)


def _trend(before: Masses, after: Masses, observable: Observable) -> pd.DataFrame:
    z, n = after.z, after.n
    form = observable.form(z, n)
    exists = np.isfinite(form.value(after.at))
    changed = form.touches(changed_masses(before, after)) & exists
    # A difference between isotones is followed along them, and any other along isotopes.
    along_z = bool((form.n == n)[form.needed].all())
    steps = np.arange(-_CONTEXT, _CONTEXT + 1)
    nearby = _around(z[changed], n[changed], *((steps, [0]) if along_z else ([0], steps)))
    keep = Masses(*nearby, 0.0).holds(z, n) & exists
    z, n = z[keep], n[keep]

    frame = pd.DataFrame({"observable": observable.name} | nuclide_columns(z, n))
    for name, masses in (("before", before), ("after", after)):
        frame[name] = value = observable.of(masses.at, z, n)
        frame[f"{name}_sigma"] = observable.measured_sigma(masses, z, n)
        estimated = observable.touches(masses.where(masses.estimated), z, n)
        frame[f"{name}_estimated"] = estimated & np.isfinite(value)
    frame["shift"] = frame["after"] - frame["before"]
    return frame.assign(changed=changed[keep], along="Z" if along_z else "N")


def neighbour_changes(predictor: MassPredictor, after: Dataset) -> pd.DataFrame:
    """The predictions of the unmeasured nuclides around the changed masses, before and after."""
    changed, steps = changed_masses(predictor.data.masses, after.masses), range(-NEAR, NEAR + 1)
    z, n = _around(changed.z, changed.n, steps, steps)
    keep = ~after.masses.without_estimates().holds(z, n)
    keep &= np.isfinite(predictor.model_surface.binding_energy(z, n))
    z, n = z[keep], n[keep]

    frame = pd.DataFrame(nuclide_columns(z, n))
    for name, fit in (("before", predictor), ("after", replace(predictor, data=after))):
        frame[name] = to_mass_excess(z, n, fit.model_surface.binding_energy(z, n))
        frame[f"{name}_sigma"] = fit.model_surface.sigma(z, n) if len(z) else np.nan
    frame["shift"] = frame["after"] - frame["before"]
    frame["shift_in_sigma"] = frame["shift"] / frame["before_sigma"]
    frame["tightening"] = 1 - frame["after_sigma"] / frame["before_sigma"]
    order = np.lexsort((-frame["shift"].abs(), -frame["tightening"].fillna(0)))
    return frame.iloc[order].reset_index(drop=True)


def _around(
    z: Ints, n: Ints, z_steps: Sequence[int] | Ints, n_steps: Sequence[int] | Ints
) -> tuple[Ints, Ints]:
    """The distinct nuclides that these steps lead to."""
    dz, dn = np.array(list(product(z_steps, n_steps))).T
    z, n = np.add.outer(z, dz).ravel(), np.add.outer(n, dn).ravel()
    exists = (z >= 0) & (n >= 0)
    return distinct(z[exists], n[exists])[:2]
