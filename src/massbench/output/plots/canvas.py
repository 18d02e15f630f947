"""The panels that a plot draws on: those of a new figure, or the caller's own axes."""

import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from massbench.errors import InputError, counted
from massbench.output.plots.style import LARGE, SMALL, TINY, WIDTH, Style, wrapped
from massbench.progress import log

Ax: TypeAlias = Axes | Sequence[Axes] | NDArray[Any] | None
"""The `ax` of a plot: matplotlib axes, one for each panel, or None for a new figure."""

Legend: TypeAlias = Mapping[str, Any]
"""Each name, in plain text, with the artist that stands for it."""

_LETTERS_AN_INCH = 14  # at the size of a legend
_NAME_WIDTH = 36
_SCREEN_DPI = 100


class NotebookFigure(Figure):
    """A figure that Jupyter shows as a picture, whether or not pyplot has been started."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=2 * _SCREEN_DPI)  # twice, for dense screens
        return picture.getvalue(), {"width": round(self.get_figwidth() * _SCREEN_DPI)}


class Canvas:
    """A panel for each of `heights`, in inches, filling rows of `columns`.

    With `ax` the panels are the caller's, and nothing outside them is touched.
    """

    corner: Any = "best"
    """Where a legend goes inside the caller's axes."""

    def __init__(
        self, heights: Sequence[float], ax: Ax = None, *, columns: int = 1, width: float = WIDTH
    ) -> None:
        self._is_ours = ax is None
        self.axes = _new_axes(heights, columns, width) if ax is None else _given(ax, len(heights))
        self.figure: Figure = self.axes[0].figure.figure  # the root, if they are in a subfigure
        share = 1 / columns if ax is None else self.axes[0].get_position().width
        room = self.figure.get_figwidth() * share - (1.2 if ax is None else 0)
        self._title_letters = max(int(room * _LETTERS_AN_INCH), 20)

    def label(self, axes: Axes, x: str, y: str, title: str = "") -> None:
        """Name the axes, in mathtext, and the panel, in plain text and by its letter."""
        axes.set_xlabel(x, fontsize=LARGE)
        axes.set_ylabel(y, fontsize=LARGE)
        if self._is_ours and 1 < len(self.axes) <= 26:
            title = f"({chr(ord('a') + self.axes.index(axes))}) {title}"
        axes.set_title(wrapped(title, self._title_letters), loc="left", fontsize=LARGE)

    def finish(
        self, notes: Iterable[str] = (), legend: Legend | None = None, more: Iterable[str] = ()
    ) -> Figure:
        """Add the legend, the notes as one paragraph, and `more` paragraphs.

        On a new figure they go above and below the panels, where they hide no data. On the
        caller's axes the legend goes inside the first, and the notes go to the log.
        """
        paragraphs = list(filter(None, [" ".join(dict.fromkeys(notes)), *more]))
        letters = int(self.figure.get_figwidth() * _LETTERS_AN_INCH)
        if legend:
            self._add_legend(legend, letters)
        if not self._is_ours:
            for paragraph in paragraphs:
                log.info("%s", paragraph)
        elif caption := "\n".join(wrapped(text, letters * 9 // TINY) for text in paragraphs):
            self.figure.supxlabel(caption, x=0.01, ha="left", fontsize=TINY, color="0.25")
            self._grow(0.12 * (caption.count("\n") + 1))
        return self.figure

    def _add_legend(self, legend: Legend, letters: int) -> None:
        entries = list(legend.values()), ["name"] * len(legend)
        style: Style = {"fontsize": SMALL, "frameon": False, "handlelength": 2.8}
        if self._is_ours:
            columns = max(1, min(len(legend), 5, letters // (max(map(len, legend)) + 7)))
            box = self.figure.legend(*entries, loc="outside upper center", ncols=columns, **style)
            self._grow(0.18 * -(-len(legend) // columns))
        else:
            style |= {"fontsize": TINY, "frameon": True, "edgecolor": "none"}
            box = self.axes[0].legend(*entries, loc=self.corner, **style)
        # Set afterwards, since matplotlib before 3.10 drops a label that starts with _.
        for text, name in zip(box.get_texts(), legend, strict=True):
            text.set_text(wrapped(name, max(letters - 7, 20)))

    def _grow(self, inches: float) -> None:
        self.figure.set_figheight(self.figure.get_figheight() + inches)


def list_height(names: Sequence[str]) -> float:
    """The inches that a panel needs for `name_rows`."""
    lines = max(-(-len(name) // _NAME_WIDTH) for name in names)
    return 0.3 + 0.17 * len(names) * lines


def name_rows(axes: Axes, names: Sequence[str], figures: Sequence[str] = ()) -> None:
    """Make the panel a list: row i, at y = i, has a name on its left and a figure on its right."""
    axes.set_yticks(range(len(names)), [wrapped(name, _NAME_WIDTH) for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y", color="0.92", linewidth=0.6)
    axes.set_axisbelow(True)
    if figures:
        side = axes.secondary_yaxis("right")
        side.set_ticks(range(len(figures)), figures)
        side.tick_params(length=0, labelsize=SMALL)


def _new_axes(heights: Sequence[float], columns: int, width: float) -> list[Axes]:
    rows = [max(heights[i : i + columns]) for i in range(0, len(heights), columns)]
    figure = NotebookFigure((width, sum(rows) + 0.55 * len(rows)), layout="constrained")
    grid = figure.add_gridspec(len(rows), columns, height_ratios=rows)
    panels = [figure.add_subplot(grid[i]) for i in range(len(heights))]
    for axes in panels:
        axes.tick_params(which="both", direction="in", top=True, right=True, labelsize=SMALL)
    return panels


def _given(ax: Ax, count: int) -> list[Axes]:
    panels: list[Axes] = np.ravel(np.array(ax, object)).tolist()
    if not all(isinstance(axes, Axes) for axes in panels):
        raise InputError(f"ax must be matplotlib axes, not {type(ax).__name__}")
    if len(panels) != count:
        raise InputError(
            f"this figure has {counted(count, 'panel')}, and ax has {len(panels)}: "
            "give axes for each panel"
        )
    return panels
