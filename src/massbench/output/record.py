"""The record of a run, which a result carries as `attrs["run"]`. No other module touches that."""

from collections.abc import Mapping
from typing import Any, TypeAlias, TypeVar

import pandas as pd

Record: TypeAlias = dict[str, Any]
"""Plain values, as JSON holds them."""

Frame = TypeVar("Frame", bound=pd.DataFrame)


def with_run(frame: Frame, run: Mapping[str, Any]) -> Frame:
    """The frame itself, now carrying this record in place of any other."""
    frame.attrs["run"] = dict(run)
    return frame


def run_of(frame: pd.DataFrame) -> Record:
    """The record that a result carries, empty if it has none."""
    run: Record = frame.attrs.get("run", {})
    return run


def problems_of(frame: pd.DataFrame) -> list[str]:
    """A line for whatever failed in the run."""
    return list(run_of(frame).get("problems", ()))
