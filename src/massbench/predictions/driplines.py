"""Drip lines: where, along each element's chain, a separation energy first stops being positive."""

from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from massbench.physics.arrays import Floats, Ints
from massbench.physics.chart import stability_offset
from massbench.physics.nuclides import element_symbol, nuclide_name
from massbench.predictions.surface import Surface
from massbench.scoring.statistics import Z_95

# line: (separation energy, direction in N)
LINES = {"1n": ("sn", 1), "2n": ("s2n", 1), "1p": ("sp", -1), "2p": ("s2p", -1)}
_COUNTS = ("N", "N_low", "N_high", "N_outermost")
_COLUMNS = ["element", "Z", "line", "nuclide", *_COUNTS, "energy", "sigma", "p_positive", "note"]


def drip_lines(values: Surface) -> pd.DataFrame:
    """A row for each element and line."""
    rows = []
    for z in np.unique(values["Z"][values["Z"] > 0]).tolist():
        chain = np.flatnonzero(values["Z"] == z)
        for line, (name, direction) in LINES.items():
            outwards = chain[np.isfinite(values[name][chain])][::direction]
            if line == "2n":  # by convention: an odd isotope this far out has lost its last neutron
                outwards = outwards[values["N"][outwards] % 2 == 0]
            found = _line(z, *(values[key][outwards] for key in ("N", name, f"{name}_sigma")))
            rows.append({"element": element_symbol(z), "Z": z, "line": line} | found)
    return pd.DataFrame(rows, columns=_COLUMNS).astype(dict.fromkeys(_COUNTS, "Int64"))


def _line(z: int, n: Ints, energy: Floats, sigma: Floats) -> dict[str, Any]:
    if not len(n):
        return {"note": "the table lacks the masses that this needs"}
    last, reason = _last_positive(z, n, energy)
    if last is None:
        return {"note": reason}
    row = {"nuclide": nuclide_name(z, int(n[last])), "N": n[last], "energy": energy[last]}
    if energy[-1] <= 0:
        row["N_outermost"] = n[energy > 0][-1]
    if np.isfinite(sigma).all():
        near, far = (_last_positive(z, n, energy + k * Z_95 * sigma)[0] for k in (-1, 1))
        low, high = (near, far) if n[0] < n[-1] else (far, near)
        row |= {
            "N_low": None if low is None else n[low],
            "N_high": None if high is None else n[high],
        }
        row["sigma"] = sigma[last]
        row["p_positive"] = NormalDist().cdf(energy[last] / sigma[last]) if sigma[last] else 1.0
    return row


def _last_positive(z: int, n: Ints, energy: Floats) -> tuple[int | None, str]:
    """Walk outwards from beta stability to the first unbound nuclide. Arrays run outwards."""
    bound = np.flatnonzero(energy > 0)
    if not len(bound):
        return None, "the table starts beyond this line"
    here = int(bound[np.abs(stability_offset(np.full(len(bound), z), n[bound])).argmin()])
    step = 2 if len(set(n % 2)) == 1 else 1  # some tables hold even N alone
    while here + 1 < len(n) and abs(n[here + 1] - n[here]) == step:
        if energy[here + 1] <= 0:
            return here, ""
        here += 1
    what = "ends" if here + 1 == len(n) else "has a gap"
    return None, f"the table {what} before this line: still bound at N = {n[here]}"
