"""The built-in benchmarks. Each module here defines one, as `BENCHMARK`."""

from importlib import import_module
from pkgutil import iter_modules

import massbench


@massbench.hookimpl
def massbench_benchmarks() -> list[massbench.Benchmark]:
    found = [import_module(f"{__name__}.{m.name}").BENCHMARK for m in iter_modules(__path__)]
    # Boards are printed in this order, and the test against new measurements comes first.
    return sorted(found, key=lambda benchmark: (benchmark.name != "rms", not benchmark.default))
