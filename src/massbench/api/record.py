"""The record of a run: what is needed to repeat it, and to cite it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from massbench.data.datasets import Dataset
from massbench.discovery.choosing import members_of
from massbench.discovery.registry import Registry
from massbench.models.interfaces import Component, Learner, Model
from massbench.running.environment import versions
from massbench.scoring.leaderboard import Board
from massbench.scoring.trial import Trial


def provenance(components: Iterable[Component], datasets: Iterable[Dataset]) -> dict[str, Any]:
    """Versions, checksums and references of all that was used."""
    used = [c for c in components if not isinstance(c, Model) or c.available]
    data = list(datasets)
    checksums = {c.name: c.checksum for c in used if isinstance(c, Model) and c.checksum}
    bibtex = [c.bibtex for c in used] + [dataset.bibtex for dataset in data]
    return {
        "versions": dict(versions()),
        "checksums": checksums | {dataset.label: dataset.checksum for dataset in data},
        "references": {c.name: c.reference for c in used if c.reference},
        "bibtex": list(dict.fromkeys(filter(None, bibtex))),
    }


def run_record(
    registry: Registry,
    pairs: Sequence[tuple[Model, Learner]],
    trials: Mapping[str, Trial],
    boards: Mapping[str, Board],
    options: Mapping[str, Any],
) -> dict[str, Any]:
    """The `run` of a leaderboard."""
    chosen = list({id(component): component for pair in pairs for component in pair}.values())
    members = members_of(registry, *chosen)
    truths = [trial.truth for trial in trials.values() if trial.truth]
    models = [component for component in chosen if isinstance(component, Model)]
    recorded = {key: value for trial in trials.values() for key, value in trial.record.items()}
    datasets = [dataset for trial in trials.values() for dataset in trial.datasets]
    return {
        "split": recorded.get("split"),
        "truth": recorded.get("truth"),
        **options,
        "benchmarks": {
            name: {"heading": trial.heading, "notes": list(trial.notes), **trial.record}
            | boards[name].summary
            for name, trial in trials.items()
        },
        "unavailable": {m.name: m.remedy for m in models if not m.available},
        "partial": {m.name: m.remedy for m in models if m.partial},
        "damaged": [m.name for m in models if "damaged" in m.state],
        "model_notes": {m.name: m.note for m in models if m.note and m.available},
        **provenance([*chosen, *members, *truths], datasets),
    }
