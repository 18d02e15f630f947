"""The rules of fair play: who has seen what, and who may be ranked or combined."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from massbench.data.catalogue import edition_entries
from massbench.data.datasets import known_by
from massbench.models.interfaces import Learner, Model
from massbench.physics.masses import Masses
from massbench.scoring.trial import Trial

SEEN_SHARE = 0.25
PART = "scored on the bundled part"


@dataclass(frozen=True)
class Standing:
    """Where a model stands in one trial."""

    seen: bool | None
    """Whether it has seen the test nuclei; None if that is not known."""
    bar: str = ""
    """Why it can be neither ranked nor a member of another, if so."""


@dataclass(frozen=True)
class Entrant:
    """One row of a leaderboard, before it is run."""

    model: Model
    learner: Learner
    members: tuple[Model, ...]
    standing: Standing
    notes: tuple[str, ...]
    status: str = "ok"


def standing(model: Model, trial: Trial) -> Standing:
    """Judge one model by its family and the edition that it was fitted to."""
    if trial.truth:
        return Standing(
            False, "of the truth's family" if model.family == trial.truth.family else ""
        )
    seen = False if model.refits else _has_seen(model.edition, trial.test)
    if trial.in_sample:
        memorised = model.local_correction and seen is not False
        return Standing(seen, "its local correction has learned these nuclei" if memorised else "")
    return Standing(seen, f"has seen the test nuclei (edition {model.edition})" if seen else "")


def enter(model: Model, learner: Learner, wanted: Sequence[Model], trial: Trial) -> Entrant:
    """Decide whether a row runs, with which of the `wanted` members, and what to say of it."""
    own = standing(model, trial)
    judged = [(member, standing(member, trial)) for member in wanted]
    members = tuple(member for member, theirs in judged if not theirs.bar)
    seen = {own.seen, *(theirs.seen for _, theirs in judged if not theirs.bar)}
    joint = Standing(True if True in seen else None if None in seen else False, own.bar)

    def stopped(status: str, reason: str) -> Entrant:
        return Entrant(model, learner, members, joint, (reason,), status)

    for needed in (model, *members):
        if not needed.available:
            whose = "" if needed is model else f"member {needed.name}: "
            return stopped("unavailable", f"{whose}{needed.state}: {needed.remedy}")
    if learner.corrects and not model.takes_learners:
        return stopped("skipped", "takes no further learner")
    if learner.corrects and trial.in_sample and own.bar:
        return stopped("skipped", own.bar)
    if wanted and not members:
        return stopped("skipped", "this split allows none of its members")

    dropped = ", ".join(member.name for member, theirs in judged if theirs.bar)
    notes = (
        own.bar,
        "fitted to these nuclei" if joint.seen and not own.bar else "",
        "edition unknown, so it may have seen the test nuclei" if joint.seen is None else "",
        f"{PART}: {model.state}" if model.partial else "",
        *(f"member {member.name}: {member.state}" for member in members if member.partial),
        f"runs without {dropped}" if dropped else "",
    )
    return Entrant(model, learner, members, joint, tuple(filter(None, notes)))


@lru_cache(maxsize=64)
def _has_seen(year: int | None, test: Masses) -> bool | None:
    if year is None:
        return None
    known = known_by(year)
    if known.masses.measured().holds(test.z, test.n).mean() > SEEN_SHARE:
        return True
    # An edition that is not at hand may have measured more.
    years = [entry.edition for entry in edition_entries().values()]
    missed = year > max(years) or any((known.year or 0) < other <= year for other in years)
    return None if missed else False
