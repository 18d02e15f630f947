"""The rules of fair play that follow from what a model declares: its edition and its family."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from massbench.models.interfaces import Learner, Model
from massbench.scoring.evaluation import Method
from massbench.scoring.exposure import SEEN_SHARE, seen_share
from massbench.scoring.notes import Note, Reason, Status
from massbench.scoring.trial import Trial

LEARNED_THESE = Note(Reason.MEMORISED, "its local correction has learned these nuclei")
NEEDS_EDITION = Note(
    Reason.MEMORISED,
    "it has learned masses one by one, from an unknown edition: state it, as in FILE:edition=2016, "
    "or declare refits=True if it uses only the masses that it is handed",
)


@dataclass(frozen=True)
class Eligibility:
    """Whether one model may be ranked in one trial, or be a member of another there."""

    seen_share: float | None
    """The share of the test nuclei that its authors had; None if that is not known."""
    exclusion: Note | None = None
    """Why it may not, if so."""

    @property
    def seen(self) -> bool | None:
        """Whether it has seen the test nuclei; None if that is not known."""
        return None if self.seen_share is None else self.seen_share > SEEN_SHARE


@dataclass(frozen=True)
class Candidate:
    """One row of a leaderboard, before it is run."""

    model: Model
    learner: Learner
    members: tuple[Model, ...]
    seen_test: bool | None
    notes: tuple[Note, ...]
    status: Status = Status.OK

    @property
    def method(self) -> Method:
        """What is to be fitted."""
        return Method(self.model, self.learner if self.learner.corrects else None, self.members)


def eligibility(model: Model, trial: Trial, editions: tuple[int, ...]) -> Eligibility:
    """Judge a model by its family and its edition, given the `editions` at hand."""
    if trial.truth:
        related = model.family == trial.truth.family
        return Eligibility(0, Note(Reason.FAMILY, "of the truth's family") if related else None)
    if not trial.has_truth or (model.refits and model.edition is None):
        return Eligibility(0)
    if model.edition is None:
        return Eligibility(None, NEEDS_EDITION if model.local_correction else None)
    exposed = Eligibility(seen_share(model.edition, trial.test, editions))
    if trial.in_sample:
        memorised = model.local_correction and exposed.seen is not False
        return replace(exposed, exclusion=LEARNED_THESE) if memorised else exposed
    seen = Note(Reason.SEEN, f"has seen the test nuclei (edition {model.edition})")
    return replace(exposed, exclusion=seen) if exposed.seen else exposed


def admit(
    model: Model,
    learner: Learner,
    own: Eligibility,
    wanted: Sequence[Model],
    theirs: Mapping[str, Eligibility],
    trial: Trial,
) -> Candidate:
    """Decide whether a row runs, with which of the `wanted` members, and what to say of it."""
    members = tuple(member for member in wanted if not theirs[member.name].exclusion)
    shares = [own.seen_share, *(theirs[member.name].seen_share for member in members)]
    most = max(share or 0 for share in shares)
    seen = True if most > SEEN_SHARE else None if None in shares else False

    def stopped(status: Status, reason: str) -> Candidate:
        return Candidate(model, learner, members, seen, (Note(Reason.OTHER, reason),), status)

    for needed in (model, *members):
        if not needed.available:
            whose = "" if needed is model else f"member {needed.name}: "
            return stopped(Status.UNAVAILABLE, f"{whose}{needed.state}: {needed.remedy}")
    if learner.corrects and not model.takes_learners:
        return stopped(Status.SKIPPED, "takes no further learner")
    if learner.corrects and trial.in_sample and own.exclusion:
        return stopped(Status.SKIPPED, own.exclusion.text)
    if wanted and not members:
        return stopped(Status.SKIPPED, "this split allows none of its members")

    notes = [own.exclusion or _exposure_note(seen, most), *_caveats(model, learner, members, trial)]
    if dropped := ", ".join(member.name for member in wanted if theirs[member.name].exclusion):
        notes.append(Note(Reason.MEMBERS, f"runs without {dropped}"))
    return Candidate(model, learner, members, seen, tuple(filter(None, notes)))


def _exposure_note(seen: bool | None, share: float) -> Note | None:
    if seen is None:
        return Note(Reason.UNKNOWN_EDITION, "edition unknown, so it may have seen the test nuclei")
    if seen:
        return Note(Reason.IN_SAMPLE, "fitted to these nuclei")
    if round(share, 2):
        return Note(Reason.PARTLY_SEEN, f"fitted to about {share:.0%} of the test nuclei")
    return None


def _caveats(
    model: Model, learner: Learner, members: Sequence[Model], trial: Trial
) -> Iterator[Note]:
    for part in (model, learner, *members):
        subject = "" if part is model else part.name
        if set(part.guided_by) & set(trial.known_as):
            yield Note(Reason.GUIDED, "this test guided its design, so it is not blind", subject)
        if isinstance(part, Model) and part.partial:
            yield Note(Reason.PARTIAL_TABLE, f"scored on the bundled part: {part.state}", subject)
