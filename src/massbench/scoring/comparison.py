"""Run every model × learner on every trial, and rank them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

from massbench.models.interfaces import Learner, Model
from massbench.running.cache import key_for
from massbench.running.failure import Failure
from massbench.running.schedule import Job, Runner
from massbench.scoring import leaks, storage
from massbench.scoring.board import Row, Summary
from massbench.scoring.eligibility import Candidate, Eligibility, admit, eligibility
from massbench.scoring.evaluation import Method
from massbench.scoring.exposure import editions_at_hand
from massbench.scoring.notes import Status
from massbench.scoring.ranking import rank
from massbench.scoring.scores import Scorer
from massbench.scoring.workload import Evaluation

K = TypeVar("K")


class RowResult(NamedTuple):
    """A row and what its fits came to, or None if it was not run."""

    candidate: Candidate
    result: Evaluation | Failure | None


@dataclass(frozen=True)
class Comparison:
    """The rows to be compared, and how to run them."""

    pairs: Sequence[tuple[Model, Learner]]
    members: Sequence[Sequence[Model]]
    """For each pair, the models that it asks to combine."""
    seeds: int
    common: bool
    run: Runner
    use_cache: bool

    def on(self, scorers: Mapping[str, Scorer]) -> dict[str, tuple[list[Row], Summary]]:
        """Each trial's ranked rows and summary. All run at once, to keep the workers busy."""
        keys = {name: self._key(scorer) for name, scorer in scorers.items()}
        stored = {name: storage.load(keys[name], scorer) for name, scorer in scorers.items()}
        boards = {name: board for name, board in stored.items() if board}
        pending = {name: scorer for name, scorer in scorers.items() if name not in boards}

        for name, row_results in self.row_results(pending).items():
            candidates, results = zip(*row_results, strict=True)
            boards[name] = rank(pending[name], candidates, results, self.common)
            storage.store(keys[name], *boards[name])
        return {name: boards[name] for name in scorers}

    def row_results(
        self,
        scorers: Mapping[str, Scorer],
        wanted: Callable[[str, Candidate], bool] = lambda trial, candidate: True,
    ) -> dict[str, list[RowResult]]:
        """The rows that are `wanted` in each trial, run but not yet ranked."""
        candidates = {
            name: [candidate for candidate in own if wanted(name, candidate)]
            for name, own in self._candidates(scorers).items()
        }
        results = self._results(
            {
                (name, i): candidate.method.job(scorers[name].work, self.seeds)
                for name, i, candidate in _in_running_order(candidates)
            }
        )
        return {
            name: [RowResult(candidate, results.get((name, i))) for i, candidate in enumerate(own)]
            for name, own in candidates.items()
        }

    @cached_property
    def _editions(self) -> tuple[int, ...]:
        return editions_at_hand()

    @cached_property
    def _all_members(self) -> dict[str, Model]:
        return {member.name: member for members in self.members for member in members}

    def _key(self, scorer: Scorer) -> str | None:
        """The cache key of a whole board."""
        chosen = {id(part): part for pair in self.pairs for part in pair}.values()
        # A table that is missing has no fingerprint, and needs none.
        parts = [
            replace(part, fingerprint="missing")
            if isinstance(part, Model) and not part.available
            else part
            for part in (*chosen, *self._all_members.values())
        ]
        rules = storage.identity(scorer) if self.use_cache else None
        return rules and key_for(parts, "board", rules, self.seeds, self.common, self._editions)

    def _results(self, jobs: Mapping[K, Job], what: str = "rows") -> dict[K, Evaluation | Failure]:
        results = self.run(list(jobs.values()), what=what) if jobs else []
        return {
            key: result if isinstance(result, Failure) else Evaluation(**result)
            for key, result in zip(jobs, results, strict=True)
        }

    def _candidates(self, scorers: Mapping[str, Scorer]) -> dict[str, list[Candidate]]:
        members, candidates = self._screened_members(scorers), {}
        for name, scorer in scorers.items():
            trial = scorer.trial
            candidates[name] = [
                admit(
                    m, learner, eligibility(m, trial, self._editions), wanted, members[name], trial
                )
                for (m, learner), wanted in zip(self.pairs, self.members, strict=True)
            ]
        return candidates

    def _screened_members(self, scorers: Mapping[str, Scorer]) -> dict[str, dict[str, Eligibility]]:
        """Each member is tried alone first, since a mixture would hide a leak in one of them."""
        members = self._all_members
        judged = {
            name: {m.name: eligibility(m, scorer.trial, self._editions) for m in members.values()}
            for name, scorer in scorers.items()
        }
        jobs = {
            (name, member.name): Method(member).job(scorer.work, self.seeds)
            for name, scorer in scorers.items()
            for member in members.values()
            if member.available and not judged[name][member.name].exclusion
        }
        for (name, member), found in self._results(jobs, "members of blends").items():
            if isinstance(found, Evaluation):
                declared = judged[name][member]
                why = leaks.exclusion(members[member], declared.seen, scorers[name].trial, found)
                judged[name][member] = replace(declared, exclusion=why)
        return judged


def _in_running_order(
    candidates: Mapping[str, Sequence[Candidate]],
) -> list[tuple[str, int, Candidate]]:
    """Slow combinations first. Then each learner's rows together, so that they can share work."""
    runnable = [
        (name, i, candidate)
        for name, rows in candidates.items()
        for i, candidate in enumerate(rows)
        if candidate.status is Status.OK
    ]
    return sorted(runnable, key=lambda r: (not r[2].model.combines, r[0], r[2].learner.name))
