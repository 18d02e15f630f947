"""Fit the model on each test, and then only those rivals that it may have to meet there."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from massbench.analysis.scorecard.card import Outcome, Rivals
from massbench.discovery.choosing import members_of
from massbench.discovery.registry import Registry
from massbench.models.interfaces import Learner, Model
from massbench.physics.arrays import Bools
from massbench.running.schedule import Runner
from massbench.scoring import statistics as stats
from massbench.scoring.comparison import Comparison, RowResult
from massbench.scoring.eligibility import eligibility
from massbench.scoring.exposure import editions_at_hand
from massbench.scoring.notes import Reason, Status
from massbench.scoring.ranking import judged, may_rank
from massbench.scoring.scores import Scorer
from massbench.scoring.trial import Trial
from massbench.scoring.workload import Evaluation

Pair: TypeAlias = tuple[Model, Learner]

BASES = 3
"""How many of a test's best published models each method corrects: one if it has several folds."""

_OUTCOMES = {Status.FAILED: Outcome.FAILED, Status.UNAVAILABLE: Outcome.UNAVAILABLE}


@dataclass(frozen=True)
class Fitter:
    """Runs other rows in each trial, all at once."""

    registry: Registry
    scorers: Mapping[str, Scorer]
    seeds: int
    run: Runner

    def __call__(self, wanted: Mapping[str, Iterable[Pair]]) -> dict[str, list[RowResult]]:
        """Each trial's entries, less those that their edition or family bars."""
        chosen = {
            trial: {_names(*pair): pair for pair in pairs if not self.bar(pair[0], trial)}
            for trial, pairs in wanted.items()
        }
        pairs = list({key: pair for own in chosen.values() for key, pair in own.items()}.values())
        members = [members_of(self.registry, *pair) for pair in pairs]
        return Comparison(pairs, members, self.seeds, True, self.run, False).row_results(
            {trial: self.scorers[trial] for trial in chosen},
            lambda trial, row: _names(row.model, row.learner) in chosen[trial],
        )

    def bar(self, model: Model, name: str) -> str:
        """Why the model's edition or family bars it from a trial, if they do."""
        trial = self.scorers[name].trial
        if (note := eligibility(model, trial, editions_at_hand()).exclusion) is None:
            return ""
        if trial.truth:
            return f"it is of the same family as {trial.truth.name}, which stands in for experiment"
        return f"it {note}" if note.reason is Reason.SEEN else str(note)


@dataclass
class Fits:
    """What came of it, by trial."""

    entries: dict[str, list[RowResult]] = field(default_factory=dict)
    """The model, and then every row that can be compared with it."""
    omitted: dict[str, tuple[Outcome, str]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def fit_all(model: Model, learner: Learner, rivals: Rivals, fit: Fitter) -> Fits:
    """The model first, since a test that it is barred from needs no rivals."""
    fits = Fits()
    for name, own in fit({name: [(model, learner)] for name in fit.scorers}).items():
        if not own:
            fits.omitted[name] = Outcome.BARRED, fit.bar(model, name)
        elif may_rank(row := judged(*own[0], fit.scorers[name].trial, 0)):
            fits.entries[name] = own
        else:
            why = next((note for note in row.notes if note.reason.bars_rank), row.notes[0])
            fits.omitted[name] = _OUTCOMES.get(row.status, Outcome.BARRED), str(why)
            if row.status in _OUTCOMES:
                fits.problems.append(f"{row.name}: {why}")

    def add(wanted: Mapping[str, Iterable[Pair]]) -> None:
        own = _names(model, learner)
        others = {name: [p for p in pairs if _names(*p) != own] for name, pairs in wanted.items()}
        for name, entries in fit(others).items():
            trial, earlier = fit.scorers[name].trial, list(fits.entries[name])
            for entry in entries:
                row = judged(*entry, trial, 0)
                if may_rank(row) and _covers_enough(entry, earlier, trial):
                    fits.entries[name].append(entry)
                elif row.status is Status.FAILED:
                    fits.problems.append(f"{row.name}: {row.notes[0]}")

    def corrected(name: str) -> list[Pair]:
        bases = _bases(fits.entries[name], fit.scorers[name].trial, rivals)
        return [(base, method) for base in bases for method in rivals.learners]

    add({name: [(m, rivals.no_learner) for m in (*rivals.models, model)] for name in fits.entries})
    add({name: [(rivals.blend, rivals.no_learner), *corrected(name)] for name in fits.entries})
    return fits


def _covers_enough(entry: RowResult, earlier: Sequence[RowResult], trial: Trial) -> bool:
    """A table may end a little short, where the trial allows. A method may lose no more nuclei."""
    if entry.candidate.learner.corrects:
        return bool(_covered(entry)[_shared(earlier)].all())
    return bool(_covered(entry)[_covered(earlier[0])].mean() >= trial.min_coverage)


def _bases(entries: Sequence[RowResult], trial: Trial, rivals: Rivals) -> list[Model]:
    """The published models that do best alone, and the one that the user's learner corrects."""
    published = {model.name for model in rivals.models}
    shared = _shared(entries)

    def rms(entry: RowResult) -> float:
        assert isinstance(entry.result, Evaluation)
        return stats.rms(entry.result.error[:, shared if shared.any() else _covered(entry)])

    alone = [entry for entry in entries if not entry.candidate.learner.corrects]
    ordered = [entry.candidate.model for entry in sorted(alone, key=rms)]
    best = [m for m in ordered if m.name in published][: BASES if len(trial.folds) == 1 else 1]
    own = entries[0].candidate
    return [*best, own.model] if own.learner.corrects and own.model.name in published else best


def _shared(entries: Sequence[RowResult]) -> Bools:
    return np.asarray(np.all([_covered(entry) for entry in entries], axis=0))


def _covered(entry: RowResult) -> Bools:
    assert isinstance(entry.result, Evaluation)
    return stats.covered(entry.result.error)


def _names(model: Model, learner: Learner) -> tuple[str, str]:
    return model.name, learner.name
