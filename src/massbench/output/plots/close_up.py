"""A part of the chart of nuclides, as one panel of a larger figure."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from massbench.data.datasets import Dataset
from massbench.output.plots.nuclide_chart import NuclideChart, NuclideValues
from massbench.output.plots.quantities import ColourScale, Quantity
from massbench.output.plots.style import Handle
from massbench.physics.arrays import Ints

_MARGIN = 2.5
_LEAST_SIDE = 12


def close_up(
    axes: Axes, values: NuclideValues, quantity: Quantity, data: Dataset, framed: Ints
) -> dict[str, Handle]:
    """Colour the values, and close in on `framed`, a row of Z over a row of N. Gives a legend."""
    chart = NuclideChart([values], data.masses.without_estimates(), data.label, axes)
    if len(known := values.known().values):
        # The extremes are what matters here, so none is clipped.
        top = float(np.abs(known).max()) or 1.0
        low = -top if quantity.scale is ColourScale.SIGNED else min(float(known.min()), 0.0)
        chart.colour(
            quantity, (low, top), None if quantity.scale is ColourScale.SIGNED else "Blues"
        )
    middle = (framed.max(axis=1) + framed.min(axis=1)) / 2
    height, width = np.maximum(np.ptp(framed, axis=1) / 2 + _MARGIN, _LEAST_SIDE / 2)
    height, width = max(height, width / 1.6), max(width, height)
    axes.set(
        xlim=(middle[1] - width, middle[1] + width), ylim=(middle[0] - height, middle[0] + height)
    )
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    return {f"measured in {data.label}": Line2D([], [], color="black", linewidth=0.8)}
