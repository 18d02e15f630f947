"""Fair ranks: rows are compared only on nuclei that all of them cover."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from massbench.physics.arrays import Bools, Floats
from massbench.running.failure import Failure
from massbench.scoring import leaks
from massbench.scoring import statistics as stats
from massbench.scoring.board import Forecast, Row, Summary, best_first
from massbench.scoring.eligibility import Candidate
from massbench.scoring.notes import Note, Reason, Status
from massbench.scoring.scores import Scorer
from massbench.scoring.trial import Trial
from massbench.scoring.workload import Evaluation

_NOTHING_SHARED = Note(Reason.NOTHING_SHARED, "the chosen rows share no test nucleus")


def rank(
    scorer: Scorer,
    candidates: Sequence[Candidate],
    results: Sequence[Evaluation | Failure | None],
    common: bool,
) -> tuple[list[Row], Summary]:
    """Score and rank, best first. A result is None for a row that was not run."""
    trial = scorer.trial
    least = 0 if common else trial.min_coverage
    rows = [judged(*pair, trial, least) for pair in zip(candidates, results, strict=True)]
    evaluations = {
        i: result
        for i, result in enumerate(results)
        if isinstance(result, Evaluation) and rows[i].status is Status.OK
    }
    shared = np.ones(len(trial.cases), bool)
    for i, found in evaluations.items():
        if common or may_rank(rows[i]):
            shared &= stats.covered(found.error)

    for i, found in evaluations.items():
        covered = stats.covered(found.error)
        comparable = shared.any() and covered[shared].all()
        if not shared.any() and may_rank(rows[i]):
            rows[i] = replace(rows[i], notes=(_NOTHING_SHARED, *rows[i].notes))
        rows[i] = scorer.score(rows[i], found, shared if comparable else covered)
    rows = sorted(_placed(rows, scorer.resampler, shared), key=best_first)
    return rows, _summary(rows, trial, shared)


def may_rank(row: Row) -> bool:
    """Whether it has scores, and no note that bars it."""
    return row.status is Status.OK and not any(note.reason.bars_rank for note in row.notes)


def judged(
    candidate: Candidate, result: Evaluation | Failure | None, trial: Trial, least: float
) -> Row:
    """The row with its status, and with every reason why it may not be ranked."""
    names = (candidate.model.name, candidate.learner.name)
    row = Row(*names, candidate.status, candidate.notes, candidate.seen_test)
    if result is None:
        return row
    if isinstance(result, Failure):
        return replace(row, status=Status.FAILED, notes=(Note(Reason.OTHER, result.cause),))
    covered = stats.covered(result.error)
    if not covered.any():
        nothing = Note(Reason.COVERAGE, "covers no test nucleus")
        return replace(row, status=Status.SKIPPED, notes=(nothing,))
    if may_rank(row) and (why := leaks.exclusion(candidate.model, row.seen_test, trial, result)):
        # What it declared of its data no longer counts for anything.
        declared = (Reason.UNKNOWN_EDITION, Reason.IN_SAMPLE, Reason.PARTLY_SEEN)
        row = replace(row, notes=(why, *(n for n in row.notes if n.reason not in declared)))
        if why.reason is Reason.LEAK and not trial.truth:
            row = replace(row, seen_test=True)
    if covered.mean() < least:
        gap = Note(Reason.COVERAGE, f"covers {covered.sum()} of {len(covered)} test nuclei")
        row = replace(row, notes=(gap, *row.notes))
    return row


def _errors_on(row: Row, cases: Bools) -> Floats:
    assert row.errors
    return row.errors.error[:, cases]


def _placed(rows: Sequence[Row], resampler: stats.Resampler, shared: Bools) -> list[Row]:
    """The rows with their ranks, each tested against the best one of known edition."""
    ranked = [row for row in rows if may_rank(row)]
    figures = sorted(row.rms for row in ranked)
    known = (row for row in ranked if row.seen_test is not None)
    leader = min(known, key=lambda row: (row.rms, row.name), default=None)

    def place(row: Row) -> Row:
        p_value, tied = None, True if leader else None
        if leader and row is not leader:
            p_value = resampler.p_value(_errors_on(row, shared), _errors_on(leader, shared), shared)
            tied = p_value >= stats.SIGNIFICANCE
        return replace(
            row,
            rank=figures.index(row.rms) + 1,
            scores={**row.scores, "n_ranked": row.n, "rms_ranked": row.rms},
            p_value=p_value,
            tied_with_leader=tied,
        )

    return [place(row) if may_rank(row) else row for row in rows]


def _summary(rows: Sequence[Row], trial: Trial, shared: Bools) -> Summary:
    cases = trial.cases
    if not any(row.rank for row in rows):
        return Summary(len(cases), stats.rms(cases.sigma), n_repeats=cases.repeats)
    leader = next((row for row in rows if row.leads), None)
    return Summary(
        n_test=len(cases),
        rms_experimental=stats.rms(cases.sigma[shared]),
        n_ranked=int(shared.sum()),
        n_tied=sum(bool(row.tied_with_leader) and not row.leads for row in rows),
        n_repeats=cases.repeats,
        reference=_forecast(trial, shared, leader),
    )


def _forecast(trial: Trial, shared: Bools, leader: Row | None) -> Forecast | None:
    if trial.estimates is None:
        return None
    cases = trial.cases
    errors = trial.estimates.masses.at(cases.z, cases.n) - cases.true
    both = shared & np.isfinite(errors)
    if not both.any():
        return None
    return Forecast(
        name=trial.estimates.label,
        n=int(both.sum()),
        rms=stats.rms(errors[both]),
        mean_error=float(errors[both].mean()),
        rms_leader=stats.rms(_errors_on(leader, both)) if leader else None,
    )
