"""What is registered, and the measurements themselves."""

from collections.abc import Iterator

import pandas as pd

from massbench.api.arguments import Plugins, Tables, registry_with
from massbench.data.catalogue import edition_entries
from massbench.data.datasets import DataSpec, load_dataset
from massbench.data.store import locate
from massbench.discovery.registry import BUILT_IN, Registry
from massbench.predictions.columns import mass_columns

_COLUMNS = [
    "kind",
    "name",
    "provider",
    "state",
    "coverage",
    "family",
    "fitted_to",
    "reference",
    "note",
]


def listing(*, tables: Tables = None, plugins: Plugins = None) -> pd.DataFrame:
    """A row for each model, learner, benchmark and edition, and for each fault of a plugin."""
    registry, _ = registry_with(tables, plugins)
    return pd.DataFrame(_rows(registry), columns=_COLUMNS).replace("", None)


def _rows(registry: Registry) -> Iterator[dict[str, str]]:
    def row(kind: str, name: str, default: bool, **more: str) -> dict[str, str]:
        provider = registry.providers.get((kind, name), BUILT_IN)
        named_only = {} if default else {"state": "only when named"}
        return (
            {"kind": kind, "name": name, "provider": provider, "state": "ready"} | more | named_only
        )

    for name, model in registry.models.items():
        yield row(
            "model",
            name,
            model.default,
            state=model.state,
            coverage=model.coverage,
            family=model.family,
            fitted_to="each split" if model.refits else str(model.edition or "unknown"),
            reference=model.reference,
            note=model.note,
        )
    for name, learner in registry.learners.items():
        yield row("learner", name, learner.default, reference=learner.reference)
    for name, benchmark in registry.benchmarks.items():
        yield row("benchmark", name, benchmark.default, reference=benchmark.description)
    for name, entry in edition_entries().items():
        source = entry.bundled or entry.download
        coverage = f"{source.nuclei} nuclei" if source else ""
        state, reference = locate(entry).state, str(entry.reference)
        yield row("edition", name, True, state=state, coverage=coverage, reference=reference)
    for plugin, cause in registry.problems:
        yield row("plugin", plugin, True, provider=plugin, state="failed", note=cause)


def measurements(data: DataSpec | None = None) -> pd.DataFrame:
    """The masses of an edition (AME2020 by default) or a file, with estimates flagged."""
    masses = load_dataset(data).masses
    columns = mass_columns(
        masses.z, masses.n, masses.binding_energy, masses.sigma_at(masses.z, masses.n)
    )
    return pd.DataFrame(columns | {"estimated": masses.estimated})
