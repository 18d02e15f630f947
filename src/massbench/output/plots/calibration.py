"""How often the error bars of a result of `compare` hold."""

import pandas as pd
from matplotlib.figure import Figure

from massbench.errors import require_within
from massbench.output.plots.board_panels import board_panels, fitting, has_error_bars, style_order
from massbench.output.plots.canvas import Ax, Canvas, list_height, name_rows
from massbench.output.plots.distance import DISTANCE, add_steps, frame_steps
from massbench.output.plots.quantities import MOST_CURVES
from massbench.output.plots.style import GUIDE, Style
from massbench.scoring.columns import COVERAGES

_MARKS: tuple[Style, ...] = ({"marker": "o", "mfc": "white"}, {"marker": "s"})


def plot_calibration(
    board: pd.DataFrame, *, top: int = 8, benchmark: str | None = None, ax: Ax = None
) -> Figure:
    """Draw how often the leading rows' error bars hold the test masses, in all and by distance.

    Parameters
    ----------
    board, top, benchmark, ax
        As for `plot_leaderboard`. Rows with no error bars are left out.

    Returns
    -------
    matplotlib.figure.Figure
    """
    require_within("top", top, 1, MOST_CURVES)
    lack = "no row has error bars: add --model blend with --learner none, or --learner gp"
    boards = board_panels(board, benchmark, top, has_error_bars, lack)
    far = [panel for panel in boards if panel.rows[0].by_distance]
    panels = fitting([*((p, False) for p in boards), *((p, True) for p in far)], ax)
    heights = [2.2 if by else list_height([row.name for row in p.rows]) for p, by in panels]
    canvas, order, legend = Canvas(heights, ax), style_order(far), {}
    for axes, (panel, by_distance) in zip(canvas.axes, panels, strict=True):
        rows = panel.rows
        if by_distance:
            for row in rows:
                steps = {s.distance: s.coverage_95 and 100 * s.coverage_95 for s in row.by_distance}
                legend[row.name] = add_steps(axes, row.name, steps, order[row.name])
            frame_steps(axes, [{step.distance: step.n for step in row.by_distance} for row in rows])
            axes.axhline(95, **GUIDE)
            axes.set_ylim(min(axes.get_ylim()[0], 70), 102)
            canvas.label(axes, DISTANCE, "Inside the 95% interval (%)", panel.title)
            continue
        for (name, nominal), mark in zip(COVERAGES.items(), _MARKS, strict=True):
            shares = [100 * row.scores[name] for row in rows]
            (legend[f"{nominal:.0%} interval"],) = axes.plot(
                shares, range(len(rows)), linestyle="none", color="black", markersize=4, **mark
            )
            axes.axvline(100 * nominal, **GUIDE)
        name_rows(axes, [row.name for row in rows], [f"n = {row.n_covered}" for row in rows])
        axes.set_xlim(0, 102)
        canvas.label(axes, "Test nuclei inside the interval (%)", "", panel.title)
    notes = ["Dashed: the share that honest error bars hold. Experimental errors are included."]
    return canvas.finish(notes, legend, dict.fromkeys(panel.note for panel, _ in panels))
