"""Puts the page together."""

import json
from collections.abc import Mapping
from importlib.resources import files
from string import Template
from typing import Any

from massbench.output.plots.style import COLOURS
from massbench.output.report.folders import without_folders
from massbench.output.report.packing import deflated

# They are joined into one module, in this order.
_SCRIPTS = "common unpack boards curves nuclides chart chain explorer main"


def render_report(content: Mapping[str, Any]) -> str:
    """The page for what `board_content` and `mass_content` gave."""
    from plotly.offline import get_plotlyjs

    text = json.dumps(
        without_folders({**content, "colours": COLOURS}),
        allow_nan=False,
        separators=(",", ":"),
        default=lambda value: value.item(),
    )
    return Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        plotly=deflated(get_plotlyjs().encode()),
        content=text.replace("<", r"\u003c"),  # so that no name can end its script element
        scripts="\n".join(_asset(f"{name}.js") for name in _SCRIPTS.split()),
    )


def _asset(name: str) -> str:
    return (files("massbench.output.report") / name).read_text("utf-8")
