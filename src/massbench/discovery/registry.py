"""Everything that plugins provide. A broken plugin costs only itself."""

import hashlib
import importlib.util
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

import pluggy

from massbench.data.catalogue import edition_entries
from massbench.discovery import hooks
from massbench.errors import InputError, PluginError, describe, unknown
from massbench.exporting.exporter import Exporter
from massbench.files import note_input
from massbench.models.interfaces import Component, Learner, Model
from massbench.physics.observables import OBSERVABLES, Observable
from massbench.progress import log, plugin_code
from massbench.scoring.metrics import Metric
from massbench.scoring.trial import Benchmark

KINDS: dict[str, type] = {
    "model": Model,
    "learner": Learner,
    "benchmark": Benchmark,
    "observable": Observable,
    "metric": Metric,
    "exporter": Exporter,
}
BUILT_IN = "massbench"
FILE_MODULE_PREFIX = "massbench_file_"
# An observable's column stands beside these in a prediction.
_COLUMNS = ["nuclide", "z", "n", "a", "binding_energy", "mass_excess", "sigma", "model", "learner"]
_COLUMNS += ["distance", "source", "estimated", "estimated_differences"]


@dataclass
class Registry:
    """What the plugins provide, by name."""

    models: dict[str, Model] = field(default_factory=dict)
    learners: dict[str, Learner] = field(default_factory=dict)
    benchmarks: dict[str, Benchmark] = field(default_factory=dict)
    observables: dict[str, Observable] = field(default_factory=dict)
    metrics: dict[str, Metric] = field(default_factory=dict)
    exporters: dict[str, Exporter] = field(default_factory=dict)
    providers: dict[tuple[str, str], str] = field(default_factory=dict)
    """By (kind, name): the distribution or file that it came from."""
    problems: list[tuple[str, str]] = field(default_factory=list)
    """(plugin, cause) for each fault found in loading."""

    def is_taken(self, kind: str, name: str) -> bool:
        """Whether the name is in use, in any letter case."""
        reserved = {"model": edition_entries(), "observable": _COLUMNS}.get(kind, ())
        return name.lower() in (taken.lower() for taken in (*getattr(self, f"{kind}s"), *reserved))

    def require_free(self, kind: str, name: str, error: type[Exception] = PluginError) -> None:
        """Refuse a name that is in use, or whose column would pass for another's."""
        derived = name.lower().startswith(("measured_", "p_")) or name.lower().endswith("_sigma")
        if self.is_taken(kind, name) or (kind == "observable" and derived):
            raise error(f"the {kind} name {name!r} is taken: choose another")

    def add(self, kind: str, item: Any, provider: str) -> None:
        """Register one item of this kind."""
        if not isinstance(item, KINDS[kind]):
            wanted = KINDS[kind].__name__
            raise PluginError(f"gave a {type(item).__name__} where a massbench.{wanted} belongs")
        added: Any = item
        if not (isinstance(added.name, str) and added.name.strip()):
            raise PluginError(f"a {kind}'s name must be text, not {added.name!r}")
        self.require_free(kind, added.name)
        if isinstance(item, Model):
            if not isinstance(item.edition, int | None):
                raise PluginError(f"{item.name}: edition must be a year, not {item.edition!r}")
            added = replace(item, family=(item.family or item.name).lower())
        getattr(self, f"{kind}s")[added.name] = added
        self.providers[kind, added.name] = provider

    def report(self, plugin: str, error: BaseException) -> None:
        """Record a fault, and tell the user."""
        self.problems.append((plugin, describe(error)))
        log.error("plugin %s: %s", plugin, describe(error))


def discover(files: Iterable[str | Path] = ()) -> Registry:
    """Load the installed plugins, the built-in ones first, and then these single files."""
    paths = list(dict.fromkeys(Path(file).expanduser().resolve() for file in files))
    for path in paths:
        if not path.is_file() or path.suffix != ".py":
            raise InputError(f"plugin {path}: no such Python file")
        note_input(path)
    registry = Registry()
    for observable in OBSERVABLES.values():
        registry.add("observable", observable, BUILT_IN)
    installed = [(e.dist.name if e.dist else e.name, e) for e in entry_points(group="massbench")]
    # pluggy's own loader stops at the first broken import, so each is loaded under a guard here.
    for provider, entry in sorted(installed, key=lambda p: (p[0] != BUILT_IN, p[0], p[1].name)):
        _load(registry, provider, entry.load)
    for path in paths:
        _load(registry, path.name, partial(_import_file, path))
    return registry


def _import_file(path: Path) -> ModuleType:
    import cloudpickle

    name = FILE_MODULE_PREFIX + hashlib.sha256(bytes(path)).hexdigest()[:12]
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # it may import its neighbours, as a script would
    # Compiled afresh: a .pyc misses an edit that keeps the size within the same second.
    exec(compile(importlib.util.decode_source(path.read_bytes()), path, "exec"), vars(module))
    cloudpickle.register_pickle_by_value(module)  # workers do not have the file
    return module


def _load(registry: Registry, provider: str, load: Callable[[], object]) -> None:
    def guarded(step: Callable[[], Any]) -> Any:
        try:
            with plugin_code(f"plugin {provider}"):
                return step()
        except (Exception, SystemExit) as error:
            registry.report(provider, error)
            return None

    manager = pluggy.PluginManager("massbench")
    manager.add_hookspecs(hooks)
    plugin = guarded(load)
    if plugin is None or guarded(lambda: manager.register(plugin, provider)) is None:
        return
    guarded(lambda: _check_hooks(manager, plugin))
    source = guarded(lambda: "built in" if provider == BUILT_IN else _source_hash(plugin))
    for kind in KINDS:
        for item in guarded(partial(_call_hook, manager, kind)) or ():
            if isinstance(item, Component) and (provider == BUILT_IN or item.fingerprint):
                item = replace(item, fingerprint=f"{source} {item.fingerprint}")
            guarded(partial(registry.add, kind, item, provider))


def _call_hook(manager: pluggy.PluginManager, kind: str) -> list[Any]:
    hook = getattr(manager.hook, f"massbench_{kind}s")
    results = hook()
    if hook.get_hookimpls() and not results:
        raise PluginError(f"massbench_{kind}s returned nothing: return a list of {kind}s")
    return [item for r in results for item in (r if isinstance(r, Iterable) else [r])]


def _check_hooks(manager: pluggy.PluginManager, plugin: object) -> None:
    known = [f"massbench_{kind}s" for kind in KINDS]
    marked = [caller.name for caller in manager.get_hookcallers(plugin) or ()]
    try:
        manager.check_pending()
    except pluggy.PluginValidationError:
        raise unknown("hook", next(name for name in marked if name not in known), known) from None
    for name in known:
        if hasattr(plugin, name) and name not in marked:
            raise PluginError(f"{name} lacks the decorator @massbench.hookimpl")
    if not marked:
        raise PluginError(f"it has no hook: put @massbench.hookimpl on one of {', '.join(known)}")


def _source_hash(plugin: object) -> str:
    file = getattr(plugin, "__file__", None)
    return hashlib.sha256(Path(file).read_bytes()).hexdigest() if file else ""
