"""A plan of measurements: where they lie, and what each brings."""

import numpy as np
from matplotlib.figure import Figure

from massbench.analysis.planning import Plan
from massbench.errors import InputError
from massbench.output.plan import plan_heading
from massbench.output.plots.canvas import Ax, Canvas, list_height, name_rows
from massbench.output.plots.close_up import close_up
from massbench.output.plots.nuclide_chart import NuclideValues
from massbench.output.plots.quantities import NUMBERS, Quantity
from massbench.output.plots.style import COLOURS, GREY, TINY, Style
from massbench.output.text import require_whole


def plot_plan(plan: Plan, *, ax: Ax = None) -> Figure:
    """Draw the candidates and the target on the chart, and the target's σ after each measurement.

    Parameters
    ----------
    plan : Plan
        What `plan` gave.
    ax : two matplotlib.axes.Axes, optional
        Where to draw the chart and the bars. By default, on a new figure.

    Returns
    -------
    matplotlib.figure.Figure
    """
    require_whole(plan, Plan)
    if not isinstance(plan, Plan):
        raise InputError("plot_plan draws a result of massbench.plan")
    chosen, candidates = plan.measurements, plan.candidates
    steps = ["now", *(f"{i}. {name}" for i, name in enumerate(chosen["nuclide"], 1))]
    canvas = Canvas([3.6, list_height(steps)], ax)
    chart, bars = canvas.axes
    before = chosen["target_sigma_before"].iloc[0]

    shares = 100 * candidates["gain_alone"].to_numpy() / before**2
    values = NuclideValues("", candidates["Z"].to_numpy(), candidates["N"].to_numpy(), shares)
    targets, marked = (frame[["Z", "N"]].to_numpy().T for frame in (plan.targets, chosen))
    quantity = Quantity("Variance removed by one mass (%)")
    legend = close_up(chart, values, quantity, plan.data, np.hstack([targets, marked]))
    canvas.label(chart, NUMBERS["N"], NUMBERS["Z"])
    cell = min(220 / np.ptp(chart.get_ylim()), 16)  # about a nuclide's side, in points
    point: Style = {"linestyle": "none", "color": COLOURS[1]}
    (legend["target"],) = chart.plot(*targets[::-1], marker="o", ms=cell / 3 + 0.6, mew=0, **point)
    (legend["chosen"],) = chart.plot(
        *marked[::-1], marker="s", ms=max(cell * 0.9, 4), mfc="none", mew=1.2, **point
    )
    box = {"boxstyle": "round,pad=0.12", "facecolor": "white", "linewidth": 0, "alpha": 0.85}
    for rank, (z, n) in enumerate(marked.T, 1):
        offset = (cell / 3 + 2, cell / 3 + 2)
        chart.annotate(str(rank), (n, z), offset, textcoords="offset points", size=TINY, bbox=box)

    sigmas = [before, *chosen["target_sigma"]]
    bars.barh(range(len(steps)), sigmas, 0.6, color=[GREY] + [COLOURS[0]] * len(chosen))
    name_rows(bars, steps, [f"{sigma:.3f}" for sigma in sigmas])
    canvas.label(bars, "Uncertainty of the target, after each measurement in turn (MeV)", "")
    return canvas.finish([plan_heading(plan).replace("sigma", "σ").replace("^3", "³")], legend)
