"""The record of a run, which a result carries as `attrs["run"]`. No other module touches that."""

from collections.abc import Iterable, Mapping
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


def runs_of(run: Record) -> list[Record]:
    """The records that were joined into this one, or else itself."""
    return list(run.get("runs", [run] if run else []))


def joined(records: Iterable[Record]) -> Record:
    """One record for several leaderboards' runs, which keeps each of them whole under `runs`.

    Lists and mappings are united. Any other value is None unless all runs agree on it.
    """
    runs = list({run["id"]: run for record in records for run in runs_of(record)}.values())
    if len(runs) < 2:
        return runs[0] if runs else {}
    whole: Record = {}
    for key in dict.fromkeys(key for run in runs for key in run):
        first, *others = values = [run[key] for run in runs if key in run]
        if isinstance(first, dict):
            whole[key] = {name: item for value in values for name, item in value.items()}
        elif isinstance(first, list):
            whole[key] = list(dict.fromkeys(item for value in values for item in value))
        else:
            whole[key] = first if all(value == first for value in others) else None
    return whole | {"runs": runs}
