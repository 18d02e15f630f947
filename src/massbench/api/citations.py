"""BibTeX for what a result rests on."""

from collections.abc import Iterable, Sequence

import pandas as pd

from massbench.api.arguments import Plugins, Tables, as_list, registry_with
from massbench.data.catalogue import edition_entries
from massbench.data.datasets import Dataset
from massbench.discovery.choosing import choose_learner, choose_model, members_of
from massbench.discovery.registry import Registry
from massbench.errors import InputError, unknown
from massbench.models.interfaces import Component
from massbench.output.bibliography import Bibliography, bibliography
from massbench.output.record import run_of

Cited = str | int | Component


def citations(
    used: pd.DataFrame | Cited | Sequence[Cited] | None = None,
    *,
    tables: Tables = None,
    plugins: Plugins = None,
) -> str:
    """BibTeX for the models, learners and AME editions behind a result, each paper once.

    Parameters
    ----------
    used : DataFrame, name, year, Model, Learner or a list of the last four, optional
        A result of `compare` or `predict`, or what to cite. By default, all that is registered.
    tables, plugins : optional
        Your own, as for `compare`. One with a `reference` and no `bibtex` gets a ``@misc`` entry.

    Returns
    -------
    str
        The text of a ``.bib`` file.

    Examples
    --------
    >>> import massbench
    >>> print(massbench.citations("dz28"), end="")
    @article{dz28,
      author = {Duflo, J. and Zuker, A. P.},
      title = {{Microscopic mass formulas}},
      journal = {Phys. Rev. C},
      volume = {52},
      pages = {R23--R27},
      year = {1995},
      doi = {10.1103/PhysRevC.52.R23},
    }
    """
    if isinstance(used, pd.DataFrame):
        if "bibtex" not in (run := run_of(used)):
            raise InputError("this DataFrame is not a result of compare or predict")
        works = [("", entry, "") for entry in run["bibtex"]]
    else:
        registry, own = registry_with(tables, plugins)
        named = as_list(used) or [*registry.models, *registry.learners, *edition_entries()]
        works = [work for item in (*named, *own) for work in _works(registry, item)]
    return "\n".join(f"{entry}\n" for entry in bibliography(works).entries)


def bibliography_of(components: Iterable[Component], datasets: Iterable[Dataset]) -> Bibliography:
    """The entries for a run, with their keys by each component's name and each dataset's label."""
    measurements = [(dataset.label, dataset.bibtex, "") for dataset in datasets]
    return bibliography([*map(_work, components), *measurements])


def _work(component: Component) -> tuple[str, str, str]:
    return component.name, component.bibtex, component.reference


def _works(registry: Registry, item: Cited) -> list[tuple[str, str, str]]:
    if not isinstance(item, Component):
        spec, editions = str(item), edition_entries()
        name = spec.partition(":")[0].strip().lower()
        if edition := editions.get(name, editions.get(f"ame{name}")):
            return [(edition.name, edition.bibtex, "")]
        if registry.is_taken("model", name) or spec in registry.models:
            item = choose_model(registry, spec)
        elif registry.is_taken("learner", name) or spec in registry.learners:
            item = choose_learner(registry, spec)
        else:
            known = [*registry.models, *registry.learners, *editions]
            raise unknown("model, learner or edition", spec, known)
    return [_work(component) for component in (item, *members_of(registry, item))]
