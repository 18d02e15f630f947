"""From a file to masses."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from massbench.data.reading.layout import Layout
from massbench.errors import InputError
from massbench.physics.arrays import Ints
from massbench.physics.energies import to_binding_energy
from massbench.physics.masses import Masses
from massbench.physics.nuclides import parse_nuclide


@dataclass(frozen=True)
class Reading:
    """A file's masses, and one line that says how it was read."""

    masses: Masses
    summary: str


def read_masses(
    source: Path | str | pd.DataFrame, layout: Layout = Layout(), *, measurements: bool = False
) -> Reading:
    """Read a model's table or, with `measurements`, experimental masses."""
    if isinstance(source, pd.DataFrame) or layout == Layout():
        raise InputError("state the columns, as in z=1,n=2,mass_excess=3")
    lines = Path(source).read_text("utf-8", "replace").splitlines()
    at = {
        k: v if isinstance(v, int) else lines[0].split(",").index(v) + 1
        for k, v in layout.columns.items()
    }
    rows = []
    for line in lines:
        try:
            if layout.format == "ame":
                value, sigma = (float(x.replace("#", ".")) / 1e3 for x in line[28:].split()[:2])
                rows.append((int(line[9:14]), int(line[4:9]), value, sigma, "#" in line[28:42]))
            elif layout.format == "ripl":
                rows.append(
                    (int(line[:4]), int(line[4:8]) - int(line[:4]), float(line[33:43]), 0, False)
                )
            else:
                cells = line.replace(",", " ").split()
                row = {role: float(cells[column - 1]) for role, column in at.items()}
                value = row.get("mass_excess", row.get("binding_energy", 0.0))
                rows.append(
                    (
                        int(row["z"]),
                        int(row["n"] if "n" in row else row["a"] - row["z"]),
                        value,
                        0,
                        False,
                    )
                )
        except (ValueError, IndexError):
            continue
    z, n, values, sigmas, estimated = map(np.array, zip(*rows, strict=True))
    binding = values if layout.binding_energy else to_binding_energy(z, n, values)
    return Reading(Masses(z, n, binding, sigmas, estimated), f"{len(z)} nuclei")


def read_nuclides(path: Path | str) -> tuple[Ints, Ints]:
    """Z and N of the nuclides that a file lists, in its order."""
    z, n = np.array([parse_nuclide(name) for name in Path(path).read_text().split()]).T
    return z, n
