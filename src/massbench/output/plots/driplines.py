"""Drip lines on the chart of nuclides, over the probability of being bound."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from massbench.data.datasets import Dataset
from massbench.errors import InputError
from massbench.output.plots.canvas import Ax
from massbench.output.plots.energies import chart_columns
from massbench.output.plots.nuclide_chart import NuclideChart, NuclideValues
from massbench.output.plots.style import COLOURS, Handle, line_style

_PALE_BLUES = LinearSegmentedColormap.from_list("", ["white", "#74a9cf"])  # lines show on it
PROBABILITY = chart_columns([])["p_bound"]


def draw_driplines(
    lines: Mapping[str, pd.DataFrame],
    probability: NuclideValues | None,
    data: Dataset,
    notes: Iterable[str] = (),
    ax: Ax = None,
) -> Figure:
    """Each model's rows of `driplines`, with their 95% ranges. An element with none is a gap."""
    found = pd.concat(lines.values()).dropna(subset="N")
    if found.empty:
        raise InputError(f"{', '.join(lines)} reaches none of these drip lines")
    z, n = found["Z"].to_numpy(int), found["N"].to_numpy(int)
    title = next(iter(lines)) if len(lines) == 1 else ""
    panel = probability or NuclideValues(title, z, n, np.zeros(len(z)))
    chart = NuclideChart([panel], data.masses.without_estimates(), data.label, ax)
    if probability:
        chart.colour(PROBABILITY.quantity, colours=_PALE_BLUES)
    (axes,) = chart.axes
    legend: dict[str, Handle] = {}
    for number, (name, rows) in enumerate(lines.items()):
        for place, (line, own) in enumerate(rows.groupby("line", sort=False)):
            # With one model each line has a style, and with several each model has.
            style = line_style(1 + (place if len(lines) == 1 else number))
            if len(lines) < len(COLOURS):
                style["linestyle"] = "-"
            own = own.set_index("Z").reindex(range(own["Z"].min(), own["Z"].max() + 1))
            last, low, high = own[["N", "N_low", "N_high"]].to_numpy(float, na_value=np.nan).T
            steps = np.add.outer(own.index, [-0.5, 0.5]).ravel()
            label = f"{line} drip line" if len(lines) == 1 else name
            (legend[label],) = axes.plot(last.repeat(2), steps, label=label, **style)
            if np.isfinite(high - low).any():
                edges = low.repeat(2), high.repeat(2)
                band = axes.fill_betweenx(steps, *edges, color=style["color"], alpha=0.3, lw=0)
                legend[label] = band, legend[label]
    kinds = ", ".join(dict.fromkeys(found["line"]))
    said = [f"Lines ({kinds}) pass through each element's last bound isotope, if it is reached."]
    if found["N_low"].notna().any():
        said.append("Bands are their 95% ranges, where both ends lie on the chart.")
    return chart.finish([*notes, *said], legend)
