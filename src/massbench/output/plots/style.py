"""What all figures share: sizes, colours, line styles and the handling of text."""

import textwrap
from typing import Any, TypeAlias

from massbench.output.text import printable

Style: TypeAlias = dict[str, Any]
"""Keywords for one of matplotlib's drawing calls."""
Handle: TypeAlias = object
"""What stands for a series in a legend: an artist, or a tuple of them."""

WIDTH = 7.0  # inches: two columns of a journal
LARGE, SMALL, TINY = 9, 8, 7  # points
GREY = "0.45"
# Okabe and Ito's palette less its faint yellow, then four dark colours of Tol's muted one.
# Colour-blind readers can tell them apart.
COLOURS = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"),
    *("#332288", "#999933", "#882255", "#117733"),
)
_DASHES = ("-", "--", "-.", ":", (0, (6, 1.2, 1, 1.2, 1, 1.2)))
_MARKERS = "osD^vPX"

GUIDE: Style = {"color": GREY, "linewidth": 0.8, "linestyle": "--", "zorder": 0}
"""For a line that marks a value to compare with."""


def verbatim(text: str) -> str:
    """The text as matplotlib must get it to draw it unchanged."""
    return printable(text).replace("$", r"\$")


def wrapped(text: str, letters: int) -> str:
    """The same, in lines of at most so many letters."""
    return "\n".join(map(verbatim, textwrap.wrap(printable(text), letters, break_on_hyphens=False)))


def line_style(index: int) -> Style:
    """A colour and dashes, which together differ for the first 50 lines."""
    turn, colour = divmod(index, len(COLOURS))
    dashes = _DASHES[(colour + turn) % len(_DASHES)]
    return {"color": COLOURS[colour], "linestyle": dashes, "linewidth": 1.2}


def marker_style(index: int) -> Style:
    """The same colour, with a marker."""
    return {"color": COLOURS[index % len(COLOURS)], "marker": _MARKERS[index % len(_MARKERS)]}
