"""From the options that predict, driplines, sample and export share, to sources of masses."""

from collections.abc import Sequence
from typing import Any, TypedDict, Unpack

from massbench.api.arguments import Plugins, Tables, as_list, registry_with
from massbench.api.record import provenance
from massbench.data.catalogue import edition_entries
from massbench.data.datasets import Dataset, DataSpec, load_dataset
from massbench.discovery.choosing import choose_learner, choose_model, members_of
from massbench.errors import InputError, UnavailableError, require_within, unknown
from massbench.models.interfaces import Learner, Model
from massbench.models.table import UncertainLookup
from massbench.predictions.source import MassSource
from massbench.progress import log

DEFAULT_MODEL, DEFAULT_LEARNER = "blend", "none"


class SourceOptions(TypedDict, total=False):
    """The keywords of every call that predicts."""

    learner: str | Learner
    data: DataSpec | None
    tables: Tables
    plugins: Plugins
    seed: int
    cache: bool


def mass_sources(
    models: str | Model | Sequence[str | Model] | None, **options: Unpack[SourceOptions]
) -> list[MassSource]:
    """A source for each model and each of the user's tables, or with neither, for blend."""
    for key in options.keys() - SourceOptions.__optional_keys__:
        raise unknown("keyword", key, sorted(SourceOptions.__optional_keys__))
    seed = options.get("seed", 0)
    require_within("seed", seed, 0, 2**31 - 1)
    registry, own = registry_with(options.get("tables"), options.get("plugins"))
    learner = choose_learner(registry, options.get("learner", DEFAULT_LEARNER))
    data = load_dataset(options.get("data"))

    sources = {}
    for spec in [*as_list(models), *own] or [DEFAULT_MODEL]:
        is_edition = (
            isinstance(spec, str) and f"ame{spec.lower().removeprefix('ame')}" in edition_entries()
        )
        evaluation = load_dataset(str(spec)) if is_edition else None
        model = _as_model(evaluation) if evaluation else choose_model(registry, spec)
        members = members_of(registry, model, learner)
        for needed in (model, *members):
            if not needed.available:
                raise UnavailableError(f"{needed.name}: {needed.state}. Run: {needed.remedy}")
            if needed.partial:
                log.warning("%s: %s. For all of it: %s", needed.name, needed.state, needed.remedy)
        # Beside models that take the learner, one that declines it stands as it is.
        own_learner = learner if model.takes_learners else registry.learners[DEFAULT_LEARNER]
        sources[model.name] = MassSource(
            model,
            own_learner,
            members,
            data,
            seed,
            options.get("cache", True),
            evaluation,
        )
    if learner.corrects and not any(source.learner.corrects for source in sources.values()):
        raise InputError(
            f"{', '.join(sources)} takes no learner: drop --learner, or try --model dz28"
        )
    return list(sources.values())


def one_source(model: str | Model | None, **options: Unpack[SourceOptions]) -> MassSource:
    """The same, where only one makes sense."""
    first, *others = mass_sources(model, **options)
    if others and model is None:
        raise InputError(f"this takes one model at a time: add --model {first.model.name}")
    return first


def source_record(sources: Sequence[MassSource]) -> dict[str, Any]:
    """The `run` of a prediction."""
    used = [part for s in sources for part in (s.model, s.learner, *s.members)]
    datasets = [source.evaluation or source.data for source in sources]
    return {"data": sources[0].data.label, "seed": sources[0].seed} | provenance(used, datasets)


def _as_model(evaluation: Dataset) -> Model:
    return Model(
        evaluation.label.lower(),
        UncertainLookup(evaluation.masses),
        fingerprint=evaluation.checksum,
        takes_learners=False,
    )
