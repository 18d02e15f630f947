"""Figures as files."""

import io
from pathlib import Path
from typing import TYPE_CHECKING, Any

from massbench.errors import InputError, require_within
from massbench.files import require_free, write_atomically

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


def check_target(out: str | Path, force: bool, dpi: int = DPI) -> str:
    """The format that a path asks for, if a figure may be written there."""
    path = Path(out)
    format = path.suffix.lower().removeprefix(".")
    if format not in FIGURE_FORMATS:
        raise InputError(f"{path} must end in .png, .pdf or .svg, as in {path.stem or 'plot'}.png")
    require_within("dpi", dpi, 50, 1200)
    require_free(path, force)
    return format


def save_figure(figure: "Figure", out: str | Path, *, force: bool = False, dpi: int = DPI) -> None:
    """Write a PNG, PDF or SVG file, by its suffix. Only `force` overwrites."""
    from matplotlib import rc_context

    format, content = check_target(out, force, dpi), io.BytesIO()
    # Journals refuse the Type 3 fonts that matplotlib embeds by default.
    with rc_context({"pdf.fonttype": 42, "svg.hashsalt": "massbench"}):
        figure.savefig(content, format=format, dpi=dpi, metadata=_METADATA[format])
    write_atomically(Path(out), content.getvalue())
