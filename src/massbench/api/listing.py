"""What is registered, and the measurements themselves."""

from collections.abc import Iterator, Mapping
from enum import Enum

import pandas as pd

from massbench.api.arguments import Plugins, Tables, registry_with
from massbench.data.catalogue import edition_entries
from massbench.data.datasets import DataSpec, load_dataset
from massbench.data.store import locate
from massbench.discovery.registry import BUILT_IN, Registry
from massbench.models.interfaces import Component
from massbench.models.parameters import defaults
from massbench.predictions.columns import mass_columns
from massbench.scoring.columns import STANDARD
from massbench.scoring.metrics import Metric

_COLUMNS = ["kind", "name", "provider", "state", "coverage", "family", "fitted_to", "reference"]
_COLUMNS += ["note", "title", "parameters", "description"]


def listing(*, tables: Tables = None, plugins: Plugins = None) -> pd.DataFrame:
    """All that is registered, and each fault of a plugin.

    Parameters
    ----------
    tables, plugins : optional
        Your own, as for `compare`.

    Returns
    -------
    DataFrame
        A row for each. `kind` is ``model``, ``learner``, ``benchmark``, ``observable``, ``metric``,
        ``exporter``, ``edition`` or, for a fault, ``plugin``.

    Examples
    --------
    >>> import massbench
    >>> massbench.listing().set_index("name").parameters["krr"]
    'sigma=2.38, ridge=0.3'
    """
    registry, _ = registry_with(tables, plugins)
    return pd.DataFrame(_rows(registry), columns=_COLUMNS).replace("", None)


def _rows(registry: Registry) -> Iterator[dict[str, str]]:
    def row(kind: str, name: str, default: bool = True, **more: str) -> dict[str, str]:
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
            note=model.note,
            **_about(model),
        )
    for name, learner in registry.learners.items():
        yield row("learner", name, learner.default, **_about(learner))
    for name, benchmark in registry.benchmarks.items():
        parameters = _settings(defaults(benchmark.pose, handed=1))
        yield row(
            "benchmark",
            name,
            benchmark.default,
            description=benchmark.description,
            parameters=parameters,
        )
    for name, observable in registry.observables.items():
        yield row("observable", name, title=observable.label, description=observable.description)
    built_in = [column for column in STANDARD.values() if isinstance(column, Metric)]
    for metric in (*built_in, *registry.metrics.values()):
        yield row("metric", metric.name, title=metric.header, description=metric.help)
    for name, exporter in registry.exporters.items():
        yield row("exporter", name, description=exporter.description)
    for name, entry in edition_entries().items():
        source = entry.bundled or entry.download
        coverage = f"{source.nuclei} nuclei" if source else ""
        state, reference = locate(entry).state, str(entry.reference)
        yield row(
            "edition", name, state=state, coverage=coverage, reference=reference, title=entry.title
        )
    for plugin, cause in registry.problems:
        yield row("plugin", plugin, provider=plugin, state="failed", note=cause)


def _about(component: Component) -> dict[str, str]:
    return {
        "title": component.title or component.name,
        "reference": component.reference,
        "parameters": _settings(defaults(component.fit)),
    }


def _settings(values: Mapping[str, object]) -> str:
    return ", ".join(f"{k}={v.value if isinstance(v, Enum) else v}" for k, v in values.items())


def measurements(data: DataSpec | None = None) -> pd.DataFrame:
    """The masses of an AME edition or a file.

    Parameters
    ----------
    data : int, str, Path or DataFrame, optional
        An edition, a file, or both, as in ``"2020+new.csv"``. The default is AME2020.

    Returns
    -------
    DataFrame
        A row for each nuclide, in MeV. `estimated` flags the AME's ``#`` values.

    Examples
    --------
    >>> import massbench
    >>> len(massbench.measurements(1995))
    2931
    """
    masses = load_dataset(data, training=False).masses
    columns = mass_columns(
        masses.z, masses.n, masses.binding_energy, masses.sigma_at(masses.z, masses.n)
    )
    return pd.DataFrame(columns | {"estimated": masses.estimated})
