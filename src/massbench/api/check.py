"""Whether a table, model or learner keeps the rules."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from massbench.api.arguments import Plugins, as_list
from massbench.checks.findings import Finding
from massbench.checks.leaks import undeclared_reads
from massbench.checks.reads import watch_reads
from massbench.checks.suite import check_code, check_table
from massbench.checks.under_test import ComponentUnderTest
from massbench.data.datasets import load_dataset
from massbench.discovery.choosing import choose_learner, choose_model, members_of
from massbench.discovery.registry import BUILT_IN, Registry, discover
from massbench.errors import InputError, unknown
from massbench.models.interfaces import Component, Learner, Model
from massbench.models.table import table
from massbench.options import split_file_options

_Row: TypeAlias = tuple[str, str, str, str]
_IMPORT_PATH = re.compile(r"(?:\w+\.)+[A-Z]\w*[a-z]\w*|(?:\w+\.){2,}[A-Z]\w*")


def check(
    target: str | Path | pd.DataFrame | Model | Learner, *, plugins: Plugins = None
) -> pd.DataFrame:
    """Try a table, model or learner against the rules that a fair score rests on.

    Parameters
    ----------
    target : str, Path, DataFrame, Model or Learner
        A model or learner, or its name with any parameters; a single-file plugin; or a table, as
        ``FILE[:key=value,...]`` or a DataFrame.
    plugins : path or list of paths, optional
        Single-file plugins that provide the named model or learner.

    Returns
    -------
    DataFrame
        A row for each rule: its `subject`, `check`, `status` (ok, remark or failed) and `message`.

    Examples
    --------
    >>> import massbench
    >>> findings = massbench.check("bw2")
    >>> findings["status"].unique().tolist()
    ['ok']
    """
    return pd.DataFrame(_rows(target, plugins), columns=["subject", "check", "status", "message"])


def _rows(target: str | Path | pd.DataFrame | Model | Learner, plugins: Plugins) -> Iterator[_Row]:
    if isinstance(target, pd.DataFrame):
        return _table(target, {})
    files: list[str | Path] = as_list(plugins)
    if isinstance(target, Component):
        return _components(discover(files), [target])
    path, options = split_file_options(str(target))
    if path.suffix == ".py":
        return _plugin(path, files)
    if isinstance(target, str) and not path.is_file():
        registry, name = discover(files), target.partition(":")[0]
        found: list[Component] = []
        if registry.is_taken("model", name):
            found.append(choose_model(registry, target))
        if registry.is_taken("learner", name) or _IMPORT_PATH.fullmatch(name):
            found.append(choose_learner(registry, target))
        if found:
            return _components(registry, found)
        if not re.search(r"[./\\]", name):
            raise unknown("model, learner or file", name, [*registry.models, *registry.learners])
    return _table(path, options)


def _table(source: Path | pd.DataFrame, options: dict[str, str]) -> Iterator[_Row]:
    try:
        model, reading = table(source, **options), Finding("ok", "it can be read")
    except InputError as refusal:
        # What the reader's guard refuses is the very thing to look into.
        try:
            model = table(source, **options | {"guard": "off"})
        except InputError:
            raise refusal from None
        reading = Finding("failed", f"other commands refuse it: {refusal}")
    yield model.name, "reading", *reading
    for name, finding in check_table(ComponentUnderTest(model, load_dataset().masses.measured())):
        yield model.name, name, *finding


def _plugin(path: Path, others: list[str | Path]) -> Iterator[_Row]:
    with watch_reads() as reads:
        registry, file = discover([*others, path]), path.resolve().name
    own = [key for key, provider in registry.providers.items() if provider == file]
    components: list[Component] = [registry.models[name] for kind, name in own if kind == "model"]
    components += [registry.learners[name] for kind, name in own if kind == "learner"]

    causes = [cause for plugin, cause in registry.problems if plugin == file]
    causes += filter(None, (undeclared_reads(component, reads) for component in components))
    for cause in causes or ([] if own else ["it provides nothing: return a model or a learner"]):
        yield file, "loading", "failed", cause
    if own:
        provides = ", ".join(f"the {kind} {name}" for kind, name in own)
        yield file, "loading", "ok", f"it provides {provides}"
    yield from _components(registry, components)


def _components(registry: Registry, components: Iterable[Component]) -> Iterator[_Row]:
    measured = load_dataset().masses.measured()
    for component in components:
        tested = ComponentUnderTest(component, measured, members_of(registry, component))
        key = "model" if isinstance(component, Model) else "learner", component.name.split(":")[0]
        for name, finding in check_code(tested, apart=registry.providers.get(key) != BUILT_IN):
            yield component.name, name, *finding
