"""From what a user types to a model or learner with its parameters set."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TypeVar

from massbench.data.catalogue import edition_entries
from massbench.discovery.registry import Registry
from massbench.errors import InputError, unknown
from massbench.models.interfaces import Component, Learner, Model
from massbench.models.parameters import (
    configure,
    defaults,
    member_names,
    parameter_values,
    with_settings,
)
from massbench.models.regressor import import_regressor
from massbench.options import parse_options
from massbench.physics.observables import Observable
from massbench.scoring.trial import Benchmark

T = TypeVar("T")
C = TypeVar("C", bound=Component)


def find(kind: str, name: str, known: Mapping[str, T]) -> T:
    """Look a name up, in any letter case."""
    for candidate, item in known.items():
        if candidate.lower() == name.strip().lower():
            return item
    raise unknown(kind, name, known)


def choose_model(registry: Registry, spec: str | Model) -> Model:
    """The model for `name` or `name:key=value,...`."""
    if isinstance(spec, Model):
        model = replace(spec, family=(spec.family or spec.name).lower())
    elif not isinstance(spec, str):
        raise InputError(
            f"a model is a name or a Model, not a {type(spec).__name__}: "
            "make one with massbench.formula or massbench.table"
        )
    elif spec.lower() in edition_entries():
        raise InputError(
            f"{spec} is an edition of measurements, not a model: "
            "to train or test on it, give its year in --split or --data"
        )
    else:
        model = _choose("model", spec, registry.models)
    members_of(registry, model)
    return model


def choose_learner(registry: Registry, spec: str | Learner) -> Learner:
    """The learner for a name or a regressor's import path, either with `:key=value,...`."""
    if isinstance(spec, Learner):
        return spec
    if not isinstance(spec, str):
        raise InputError(
            f"a learner is a name or a Learner, not a {type(spec).__name__}: "
            "make one with massbench.regressor(name, its class, **parameters)"
        )
    name, _, options = spec.partition(":")
    if "." in name and not registry.is_taken("learner", name):
        return import_regressor(name, parse_options(options), label=spec)
    return _choose("learner", spec, registry.learners)


def choose_benchmark(registry: Registry, spec: str | Benchmark) -> Benchmark:
    """The benchmark for `name` or `name:key=value,...`, whose keys are keywords of its `pose`."""
    if isinstance(spec, Benchmark):
        return spec
    name, _, settings = _text("benchmark", spec).partition(":")
    benchmark, options = find("benchmark", name, registry.benchmarks), parse_options(settings)
    if not options:
        return benchmark
    known = defaults(benchmark.pose, handed=1)
    values = parameter_values(benchmark.name, known, getattr(benchmark, "limits", {}), options)
    pose = partial(benchmark.pose, **values)
    return replace(benchmark, name=with_settings(benchmark.name, options), pose=pose)


def choose_observable(registry: Registry, spec: str | Observable) -> Observable:
    """The observable of this name, or the user's own."""
    if not isinstance(spec, Observable):
        return find("observable", _text("observable", spec), registry.observables)
    if registry.observables.get(spec.name) != spec:
        registry.require_free("observable", spec.name, InputError)
    return spec


def members_of(registry: Registry, *components: Component) -> list[Model]:
    """The models that these components ask for, before a split's rules have dropped any."""
    members: list[Model] = []
    for component in (component for component in components if component.combines):
        plain = {name: model for name, model in registry.models.items() if not model.combines}
        names = member_names(component) or [name for name in plain if plain[name].available]
        members += [find("member", name, plain) for name in names]
    return list({member.name: member for member in members}.values())


def _text(kind: str, spec: object) -> str:
    if not isinstance(spec, str):
        raise InputError(f"give the {kind}'s name or a massbench.{kind.title()}, not {spec!r}")
    return spec


def _choose(kind: str, spec: str, known: Mapping[str, C]) -> C:
    if spec in known:
        return known[spec]
    name, _, options = spec.partition(":")
    return configure(find(kind, name, known), parse_options(options))
