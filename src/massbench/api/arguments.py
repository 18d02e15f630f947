"""What one call works with: the installed plugins, plus the user's own tables and files."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from massbench.discovery.registry import Registry, discover
from massbench.errors import InputError
from massbench.models.interfaces import Model
from massbench.models.table import table
from massbench.options import split_file_options
from massbench.progress import log

TableSpec: TypeAlias = str | Path | pd.DataFrame | Model
"""`[NAME=]FILE[:key=value,...]`, a DataFrame, or what `massbench.table` gives."""
Tables: TypeAlias = TableSpec | Sequence[TableSpec] | Mapping[str, TableSpec] | None
Plugins: TypeAlias = str | Path | Sequence[str | Path] | None


def as_list(items: Any) -> list[Any]:
    """Let one item stand for a list of one, and None for an empty list."""
    if items is None:
        return []
    many = isinstance(items, Iterable) and not isinstance(items, str | pd.DataFrame)
    return list(items) if many else [items]


def registry_with(tables: Tables = None, plugins: Plugins = None) -> tuple[Registry, list[Model]]:
    """The registry with the user's tables and plugins in it, and those tables as models."""
    registry = discover(as_list(plugins))
    named: list[tuple[str | None, Any]]
    named = (
        list(tables.items())
        if isinstance(tables, Mapping)
        else [(None, t) for t in as_list(tables)]
    )
    return registry, [add_table(registry, spec, name) for name, spec in named]


def add_table(registry: Registry, spec: TableSpec, name: str | None = None) -> Model:
    """Register a user's table or model, under another name if its own is taken."""
    model = _as_model(spec, name)
    if registry.is_taken("model", model.name):
        suffixed = (f"{model.name}-{number}" for number in count(2))
        free = next(name for name in suffixed if not registry.is_taken("model", name))
        log.warning("the name %s is taken, so your table is %s", model.name, free)
        # Named after a known model, it is most likely a version of it.
        twin = next((m for m in registry.models.values() if m.name == model.name.lower()), None)
        model = replace(model, name=free, family=model.family or (twin.family if twin else ""))
    registry.add("model", model, "your table")
    return registry.models[model.name]


def _as_model(spec: TableSpec, name: str | None) -> Model:
    if isinstance(spec, Model):
        return replace(spec, name=name or spec.name)
    if not isinstance(spec, str):
        return table(spec, name)
    path, options = split_file_options(spec)
    if "=" in str(path) and not path.exists():
        name, _, rest = spec.partition("=")
        if not name.strip():
            raise InputError(f"table {spec!r} has an empty name: write NAME=FILE, or FILE alone")
        path, options = split_file_options(rest)
    return table(path, options.pop("name", name), **options)
