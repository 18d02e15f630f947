"""The figures of a scorecard. In each panel all rows are scored on the same nuclei."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from massbench.analysis.scorecard.card import Result, Role, Scorecard
from massbench.discovery.choosing import find
from massbench.errors import InputError
from massbench.output.plots.canvas import Ax, Canvas, list_height, name_rows
from massbench.output.plots.distance import DISTANCE, add_steps, frame_steps
from massbench.output.plots.nuclide_chart import NuclideChart, NuclideValues
from massbench.output.plots.quantities import RESIDUAL, ColourScale, Quantity
from massbench.output.plots.style import SMALL, line_style, marker_style, wrapped
from massbench.output.scorecard import sentences
from massbench.output.scorecard.sentences import marked_test, row_title
from massbench.output.text import number, require_whole
from massbench.scoring import statistics as stats
from massbench.scoring.board import Row

_RMS = "Rms deviation (MeV)"
_STYLES = {None: 1, Role.TABLE: 0, Role.METHOD: 2, Role.BLEND: 3, Role.UNCORRECTED: 4}


def plot_scorecard(card: Scorecard, figure: str = "scores", *, ax: Ax = None) -> Figure:
    """Draw one of a scorecard's figures.

    Parameters
    ----------
    card : Scorecard
        A result of `scorecard`.
    figure : {"scores", "distance", "learning_curve", "errors"}
        Each rms with its interval; the rms by distance from the training data; the rms by size of
        the training set; or the model's errors on the nuclear chart.
    ax : matplotlib.axes.Axes or a list of those, optional
        Your own axes, one for each panel. By default a new figure is made.

    Returns
    -------
    matplotlib.figure.Figure
    """
    require_whole(card, Scorecard)
    draw, shows = find("figure", figure, _FIGURES)
    if not (results := list(filter(shows, card.results))):
        raise InputError(f"nothing to draw: no test of this scorecard has the figure {figure}")
    return draw(card, results, ax)


def figures_of(card: Scorecard) -> list[str]:
    """The figures that it has something to show in."""
    return [name for name, (_, shows) in _FIGURES.items() if any(map(shows, card.results))]


def _rows(result: Result) -> list[tuple[Role | None, Row]]:
    """The model, with no role, and then its rivals."""
    return [(None, result.own), *((role, match.rival) for role, match in result.matches.items())]


def _label(card: Scorecard, role: Role | None) -> str:
    return sentences.RIVALS[role].removeprefix("the ") if role else card.title


def _title(result: Result) -> str:
    truth = result.trial.truth
    return marked_test(result) + (f" ({truth.title or truth.name})" if truth else "")


def _scores(card: Scorecard, results: Sequence[Result], ax: Ax) -> Figure:
    names = [[row_title(card, r, row) for _, row in _rows(r)] for r in results]
    canvas = Canvas(list(map(list_height, names)), ax, columns=min(len(results), 2), width=8.5)
    legend = {}
    for axes, result, own_names in zip(canvas.axes, results, names, strict=True):
        for y, (role, row) in enumerate(_rows(result)):
            style = marker_style(_STYLES[role])
            if row.interval:
                axes.hlines(y, *row.interval, style["color"], linewidth=1)
            (legend[_label(card, role)],) = axes.plot(row.rms, y, ls="none", markersize=4, **style)
        name_rows(axes, own_names, [number(row.rms) for _, row in _rows(result)])
        axes.set_xlim(left=0)
        canvas.label(axes, "", "", f"{_title(result)}, n = {result.own.n}")
    for axes in canvas.axes[-2:]:
        axes.set_xlabel(_RMS)
    notes = [
        "Bars: 95% bootstrap intervals. The paired test can tell apart rows whose bars overlap."
    ]
    return canvas.finish([*notes, *sentences.marks(results)], legend)


def _curves(
    card: Scorecard, results: Sequence[Result], ax: Ax, x: str, draw: Callable[..., Any]
) -> Canvas:
    """A panel for each test, with a curve for each row and a legend of its own."""
    canvas = Canvas([2.4] * len(results), ax, columns=1 if len(results) < 3 else 2, width=8.5)
    for axes, result in zip(canvas.axes, results, strict=True):
        rows = {row.name: (role, row) for role, row in reversed(_rows(result))}
        drawn = [rows[row.name] for row in result.rows]
        handles = [draw(axes, row, _STYLES[role]) for role, row in drawn]
        box = axes.legend(handles, ["name"] * len(drawn), fontsize=SMALL - 1, frameon=False)
        for text, (_, row) in zip(box.get_texts(), drawn, strict=True):
            text.set_text(wrapped(row_title(card, result, row), 40))
        axes.set_ylim(0, 1.3 * axes.dataLim.ymax or 1)
        canvas.label(axes, x, _RMS, _title(result))
    return canvas


def _distance(card: Scorecard, results: Sequence[Result], ax: Ax) -> Figure:
    def draw(axes: Any, row: Row, style: int) -> Any:
        assert row.errors
        distance, error = row.errors.cases.distance, row.errors.error
        shared = row.errors.scored
        steps = np.unique(distance[shared]).tolist()
        rms = {step: stats.rms(error[:, shared & (distance == step)]) for step in steps}
        return add_steps(axes, row.name, rms, style)

    canvas = _curves(card, results, ax, DISTANCE, draw)
    for axes in canvas.axes:
        frame_steps(axes)
    notes = ["The furthest points of a test on measurements rest on very few nuclei."]
    return canvas.finish([*notes, *sentences.marks(results)])


def _learning_curve(card: Scorecard, results: Sequence[Result], ax: Ax) -> Figure:
    def draw(axes: Any, row: Row, style: int) -> Any:
        x, y = zip(*((point.n_train, point.rms) for point in row.learning_curve), strict=True)
        return axes.plot(x, y, markersize=3, **line_style(style) | marker_style(style))[0]

    canvas = _curves(card, results, ax, "Training nuclei", draw)
    notes = ["Each point is of one split. A table learns nothing, so its curve is flat."]
    if any(row.n_covered != row.n for result in results for row in result.rows):
        notes.append("Each curve is on the test nuclei that its row covers, which differ here.")
    return canvas.finish([*notes, *sentences.marks(results)])


def _errors(card: Scorecard, results: Sequence[Result], ax: Ax) -> Figure:
    """Those of the test that has the most measured masses."""
    result = max(results, key=lambda result: len(result.trial.test))
    assert result.own.errors
    cases, trial = result.own.errors.cases, result.trial
    # A binding energy that is too high is a mass that is too low.
    residual = result.own.errors.error[0]
    title = f"{card.title}: {marked_test(result)}"
    measured = trial.known or trial.test.updated(trial.folds[0].train)
    edition = trial.datasets[-1].label if trial.datasets else "this test"
    chart = NuclideChart([NuclideValues(title, cases.z, cases.n, residual)], measured, edition, ax)
    chart.colour(Quantity(RESIDUAL, ColourScale.SIGNED))
    notes = ["The first seed's errors."] if len(result.own.errors.error) > 1 else []
    if trial.in_sample:
        notes.append(sentences.IN_SAMPLE_NOTE)
    return chart.finish(notes)


def _tests_masses(result: Result) -> bool:
    return not (result.trial.truth or result.trial.observable)


_Draw = Callable[[Scorecard, Sequence[Result], Ax], Figure]
_FIGURES: dict[str, tuple[_Draw, Callable[[Result], bool]]] = {
    "scores": (_scores, lambda result: True),
    "distance": (_distance, lambda result: bool(result.own.by_distance)),
    "learning_curve": (_learning_curve, lambda r: all(row.learning_curve for row in r.rows)),
    "errors": (_errors, _tests_masses),
}
