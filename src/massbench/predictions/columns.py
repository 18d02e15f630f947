"""Predictions as a DataFrame, with measurements beside them."""

from typing import Any

import numpy as np
import pandas as pd

from massbench.physics.arrays import Floats, Ints
from massbench.physics.chart import isotopic_distance
from massbench.physics.energies import to_mass_excess
from massbench.physics.nuclides import nuclide_name
from massbench.physics.observables import DIFFERENCES
from massbench.predictions.old_surface import SIDES, Surface
from massbench.predictions.source import MassSource


def nuclide_columns(z: Ints, n: Ints) -> dict[str, Any]:
    """The columns that every table of nuclides starts with."""
    return {"nuclide": list(map(nuclide_name, z.tolist(), n.tolist())), "Z": z, "N": n, "A": z + n}


def mass_columns(z: Ints, n: Ints, binding_energy: Floats, sigma: Floats) -> dict[str, Any]:
    """Those, and the mass in both its forms."""
    excess = to_mass_excess(z, n, binding_energy)
    masses = {"binding_energy": binding_energy, "mass_excess": excess, "sigma": sigma}
    return nuclide_columns(z, n) | masses


def prediction_frame(source: MassSource, values: Surface) -> pd.DataFrame:
    """One source's rows."""
    z, n = values["Z"], values["N"]
    columns = mass_columns(z, n, values["binding_energy"], values["sigma"])
    for name in DIFFERENCES:
        columns |= {name: values[name], f"{name}_sigma": values[f"{name}_sigma"]}
    columns |= {"model": source.model.name, "learner": source.learner.name}

    known = (source.evaluation or source.data).masses
    measured = known.without_estimates()
    columns["distance"] = pd.Series(isotopic_distance(z, n, measured)).astype("Int64")
    columns |= {side: values[side] for side in SIDES}
    columns["p_bound"] = values["p_neutron_bound"] * values["p_proton_bound"]
    columns |= {
        "measured_binding_energy": measured.at(z, n),
        "measured_mass_excess": to_mass_excess(z, n, measured.at(z, n)),
        "measured_sigma": measured.sigma_at(z, n),
    }
    columns |= {f"measured_{name}": d.of(measured.at, z, n) for name, d in DIFFERENCES.items()}

    # Only an edition's own values can rest on its estimates.
    estimates = known.where(known.estimated & (source.evaluation is not None))
    touched = {
        name: d.touches(estimates, z, n) & np.isfinite(values[name])
        for name, d in DIFFERENCES.items()
    }
    columns["estimated"] = estimates.holds(z, n)
    columns["estimated_differences"] = [
        " ".join(name for name, flag in zip(touched, flags, strict=True) if flag) or None
        for flags in np.column_stack(list(touched.values())).tolist()
    ]
    return pd.DataFrame(columns)
