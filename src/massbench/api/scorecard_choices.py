"""What a scorecard is of, which tests it runs, and who the rivals can be."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from massbench.analysis.scorecard.card import CardTest, Rivals
from massbench.api.arguments import Plugins, Tables, add_table, as_list, registry_with
from massbench.discovery.choosing import choose_benchmark, choose_learner, choose_model
from massbench.discovery.registry import BUILT_IN, Registry
from massbench.errors import InputError, PluginError, UnavailableError, listed, unknown
from massbench.models.interfaces import Learner, Model
from massbench.options import exists, split_file_options
from massbench.scoring.board import NO_LEARNER
from massbench.scoring.trial import Benchmark

ModelOrFile: TypeAlias = str | Path | pd.DataFrame | Model

# `mlp` is left out: it is slow, and follows no one paper.
METHODS = ("rbf", "krr", "krr-oe", "gk", "xgboost")
BLEND = "blend"


def _time_split(before: int, after: int) -> tuple[str, str]:
    return f"AME{before} to {after}", f"trained on AME{before}, tested on what is new in AME{after}"


# By benchmark: its title and its description.
TESTS: dict[str, tuple[str, str]] = {
    "rms:split=2020:2026": _time_split(2020, 2026),
    "rms": (
        "AME2016 to 2020",
        "trained on the nuclei of AME2016 at their AME2020 values, tested on the rest of AME2020",
    ),
    "rms:split=2012:2016": _time_split(2012, 2016),
    "rms:split=2003:2012": _time_split(2003, 2012),
    "rms:split=1995:2020": _time_split(1995, 2020),
    "alpha": ("Alpha decay", "the alpha-decay energies that are measured although neither mass is"),
    "rim": ("Chain ends", "the last four neutron numbers at both ends of each chain, held out"),
    "cv": ("Cross-validation", "five folds of AME2020"),
    "random:repeats=3": (
        "Random splits",
        "three splits of AME2020 that test on 20% each, with a learning curve on the first",
    ),
    "distance": (
        "Far from data",
        "agreement with a model that stands in for experiment, up to 30 neutrons out",
    ),
    "regularity": (
        "Regularity",
        "the Garvey-Kelson residual up to 20 neutrons past the data; regular need not be right",
    ),
}


def choose_model_and_learner(
    spec: ModelOrFile, learner: str | Learner, tables: Tables, plugins: Plugins
) -> tuple[Registry, Model, Learner]:
    """The model for a name, a table's or plugin's file or an object, and its learner."""
    if isinstance(spec, Learner):
        raise InputError(
            f"{spec.name} is a learner: name the model that it corrects, "
            "as in scorecard('dz28', learner=...)"
        )
    if not isinstance(spec, ModelOrFile) or (isinstance(spec, str) and not spec.strip()):
        raise InputError(
            "a scorecard is of one model: give its name, its table's or plugin's file, "
            "a DataFrame or a Model"
        )
    registry, own = registry_with(tables, [*as_list(plugins), *plugin_file(spec)])
    if files := plugin_file(spec):
        model = _only_model(registry, files[0])
    elif isinstance(spec, str) and not _is_file(registry, spec):
        model = choose_model(registry, spec)
    else:
        # A file that is given as a table too keeps the options that it has there.
        given = zip(as_list(tables), own, strict=True)
        same = [
            m for t, m in given if isinstance(t, str) and split_file_options(t)[0] == _path(spec)
        ]
        model = same[0] if same else add_table(registry, spec)
    if not model.available:
        raise UnavailableError(f"{model.name}: {model.state}. Run: {model.remedy}")
    corrector = choose_learner(registry, learner)
    if corrector.corrects and not model.takes_learners:
        raise InputError(f"{model.name} takes no further learner: leave {corrector.name} out")
    if corrector is learner and corrector.name in (NO_LEARNER, *METHODS):
        registry.require_free("learner", corrector.name, InputError)
    return registry, model, corrector


def plugin_file(spec: ModelOrFile) -> list[Path]:
    """The model's file if that is a plugin, or else nothing."""
    return [path] if (path := _path(spec)) and path.suffix == ".py" else []


def _path(spec: ModelOrFile) -> Path | None:
    return Path(spec) if isinstance(spec, str | Path) else None


def _is_file(registry: Registry, spec: str) -> bool:
    """A known name comes before a file of that name."""
    name = spec.partition(":")[0]
    if name.lower() in map(str.lower, registry.models) or spec in registry.models:
        return False
    if exists(split_file_options(spec)[0]) or re.search(r"[./\\=]", name) or name == "-":
        return True
    if registry.is_taken("learner", name):
        raise InputError(
            f"{name} is a learner: name the model that it corrects, "
            f"as in massbench scorecard dz28 --learner {spec}"
        )
    raise unknown("model or file", name, registry.models)


def _only_model(registry: Registry, path: Path) -> Model:
    file = path.expanduser().resolve().name
    own = [key for key, provider in registry.providers.items() if provider == file]
    models = [name for kind, name in own if kind == "model"]
    if len(models) == 1:
        return registry.models[models[0]]
    if any(plugin == file for plugin, _ in registry.problems):
        raise PluginError(f"{path} could not be loaded, so there is nothing to score")
    if models:
        raise InputError(
            f"{path} has the models {listed(models)}: name one, "
            f"as in massbench scorecard {models[0]} --plugin {path}"
        )
    learner = next((name for kind, name in own if kind == "learner"), "NAME")
    raise InputError(
        f"{path} has no model: for a learner, name the model that it corrects, "
        f"as in massbench scorecard dz28 --plugin {path} --learner {learner}"
    )


def choose_tests(
    registry: Registry, specs: Sequence[str | Benchmark], plugins: Sequence[str | Path]
) -> list[CardTest]:
    """Those named; or else the standard ones, with those of `plugins` and of installed packages."""
    files = {Path(plugin).expanduser().resolve().name for plugin in plugins}
    added = [
        benchmark
        for name, benchmark in registry.benchmarks.items()
        if (provider := registry.providers["benchmark", name]) in files
        or (provider != BUILT_IN and benchmark.default)
    ]
    tests: dict[str, CardTest] = {}
    for spec in specs or [*TESTS, *added]:
        benchmark = choose_benchmark(registry, spec)
        standard = TESTS.get(benchmark.name) if isinstance(spec, str) else None
        title, description = standard or (benchmark.name, "")
        tests.setdefault(benchmark.name, CardTest(benchmark, title, description))
    return list(tests.values())


def published_rivals(registry: Registry) -> Rivals:
    """The built-in models and methods, downloaded or not."""
    models = [
        model
        for name, model in registry.models.items()
        if registry.providers["model", name] == BUILT_IN and not model.combines
    ]
    methods = [registry.learners[name] for name in METHODS]
    return Rivals(models, methods, registry.models[BLEND], registry.learners[NO_LEARNER])
