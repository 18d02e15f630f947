"""Every table of the manifest as a model, and their mean."""

import massbench
from massbench_plugins.mean import mean_of


@massbench.hookimpl
def massbench_models() -> list[massbench.Model]:
    tables = [massbench.catalogue_model(entry) for entry in massbench.table_entries().values()]
    return [*tables, mean_of(tables)]
