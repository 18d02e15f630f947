"""Puts the page together."""

import json
import re
from collections.abc import Sequence
from importlib.resources import files
from string import Template
from typing import Any

import pandas as pd

from massbench.data.datasets import Dataset
from massbench.output.report.boards import board_content
from massbench.output.report.masses import mass_content
from massbench.predictions.source import MassSource
from massbench.predictions.surface import Surface

_SCRIPTS = ("common.js", "boards.js", "masses.js", "chart.js", "main.js")
_SEGMENT = r"""(?:[^\s/\\'":]+|[\w-]+(?: [\w-]+)+)"""
_FOLDERS = re.compile(rf"(?<![\w/<.])(?:[A-Za-z]:\\|~/|/)(?:{_SEGMENT}[/\\]+)+")


def render_report(
    board: pd.DataFrame, charts: Sequence[tuple[MassSource, Surface]], data: Dataset
) -> str:
    """The page for a result of `compare` and its rows' masses."""
    from plotly.offline import get_plotlyjs

    content = _without_folders(board_content(board) | mass_content(charts, data))
    text = json.dumps(content, allow_nan=False, default=lambda value: value.item())
    return Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        plotly=get_plotlyjs(),
        content=text.replace("<", r"\u003c"),  # so that no name can end its script element
        scripts="\n".join(map(_asset, _SCRIPTS)),
    )


def _asset(name: str) -> str:
    return (files("massbench.output.report") / name).read_text("utf-8")


def _without_folders(value: Any) -> Any:
    """The page is made to be passed on, so a path keeps only its file's name."""
    if isinstance(value, dict):
        return {_without_folders(key): _without_folders(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_folders(item) for item in value]
    return _FOLDERS.sub("", value) if isinstance(value, str) else value
