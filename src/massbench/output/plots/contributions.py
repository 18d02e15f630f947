"""Feature contributions: a row for each feature, and a dot for each nuclide."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from massbench.output.contributions import heading_of, shares_of
from massbench.output.plots.canvas import Ax, Canvas, list_height, name_rows
from massbench.output.plots.style import COLOURS, GUIDE
from massbench.output.text import number

_FEW = 100


def plot_contributions(result: pd.DataFrame, *, ax: Ax = None) -> Figure:
    """Draw what each feature gives to each nuclide, with the largest feature on top.

    Parameters
    ----------
    result : DataFrame
        From `contributions`, or some of its rows.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.figure.Figure
    """
    shares = shares_of(result)
    names = list(shares.columns)
    canvas = Canvas([1.6 * list_height(names)], ax)
    (axes,) = canvas.axes
    offsets = np.linspace(-0.35, 0.35, len(shares) + 2)[1:-1]
    rank = np.argsort(np.argsort(result["A"].to_numpy(), kind="stable"))
    dots = {"s": 12} if len(shares) <= _FEW else {"s": 3, "alpha": 0.4, "rasterized": True}
    for row, name in enumerate(names):
        axes.scatter(shares[name], row - offsets[rank], color=COLOURS[0], linewidths=0, **dots)
    axes.axvline(0, **GUIDE)
    name_rows(axes, names, [number(size) for size in shares.abs().mean()])
    canvas.label(axes, "Contribution (MeV)", "", heading_of(result))
    key = "In each row, A rises upwards. On the right: the mean absolute contribution, in MeV."
    return canvas.finish([key])
