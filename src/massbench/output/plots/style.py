"""What all figures share: size, colours, legends and notes."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from massbench.output.text import printable

WIDTH = 7.0  # inches: two columns of a journal
LARGE, SMALL, TINY = 9, 8, 7  # points
GREY = "0.45"
# Okabe and Ito's palette, which colour-blind readers can tell apart, less its faint yellow.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
_DASHES = ("-", "--", "-.", ":")
_MARKERS = "osD^v"
_LETTERS_AN_INCH = 14  # at the size of a legend


def literal(text: str) -> str:
    """The text as matplotlib must get it to draw it unchanged."""
    return printable(text).replace("$", r"\$")


def wrapped(text: str, letters: int) -> str:
    """The same, in lines of at most so many letters."""
    return "\n".join(map(literal, textwrap.wrap(printable(text), letters, break_on_hyphens=False)))


def line_style(index: int) -> dict[str, Any]:
    """A colour and dashes, which together differ for the first 24 lines."""
    turn, colour = divmod(index, len(COLOURS))
    dashes = _DASHES[(colour + turn) % len(_DASHES)]
    return {"color": COLOURS[colour], "linestyle": dashes, "linewidth": 1.2}


def marker_style(index: int) -> dict[str, Any]:
    """The same colour, with a marker."""
    return {"color": COLOURS[index % len(COLOURS)], "marker": _MARKERS[index % len(_MARKERS)]}


def canvas(
    heights: Sequence[float], columns: int = 1, width: float = WIDTH
) -> tuple[Figure, list[Axes]]:
    """A figure with a row of panels for each height in inches."""
    figure = Figure((width, sum(heights) + 0.55 * len(heights)), layout="constrained")
    grid = figure.subplots(len(heights), columns, squeeze=False, height_ratios=heights)
    for axes in grid.flat:
        axes.tick_params(which="both", direction="in", top=True, right=True, labelsize=SMALL)
    return figure, list(grid.flat)


def label(axes: Axes, x: str, y: str, title: str = "") -> None:
    """Name the axes, in mathtext, and the panel, in plain text and by its letter."""
    axes.set_xlabel(x, fontsize=LARGE)
    axes.set_ylabel(y, fontsize=LARGE)
    figure, place = axes.figure, axes.get_subplotspec()
    assert isinstance(figure, Figure)
    assert place
    rows, columns, index, _ = place.get_geometry()
    letter = f"({chr(ord('a') + index)}) " if rows * columns > 1 else ""
    room = int((figure.get_figwidth() / columns - 1.2) * _LETTERS_AN_INCH)
    axes.set_title(wrapped(letter + title, room), loc="left", fontsize=LARGE)


def finish(
    figure: Figure, notes: Iterable[str], legend: Mapping[str, Any], paragraphs: Iterable[str] = ()
) -> Figure:
    """Put the legend above the panels and all text below, where they hide no data."""
    letters = int(figure.get_figwidth() * _LETTERS_AN_INCH)
    extra = 0.0
    if legend:
        columns = max(1, min(len(legend), 4, letters // (max(map(len, legend)) + 7)))
        box = figure.legend(
            list(legend.values()),
            ["name"] * len(legend),
            loc="outside upper center",
            ncols=columns,
            fontsize=SMALL,
            frameon=False,
            handlelength=2.8,
        )
        # Set afterwards, since matplotlib before 3.10 drops a label that starts with _.
        for text, name in zip(box.get_texts(), legend, strict=True):
            text.set_text(wrapped(name, letters - 7))
        extra += 0.18 * -(-len(legend) // columns)
    texts = filter(None, [" ".join(dict.fromkeys(notes)), *paragraphs])
    if caption := "\n".join(wrapped(text, letters * 9 // TINY) for text in texts):
        figure.supxlabel(caption, x=0.01, ha="left", fontsize=TINY, color="0.25")
        extra += 0.12 * (caption.count("\n") + 1)
    figure.set_figheight(figure.get_figheight() + extra)
    return figure
