"""Run every model × learner on every trial, and rank them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from massbench.models.interfaces import Learner, Model
from massbench.running.cache import key_for
from massbench.running.schedule import Job
from massbench.running.workers import Result
from massbench.scoring.eligibility import Entrant, enter
from massbench.scoring.leaderboard import Board, rank
from massbench.scoring.outcome import run_row
from massbench.scoring.trial import Trial

_FITS_IN_A_BLEND = 15


def hold_contest(
    trials: Mapping[str, Trial],
    pairs: Sequence[tuple[Model, Learner]],
    members_of: Callable[[Model, Learner], list[Model]],
    seeds: int,
    common: bool,
    run: Callable[[Sequence[Job]], list[Result]],
) -> dict[str, Board]:
    """A board for each trial. All rows go to `run` at once, to keep the workers busy."""
    wanted = [members_of(*pair) for pair in pairs]
    entrants = {
        name: [enter(*pair, members, trial) for pair, members in zip(pairs, wanted, strict=True)]
        for name, trial in trials.items()
    }
    jobs = {
        (name, i): _job(entrant, trials[name], seeds)
        for name, field in entrants.items()
        for i, entrant in enumerate(field)
        if entrant.status == "ok"
    }
    results = dict(zip(jobs, run(list(jobs.values())), strict=True))
    return {
        name: rank(trials[name], field, [results.get((name, i)) for i in range(len(field))], common)
        for name, field in entrants.items()
    }


def _job(entrant: Entrant, trial: Trial, seeds: int) -> Job:
    model, learner, members = entrant.model, entrant.learner, entrant.members
    seeds = seeds if any(component.random for component in (model, learner, *members)) else 1
    data = [(fold.train.checksum, fold.test.checksum) for fold in trial.folds]
    known = trial.known.checksum if trial.known else None
    inputs = (trial.folds, trial.test, trial.known, seeds, trial.in_sample)
    return Job(
        task=partial(run_row, model, learner, members, *inputs),
        key=key_for((model, learner, *members), "row", data, known, seeds, trial.in_sample),
        fits=len(trial.folds) * seeds * (learner.corrects + _FITS_IN_A_BLEND * model.combines),
    )
