"""Figures as files."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from massbench.errors import require_within, unknown
from massbench.files import reserve

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# With no date in it, a figure is the same file every time.
_METADATA: dict[str, dict[str, Any]] = {
    "png": {},
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
}
FIGURE_FORMATS = tuple(_METADATA)
DPI = 300


def check_figure_format(name: str) -> str:
    """The format's name in lower case, if it is one of `FIGURE_FORMATS`."""
    if name.lower() not in FIGURE_FORMATS:
        raise unknown("figure format", name, FIGURE_FORMATS)
    return name.lower()


def check_dpi(dpi: int) -> None:
    """Refuse a resolution that is of no use, or would not fit in memory."""
    require_within("dpi", dpi, 50, 1200)


def figure_bytes(figure: "Figure", format: str, dpi: int = DPI) -> bytes:
    """The content of its file, in one of `FIGURE_FORMATS`."""
    from matplotlib import rc_context

    content = io.BytesIO()
    # Journals refuse the Type 3 fonts that matplotlib embeds by default.
    with rc_context({"pdf.fonttype": 42, "svg.hashsalt": "massbench"}):
        figure.savefig(content, format=format, dpi=dpi, metadata=_METADATA[format])
    return content.getvalue()


def reserve_figure(out: str | Path, force: bool, dpi: int = DPI) -> "Callable[[Figure], None]":
    """Claim a figure's file before any work is done, and give the function that writes it."""
    check_dpi(dpi)
    target = reserve(out, force, [f".{format}" for format in FIGURE_FORMATS])
    suffix = target.path.suffix.lower().removeprefix(".")
    format = suffix if suffix in FIGURE_FORMATS else "png"  # a pipe may have any name
    return lambda figure: target.write(figure_bytes(figure, format, dpi))


def save_figure(figure: "Figure", out: str | Path, *, force: bool = False, dpi: int = DPI) -> None:
    """Write a figure to a file that journals accept.

    Parameters
    ----------
    figure : matplotlib.figure.Figure
        What a ``plot_`` function gave, or any other figure.
    out : str or Path
        The file. Its suffix, ``.png``, ``.pdf`` or ``.svg``, gives the format.
    force : bool
        Whether to overwrite a file that exists.
    dpi : int
        Dots an inch, for PNG.
    """
    reserve_figure(out, force, dpi)(figure)
