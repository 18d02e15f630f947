"""The record of a run: what is needed to repeat it, and to cite it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from typing import Any

from massbench.api.citations import bibliography_of
from massbench.data.datasets import Dataset
from massbench.discovery.choosing import members_of
from massbench.discovery.registry import Registry
from massbench.models.interfaces import Component, Learner, Model
from massbench.output.record import Record
from massbench.output.text import plain
from massbench.running.environment import versions
from massbench.scoring.board import Board, Row, Summary
from massbench.scoring.columns import STANDARD
from massbench.scoring.scores import Scorer


def provenance(components: Iterable[Component], datasets: Iterable[Dataset]) -> Record:
    """Versions, checksums and references of all that was used."""
    used = [c for c in components if not isinstance(c, Model) or c.available]
    data = list(datasets)
    checksums = {c.name: c.checksum for c in used if isinstance(c, Model) and c.checksum}
    return {
        "versions": dict(versions()),
        "checksums": checksums | {dataset.label: dataset.checksum for dataset in data},
        "references": {c.name: c.reference for c in used if c.reference},
        "bibtex": list(bibliography_of(used, data).entries),
    }


def run_record(
    registry: Registry,
    pairs: Sequence[tuple[Model, Learner]],
    scorers: Mapping[str, Scorer],
    boards: Mapping[str, tuple[Sequence[Row], Summary]],
    options: Mapping[str, Any],
) -> Record:
    """The `run` of a leaderboard."""
    chosen = list({id(component): component for pair in pairs for component in pair}.values())
    trials = [scorer.trial for scorer in scorers.values()]
    used = [*chosen, *members_of(registry, *chosen), *(t.truth for t in trials if t.truth)]
    models = [component for component in chosen if isinstance(component, Model)]
    benchmarks = {name: _about(scorer, boards[name][1]) for name, scorer in scorers.items()}
    recorded = {key: value for about in benchmarks.values() for key, value in about.items()}
    scores = [
        f"{name} {scorers[name].trial.test.checksum} {row.name} {row.rank} {row.rms:.9f}"
        for name, (rows, _) in boards.items()
        for row in rows
    ]
    return {
        "id": run_id(sorted(scores)),
        "split": recorded.get("split"),
        "truth": recorded.get("truth"),
        **options,
        "benchmarks": benchmarks,
        "titles": {
            "models": {model.name: model.title for model, _ in pairs if model.title},
            "learners": {learner.name: learner.title for _, learner in pairs if learner.title},
        },
        "unavailable": {m.name: m.remedy for m in models if not m.available},
        "partial": {m.name: m.remedy for m in models if m.partial},
        "damaged": [m.name for m in models if "damaged" in m.state],
        "model_notes": {m.name: m.note for m in models if m.note and m.available},
        **provenance(used, [dataset for trial in trials for dataset in trial.datasets]),
    }


def run_id(content: object) -> str:
    """What tells one run's rows from another's, once they are in the same frame."""
    return f"run-{sha256(repr(content).encode()).hexdigest()[:8]}"


def _about(scorer: Scorer, summary: Summary) -> Record:
    trial = scorer.trial
    # A plugin's record may hold paths, arrays or NaN.
    text = json.dumps(dict(trial.record), default=plain, skipkeys=True)
    own: Record = json.loads(text, parse_constant=lambda _: None)
    added = [
        column for column in scorer.columns.values() if column is not STANDARD.get(column.name)
    ]
    return {
        **own,
        "heading": trial.heading,
        "notes": list(trial.notes),
        **({"truth": trial.truth.name} if trial.truth else {}),
        "superlative": trial.superlative,
        "quantity": trial.observable.name if trial.observable else Board.quantity,
        "columns": [column.declaration() for column in added],
        **summary.record(),
    }
