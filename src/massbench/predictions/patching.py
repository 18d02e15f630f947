"""Put new masses into a downstream code's files, and leave every other byte alone."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from massbench.errors import InputError
from massbench.physics.arrays import Floats, Ints
from massbench.physics.energies import to_binding_energy, to_mass_excess
from massbench.physics.masses import Masses, nuclide_key
from massbench.physics.nuclides import nuclide_name
from massbench.predictions.columns import nuclide_columns
from massbench.predictions.layouts import CodeLayout

ORIGINAL = "original"


@dataclass(frozen=True)
class Patched:
    """The new files, a row for each record in them, and a row for each seam."""

    files: dict[str, bytes]
    nuclides: pd.DataFrame
    seams: pd.DataFrame


def patch(files: Mapping[str, bytes], layout: CodeLayout, sources: Mapping[str, Masses]) -> Patched:
    """Give each record the mass of the first source that has one."""
    lines = {name: content.splitlines(keepends=True) for name, content in files.items()}
    records = [(name, r) for name in files for r in layout.records(name, lines[name])]
    if not records:
        raise InputError(f"no nuclides in {', '.join(files)}")
    z, n = np.array([(r.z, r.n) for _, r in records], np.int64).T
    old = np.array([r.mass_excess for _, r in records])

    # A second record of one nuclide is an isomer, such as winvn's al*6, and keeps its excitation.
    order = np.lexsort((old, nuclide_key(z, n)))
    _, first, group = np.unique(nuclide_key(z, n)[order], return_index=True, return_inverse=True)
    ground = np.empty(len(z), np.int64)
    ground[order] = order[first][group]
    excitation = np.nan_to_num(old - old[ground])

    lowest = order[first]
    original = Masses(z[lowest], n[lowest], to_binding_energy(z, n, old)[lowest])
    everything = {**sources, ORIGINAL: original}
    offers = np.array([masses.at(z, n) for masses in everything.values()])
    chosen = np.where(np.isnan(offers).all(axis=0), len(sources), np.isnan(offers).argmin(axis=0))
    new = to_mass_excess(z, n, offers[chosen, np.arange(len(z))]) + excitation
    replaced = chosen < len(sources)

    width = layout.columns.stop - layout.columns.start
    for i in np.flatnonzero(replaced):
        name, record = records[i]
        text = layout.fields(record.z + record.n, float(new[i])).encode()
        if len(text) != width:
            nuclide = nuclide_name(record.z, record.n)
            raise InputError(
                f"the mass excess of {nuclide}, {new[i]:g} MeV, does not fit its field"
            )
        line = lines[name][record.line]
        lines[name][record.line] = line[: layout.columns.start] + text + line[layout.columns.stop :]

    labels = np.array(list(everything))
    columns = {
        "source": labels[chosen],
        "old_mass_excess": old,
        "mass_excess": np.where(replaced, new, old),
    }
    return Patched(
        {name: b"".join(content) for name, content in lines.items()},
        pd.DataFrame(nuclide_columns(z, n) | columns),
        _seams(z[lowest], n[lowest], chosen[lowest], offers[:, lowest], list(everything)),
    )


def _seams(z: Ints, n: Ints, chosen: Ints, offers: Floats, labels: list[str]) -> pd.DataFrame:
    """Neighbours in N or Z whose masses come from two sources.

    The step is the preferred source's mass less the other's, at the nuclide that both hold: the
    amount by which the separation energy across the seam differs from the other source's own.
    """
    present = Masses(z, n, np.zeros(len(z)))
    frames = []
    for dz, dn in ((0, 1), (0, -1), (1, 0), (-1, 0)):
        beyond = present.index(z + dz, n + dn)
        inner = np.flatnonzero((beyond >= 0) & (chosen < chosen[beyond]))
        outer = beyond[inner]
        seam = {
            "nuclide": nuclide_columns(z[inner], n[inner])["nuclide"],
            "source": [labels[i] for i in chosen[inner]],
            "neighbour": nuclide_columns(z[outer], n[outer])["nuclide"],
            "neighbour_source": [labels[i] for i in chosen[outer]],
            "step": offers[chosen[outer], inner] - offers[chosen[inner], inner],
        }
        frames.append(pd.DataFrame(seam, index=inner))
    return pd.concat(frames).sort_index(kind="stable").reset_index(drop=True)
