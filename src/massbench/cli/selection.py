"""Lends `compare`'s choice of rows and benchmarks to the commands that show them another way."""

import inspect
from collections.abc import Callable
from typing import Any

from massbench.cli.compare import compare

_KEYWORDS = {
    **{name: f"{name}s" for name in ("model", "learner", "benchmark", "table", "plugin")},
    "observable": "observables",
    "by": "by",
    **{name: name for name in ("split", "truth", "seeds", "common", "max_uncertainty", "data")},
    **{name: name for name in ("folds", "side", "bound", "max_distance", "fetch", "jobs")},
}

Command = Callable[..., None]


def with_selection(*without: str) -> Callable[[Command], Command]:
    """Give a command those options. It gets them in `selection`, as keywords of the API."""
    lent = [name for name in (*_KEYWORDS, "no_cache") if name not in without]

    def decorate(command: Command) -> Command:
        def run(**given: Any) -> None:
            selection = {_KEYWORDS[name]: given.pop(name) for name in lent if name in _KEYWORDS}
            selection["cache"] = not given.pop("no_cache")
            command(selection, **given)

        own = list(inspect.signature(command).parameters.values())[1:]
        parameters = [*own, *(inspect.signature(compare).parameters[name] for name in lent)]
        run.__name__, run.__doc__ = command.__name__, command.__doc__
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        run.__dict__["__signature__"] = inspect.Signature(parameters)
        return run

    return decorate
