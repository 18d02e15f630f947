"""The chains, limits and new measurements that plots take."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from massbench.api.arguments import as_list
from massbench.data.datasets import Dataset, DataSpec
from massbench.errors import InputError
from massbench.output.plots.quantities import Limits
from massbench.physics.masses import MAX_N
from massbench.predictions.predictor import MassPredictor
from massbench.predictions.selection import Chain


def parse_chains(typed: str | int | Sequence[str | int] | None) -> list[Chain]:
    """The distinct chains in names such as `Sn`, and in ranges such as `Ni..Sn` or `N=50..82:2`."""
    chains = []
    for item in as_list(typed):
        if isinstance(item, pd.DataFrame | MassPredictor):
            raise InputError("name the chain first, as in plot_chain('Sn', predictions)")
        chains += _range(item) if isinstance(item, str) and ".." in item else [Chain.parse(item)]
    return list(dict.fromkeys(chains))


def check_limits(limits: Limits, name: str = "limits", positive: bool = False) -> None:
    """Refuse anything but None or two numbers in order."""
    if limits is None:
        return
    if not (np.shape(limits) == (2,) and np.isfinite(limits).all() and limits[0] < limits[1]):
        raise InputError(f"{name} must be two numbers, the lower first, not {limits}")
    if positive and limits[0] <= 0:
        raise InputError(f"{name} of a logarithmic scale must be above zero, not {limits}")


def read_new(data: Dataset, new: DataSpec) -> Dataset:
    """Measurements to draw beside `data`, with the masses that their differences give."""
    later = data.read_newer(new, training=False)
    if later.year or later.edition or not len(later.differences):
        return later
    return replace(later, masses=data.implied(later))


def _range(text: str) -> list[Chain]:
    ends, colon, step = (part.strip() for part in text.partition(":"))
    start, _, end = (part.strip() for part in ends.partition(".."))
    wrong = InputError(f"chains {text!r}: write a rising range such as Ni..Sn or N=50..82:2")
    if not start or not end or (colon and not (step.isdecimal() and int(step))):
        raise wrong
    first = Chain.parse(start)
    last = Chain(first.constant, int(end)) if end.isdecimal() else Chain.parse(end)
    if last.constant is not first.constant or not first.value <= last.value <= MAX_N:
        raise wrong
    values = range(first.value, last.value + 1, int(step or 1))
    return [Chain(first.constant, value) for value in values]
