"""BibTeX for what a result rests on."""

from collections.abc import Sequence

import pandas as pd

from massbench.api.arguments import Plugins, as_list, registry_with
from massbench.data.catalogue import edition_entries
from massbench.discovery.choosing import choose_learner, choose_model, members_of
from massbench.errors import InputError


def citations(
    used: pd.DataFrame | str | Sequence[str] | None = None, *, plugins: Plugins = None
) -> str:
    """BibTeX for the tables and editions behind a result of `compare` or `predict`.

    Given names instead, it is for those models and editions; given nothing, for all of them.
    """
    if isinstance(used, pd.DataFrame):
        if "run" not in used.attrs:
            raise InputError("this DataFrame is not a result of compare or predict")
        entries = used.attrs["run"]["bibtex"]
    else:
        registry, _ = registry_with(plugins=plugins)
        editions, entries = edition_entries(), []
        for name in as_list(used) or [*registry.models, *editions]:
            if edition := editions.get(name.lower()):
                entries.append(edition.bibtex)
            elif registry.is_taken("learner", name):
                entries.append(choose_learner(registry, name).bibtex)
            else:
                model = choose_model(registry, name)
                entries += [m.bibtex for m in (model, *members_of(registry, model)) if m.bibtex]
    return "".join(f"{entry}\n\n" for entry in dict.fromkeys(entries) if entry).removesuffix("\n")
