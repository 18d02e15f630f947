"""The inputs that the speed benchmark runs on, made from the bundled tables with a fixed seed."""

from pathlib import Path

import numpy as np

import massbench

MODELS, ROWS = 200, 100_000


def write_inputs(folder: Path) -> None:
    """Write tables, nuclide lists, measurements and a winvn file into the folder."""
    rng = np.random.default_rng(0)
    chart = massbench.predict(models="hfb26")[["nuclide", "Z", "N", "mass_excess"]]
    table = chart.drop(columns="nuclide")
    for number in range(MODELS):
        noisy = table.assign(mass_excess=table["mass_excess"] + rng.normal(0, 0.1, len(table)))
        noisy.to_csv(folder / f"t{number}.csv", index=False, float_format="%.3f")
    # No chart has 100,000 nuclides, so long files repeat theirs.
    for rows in (ROWS // 10, ROWS):
        long = chart.iloc[np.arange(rows) % len(chart)]
        long.drop(columns="nuclide").to_csv(folder / f"rows{rows}.csv", index=False)
        (folder / f"names{rows}.txt").write_text("\n".join(long["nuclide"]))

    # Made-up measurements: AME2020's estimates next to the measured region, moved a little.
    near = massbench.predict(models="ame2020").query("estimated and distance == 1 and Z > 20")
    for count in (10, 100):
        new = near.sample(count, random_state=0)[["nuclide", "mass_excess"]]
        new = new.assign(mass_excess=new["mass_excess"] + rng.normal(0, 0.1, count), sigma=0.02)
        new.to_csv(folder / f"new{count}.csv", index=False, float_format="%.3f")

    names = [str(number) for number in range(len(chart))]
    lines = ["", "010", *names, names[-1]]
    for name, (z, n, excess) in zip(names, table.itertuples(index=False), strict=True):
        lines += [f"{name:>5}{z + n:12.3f}{z:4}{n:4}{0:6.1f}{excess:10.3f}", *["1.0"] * 3]
    (folder / "winvn").write_text("\n".join(lines))
