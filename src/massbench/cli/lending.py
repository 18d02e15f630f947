"""Groups of options that many commands take, each declared once."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from massbench.cli import shared
from massbench.cli.compare import compare

Keywords: TypeAlias = dict[str, Any]
"""What was typed for a group of options, as keywords of the API."""
Command: TypeAlias = Callable[..., None]

# The API's keyword for each option but --no-cache.
_FILES = {"table": "tables", "plugin": "plugins"}
_FIT = {"learner": "learner", "data": "data", **_FILES, "seed": "seed"}
_SELECTION = {
    **{name: f"{name}s" for name in ("model", "learner", "benchmark", "observable")},
    **_FILES,
    **{name: name for name in ("by", "split", "truth", "seeds", "common", "max_uncertainty")},
    **{name: name for name in ("data", "folds", "side", "bound", "max_distance", "fetch", "jobs")},
}


def _fit(
    learner: shared.OneLearner = "none",
    data: shared.Data = None,
    table: shared.Tables = None,
    plugin: shared.Plugins = None,
    seed: shared.Seed = 0,
    no_cache: shared.NoCache = False,
) -> None:
    """Only its signature is used."""


def with_fit_options(command: Command) -> Command:
    """Give a command the options of every call that predicts, in its first argument."""
    return _lend(_fit, _FIT, command)


def with_selection(command: Command) -> Command:
    """Give a command `compare`'s choice of rows and benchmarks, in its first argument."""
    return _lend(compare, _SELECTION, command)


def _lend(lender: Command, keywords: Mapping[str, str], command: Command) -> Command:
    """An option that the command declares itself is not lent."""
    _, *own = inspect.signature(command).parameters.values()
    lent = [name for name in keywords if name not in inspect.signature(command).parameters]

    def run(no_cache: bool, **given: Any) -> None:
        options = {keywords[name]: given.pop(name) for name in lent}
        command(options | {"cache": not no_cache}, **given)

    offered = inspect.signature(lender).parameters
    parameters = [*own, *(offered[name] for name in (*lent, "no_cache"))]
    run.__name__, run.__doc__ = command.__name__, command.__doc__
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    run.__dict__["__signature__"] = inspect.Signature(parameters)
    return run
