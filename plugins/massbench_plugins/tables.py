"""Every table of the manifest, as a model."""

import massbench


@massbench.hookimpl
def massbench_models() -> list[massbench.Model]:
    return [massbench.catalogue_model(entry) for entry in massbench.table_entries().values()]
