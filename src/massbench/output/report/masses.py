"""Whole charts of masses, packed for the page, with the constants that it derives the rest by."""

import base64
import zlib
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from massbench.data.datasets import Dataset
from massbench.output.plots.sources import source_notes
from massbench.physics.arrays import Floats, Ints
from massbench.physics.energies import HYDROGEN_EXCESS, NEUTRON_EXCESS
from massbench.physics.masses import MAX_Z
from massbench.physics.nuclides import element_symbol
from massbench.physics.observables import DIFFERENCES
from massbench.physics.shells import MAGIC_NUMBERS
from massbench.predictions.source import MassSource
from massbench.predictions.surface import Surface

STEPS_IN_A_MEV = 100_000  # a hundredth of the keV that the page prints


def mass_content(charts: Sequence[tuple[MassSource, Surface]], data: Dataset) -> dict[str, Any]:
    """Each source's masses, and the measurements without their estimates."""
    measured = data.masses.without_estimates()
    return {
        "charts": [
            {
                "model": source.model.name,
                "learner": source.learner.name,
                "name": source.name,
                "notes": " ".join(source_notes([source])),
                "masses": _pack(*(values[key] for key in ("Z", "N", "binding_energy", "sigma"))),
            }
            for source, values in charts
        ],
        "data": data.label,
        "measured": _pack(measured.z, measured.n, measured.binding_energy, measured.sigma),
        "physics": {
            "steps": STEPS_IN_A_MEV,
            "hydrogen": HYDROGEN_EXCESS,
            "neutron": NEUTRON_EXCESS,
            "differences": {name: asdict(d) for name, d in DIFFERENCES.items()},
            "magic": MAGIC_NUMBERS,
            "elements": [element_symbol(z) for z in range(MAX_Z + 1)],
        },
    }


def _pack(z: Ints, n: Ints, binding_energy: Floats, sigma: Floats) -> str:
    """Four columns of 64-bit steps from one nuclide to the next, a byte of each at a time.

    Deflate packs that order well. The text is URL-safe base 64, and no uncertainty is −1.
    """
    energies = [binding_energy * STEPS_IN_A_MEV, np.nan_to_num(sigma * STEPS_IN_A_MEV, nan=-1)]
    columns = np.rint(np.array([z, n, *energies])).astype("<i8")
    planes = np.diff(columns, prepend=0).astype("<i8").reshape(-1, 1).view(np.uint8).T
    return base64.urlsafe_b64encode(zlib.compress(planes.tobytes())).decode()
