"""The r-process path on the chart of nuclides."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from massbench.data.datasets import load_dataset
from massbench.errors import InputError
from massbench.output.lines import APPROXIMATION, path_heading
from massbench.output.plots.canvas import Ax
from massbench.output.plots.nuclide_chart import NuclideChart, NuclideValues
from massbench.output.plots.style import COLOURS, Handle, Style
from massbench.output.record import run_of


def plot_rpath(path: pd.DataFrame, *, ax: Ax = None) -> Figure:
    """Draw an r-process path, its range over samples and its waiting points.

    Parameters
    ----------
    path : DataFrame
        What `rpath` gave.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.figure.Figure
    """
    if not isinstance(path, pd.DataFrame) or "waiting_point" not in path or path.empty:
        raise InputError("plot_rpath draws a result of massbench.rpath, with one row or more")
    run = run_of(path)
    z, n = path["Z"].to_numpy(), path["N"].to_numpy()
    low, high = (path[end].to_numpy(float, na_value=np.nan) for end in ("N_low", "N_high"))
    edition = load_dataset(run.get("edition"))
    reach = NuclideValues("", z, np.fmax(n, high).astype(np.int64), np.zeros(len(z)))
    chart = NuclideChart([reach], edition.masses.without_estimates(), edition.label, ax)
    axes, waiting = chart.axes[0], path["waiting_point"].to_numpy()

    legend: dict[str, Handle] = {}
    if (known := np.isfinite(low) | np.isfinite(high)).any():
        left, right = np.fmin(low, n)[known] - 0.5, np.fmax(high, n)[known] + 0.5
        legend["95% of samples"] = axes.barh(
            z[known], right - left, 1, left, color=COLOURS[0], alpha=0.25, linewidth=0
        )
    marker: Style = {"linestyle": "none", "marker": "s", "markeredgewidth": 0}
    (legend["most abundant isotope"],) = axes.plot(n, z, color=COLOURS[0], markersize=2.2, **marker)
    if waiting.any():
        (legend["waiting point"],) = axes.plot(
            n[waiting], z[waiting], color=COLOURS[1], markersize=2.8, **marker
        )
    notes = [path_heading(run), APPROXIMATION] if run else [APPROXIMATION]
    if (np.isfinite(low) != np.isfinite(high)).any():
        notes.append("Where a range runs past the end of the table, that side is not drawn.")
    typeset = [note.replace("gamma", "γ").replace("cm^3", "cm³") for note in notes]
    return chart.finish(typeset, legend)
