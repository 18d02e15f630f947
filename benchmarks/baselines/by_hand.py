"""What both baselines need, written as a user would: with pandas, and without massbench."""

from pathlib import Path

import numpy as np
import pandas as pd

DATA = Path(__file__).parents[2] / "tables" / "massbench_tables" / "data"
MAGIC = [8, 20, 28, 50, 82, 126, 184]


def with_features(masses: pd.DataFrame) -> pd.DataFrame:
    """Nuclei with Z, N ≥ 8 by (Z, N): the binding energy from `excess`, and the features."""
    masses = masses.dropna().query("Z >= 8 and N >= 8")
    z, n = masses["Z"].to_numpy(), masses["N"].to_numpy()
    vp, vn = (np.abs(x[:, None] - MAGIC).min(axis=1) for x in (z, n))
    energy = 7.288971064 * z + 8.07131806 * n - masses["excess"]
    masses = masses.assign(B=energy, vp=vp, vn=vn, P=vp * vn / np.maximum(vp + vn, 1))
    return masses.set_index(z * 1000 + n)


def measured(year: int) -> pd.DataFrame:
    """One AME edition, without its estimates."""
    table = pd.read_fwf(
        DATA / f"ame{year}.txt",
        colspecs=[(4, 9), (9, 14), (28, 42)],
        names=["N", "Z", "excess"],
        skiprows=36 if year == 2020 else 39,
    )
    return with_features(table.assign(excess=pd.to_numeric(table["excess"], errors="coerce") / 1e3))
