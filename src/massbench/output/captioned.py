"""Tables with a caption, as a paper or a proposal has them."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from massbench.output.text import Latex, escape, grid, number, prose, records, to_json

_LATEX_WIDTH, _LATEX_ROWS = 100, 36  # what a page holds, in characters and in rows
_NUCLIDE = re.compile(r"(?<= )(\d{1,3})(?=[A-Z][a-z]{0,2}(?:[ ,;]|\. |\.$))")
_NUMBER = re.compile(r"([+-]?[\d.]+(?:\(\d+\))?)([#*?%]?)")


@dataclass(frozen=True)
class TextColumn:
    """A header, which `latex` stands for in LaTeX, and the cells under it."""

    header: str
    cells: Sequence[str]
    latex: str = ""
    right: bool = True


def nuclide_column(rows: Iterable[Mapping[str, str]], format: str) -> TextColumn:
    """The nuclides' names, in LaTeX with the mass number raised."""
    names = [row["nuclide"] for row in rows]
    if format == "latex":
        names = [Latex(re.sub(r"^(\d+)", r"$^{\1}$", name)) for name in names]
    return TextColumn("nuclide", names, "Nuclide", right=False)


def measurement(value: float | None, sigma: float | None, scale: float = 1) -> str:
    """-76.5466(20) MeV, times `scale`: to 1 keV, or to two digits of a smaller error."""
    if value is None:
        return ""
    digits = max(3, 1 - math.floor(math.log10(sigma))) if sigma else 3
    # A value that was given with fewer digits gets no zeros that it did not have.
    if digits > 3 and all(abs(round(x, digits - 1) - x) < 1e-10 for x in (value, sigma or 0)):
        digits -= 1
    error = f"({round(sigma * 10**digits)})" if sigma else ""
    return number(value * scale, digits - round(math.log10(scale))) + error


def signed(value: float | None, digits: int) -> str:
    """A figure with its sign, empty if there is none."""
    return "" if value is None else f"{value:+z.{digits}f}"


def captioned(
    caption: str,
    groups: Sequence[Sequence[TextColumn]],
    notes: Iterable[str],
    format: str,
    width: int,
) -> str:
    """A table between its caption and its notes, folded between `groups` if it is too wide.

    The first group is repeated in each part. A column with nothing in it is left out.
    """
    first, *others = ([c for c in group if any(c.cells)] for group in groups)
    room = {"table": width, "latex": _LATEX_WIDTH}.get(format, math.inf)
    parts = [list(first)]
    for group in filter(None, others):
        if len(parts[-1]) > len(first) and sum(map(_size, parts[-1] + group)) - 2 > room:
            parts.append(list(first))
        parts[-1] += group
    if format == "latex":
        return "\n\n".join(_floats(" ".join([caption, *notes]), parts))
    tables = [_grid(part, slice(None), format) for part in parts]
    blocks = [prose([caption], format, width), *tables, prose(notes, format, width)]
    return "\n\n".join(filter(None, blocks))


def json_with(frame: pd.DataFrame, **others: pd.DataFrame) -> str:
    """A result's JSON, with further tables beside its rows."""
    more = {name: records(other) for name, other in others.items()}
    return json.dumps(json.loads(to_json(frame)) | more, allow_nan=False)


def _size(column: TextColumn) -> int:
    return max(map(len, [column.header, *column.cells])) + 2


def _grid(columns: Sequence[TextColumn], rows: slice, format: str) -> str:
    headers = [Latex(c.latex) if c.latex and format == "latex" else c.header for c in columns]
    typeset = _typeset if format == "latex" else str
    cells = zip(*([typeset(cell) for cell in c.cells[rows]] for c in columns), strict=True)
    return grid(headers, list(cells), [c.right for c in columns], format)


def _typeset(cell: str) -> str:
    """A number in mathematics, where its minus sign is no hyphen."""
    found = _NUMBER.fullmatch(cell)
    return Latex(f"${found[1]}${escape(found[2], 'latex')}") if found else cell


def _floats(caption: str, parts: Sequence[Sequence[TextColumn]]) -> Iterator[str]:
    text = _NUCLIDE.sub(r"$^{\1}$", escape(caption, "latex"))
    text = re.sub(r"(?<=[ (])sigma(?=[ :)])", r"$\\sigma$", text)
    style = r"\medskip\centering\small\renewcommand{\arraystretch}{1.2}"
    for part in parts:
        for top in range(0, len(part[0].cells), _LATEX_ROWS):
            table = _grid(part, slice(top, top + _LATEX_ROWS), "latex")
            lines = [r"\begin{table}[htbp]", rf"\caption{{{text}}}", style, table]
            # LaTeX can hold only a few floats that wait for their page.
            page_break = [r"\clearpage"] if top else []
            yield "\n".join([*page_break, *lines, r"\end{table}"])
            text = "Continued."


def figure_float(file: str, caption: str = "") -> list[str]:
    """The lines that show a figure's file; none for SVG, which LaTeX cannot include."""
    if file.endswith(".svg"):
        return []
    size = r"width=\linewidth,height=0.85\textheight,keepaspectratio"
    lines = [r"\begin{figure}[htbp]\centering", rf"\includegraphics[{size}]{{{file}}}"]
    if caption:
        lines.append(rf"\caption{{{escape(caption, 'latex')}}}")
    return [*lines, r"\end{figure}"]


def article(body: Iterable[str]) -> str:
    """A whole LaTeX document with these lines in it."""
    head = [r"\documentclass{article}", r"\usepackage[margin=1.5cm,bottom=2cm]{geometry}"]
    head += [r"\usepackage{graphicx}", r"\begin{document}"]
    return "\n".join([*head, *body, r"\end{document}", ""])
