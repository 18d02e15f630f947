"""The built-in export formats. Each module here defines one, as `EXPORTER`."""

from importlib import import_module
from pkgutil import iter_modules

import massbench


@massbench.hookimpl
def massbench_exporters() -> list[massbench.Exporter]:
    return [import_module(f"{__name__}.{found.name}").EXPORTER for found in iter_modules(__path__)]
