"""What a scorecard comes to, in plain words."""

from collections.abc import Iterable, Iterator, Sequence

from massbench.analysis.scorecard.card import Omission, Outcome, Result, Role, Scorecard, is_guided
from massbench.analysis.scorecard.fitting import BASES
from massbench.analysis.scorecard.matches import LEAST_GAP
from massbench.errors import counted
from massbench.output.record import run_of
from massbench.scoring.board import Row, pair_name
from massbench.scoring.notes import Reason
from massbench.scoring.statistics import SIGNIFICANCE

IN_SAMPLE, GUIDED = "*", "†"
IN_SAMPLE_NOTE = (
    f"{IN_SAMPLE} In-sample: mass tables were fitted to these nuclei, which flatters them and all "
    "that is built on them."
)

RIVALS = {
    Role.TABLE: "the best published table",
    Role.METHOD: "the best published method",
    Role.BLEND: "blend",
    Role.UNCORRECTED: "the model without its learner",
}
_DID = {
    Outcome.WINS: "wins on {}",
    Outcome.LOSES: "loses on {}",
    Outcome.TIES: "cannot be told apart on {}",
    Outcome.UNPROVEN: "is ahead on {}, but may have seen those nuclei",
}
_OMITTED = {
    Outcome.BARRED: "Barred from",
    Outcome.UNAVAILABLE: "Not run on",
    Outcome.FAILED: "Failed on",
}
_CAVEATS = (Reason.PARTLY_SEEN, Reason.PARTIAL_TABLE, Reason.MEMBERS)


def name_of(card: Scorecard) -> str:
    """The model and its learner, as users type them."""
    return pair_name(card.model.name, card.learner.name)


def row_title(card: Scorecard, result: Result, row: Row) -> str:
    """A row's name in a paper, marked if the test guided its design."""
    return (card.title if row is result.own else row.title) + guided_mark(row)


def marked_test(result: Result) -> str:
    """The test's title, marked if it is in-sample."""
    return result.test.title + (IN_SAMPLE if result.trial.in_sample else "")


def guided_mark(*rows: Row) -> str:
    """The mark for a test that guided the design of any of these."""
    return GUIDED if any(map(is_guided, rows)) else ""


def in_words(items: Sequence[str]) -> str:
    """`a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def verdicts(card: Scorecard, name: str) -> Iterator[str]:
    """For each rival, where the model wins, loses and cannot be told apart."""
    for role, rival in RIVALS.items():
        met = [(result, result.matches[role]) for result in card.results if role in result.matches]
        clauses = []
        for outcome, words in _DID.items():
            did = ((r, match.rival) for r, match in met if match.outcome is outcome)
            if tests := [marked_test(r) + guided_mark(r.own, row) for r, row in did]:
                clauses.append(words.format(in_words(tests)))
        if clauses:
            yield f"Against {rival}, {name} {'; it '.join(clauses)}."


def omissions(omitted: Iterable[Omission]) -> Iterator[str]:
    """Which tests it has no score on, and why."""
    tests: dict[tuple[Outcome, str], list[str]] = {}
    for omission in omitted:
        tests.setdefault((omission.outcome, omission.reason), []).append(omission.test.title)
    for (outcome, reason), titles in tests.items():
        yield f"{_OMITTED[outcome]} {in_words(titles)}: {reason.removesuffix('.')}."


def caveats(card: Scorecard) -> Iterator[str]:
    """What qualifies the model's own figures."""
    if any(result.own.seen_test is None for result in card.results):
        yield (
            "Its edition is unknown, so it may have seen the test nuclei, and no win on unseen "
            "measurements is claimed."
        )
    said: dict[str, list[str]] = {}
    for result in card.results:
        own, size = result.own, result.board.summary.n_test
        notes = [str(note) for note in own.notes if note.reason in _CAVEATS]
        if own.n_covered < size * result.trial.min_coverage:
            notes.append(f"it covers only {own.n_covered} of the {size} test nuclei")
        wanted = [
            role for role in (Role.TABLE, Role.METHOD, Role.BLEND) if role not in result.matches
        ]
        if absent := [
            r for r in wanted if r is not Role.BLEND or own.model != card.rivals.blend.name
        ]:
            notes.append(f"no {' or '.join(absent)} qualifies as a rival")
        if not result.can_decide:
            few = "elements" if result.trial.by_element else "nuclei"
            notes.append(f"there are too few {few} to tell any two models apart")
        for note in notes:
            said.setdefault(note, []).append(result.test.title)
    yield from (f"On {in_words(titles)}: {note}." for note, titles in said.items())


def marks(results: Sequence[Result]) -> Iterator[str]:
    """The meaning of each mark that these results have."""
    if any(result.trial.in_sample for result in results):
        yield IN_SAMPLE_NOTE
    if guided := [row.title for result in results for row in result.rows if is_guided(row)]:
        yield (
            f"{GUIDED} Not blind: this test guided the design of "
            f"{in_words(list(dict.fromkeys(guided)))}."
        )


def choice_of_rivals(card: Scorecard, methods: Sequence[str]) -> str:
    """How the rivals were chosen. `methods` names the published learners."""
    tables = sum(model.available and not model.refits for model in card.rivals.models)
    own = card.learner.corrects and card.model.name in {m.name for m in card.rivals.models}
    return (
        "Rivals are chosen on each test by their rms on that test, which favours them. A table "
        f"qualifies if the test is fair for it and it covers the same nuclei; {tables} were at "
        f"hand. The method is the best of {in_words(methods)}, each applied to the "
        f"{BASES} best models that qualify (to the best one, where a test has several folds)"
        f"{' and to the model that the learner under test corrects' if own else ''}."
    )


def statistics(card: Scorecard) -> str:
    """What counts as a win."""
    seeds = counted(run_of(card.board)["seeds"], "seed")
    return (
        "Within a test all models are scored on the same nuclei. A win or a loss needs a gap of "
        f"{LEAST_GAP} MeV, and p below {SIGNIFICANCE} in a paired two-sided sign-flip test of the "
        "squared errors, not adjusted for the number of comparisons. Random methods are averaged "
        f"over {seeds}, or take one for each repeat of a repeated test."
    )


def description(result: Result) -> str:
    """What a test does."""
    return result.test.description or result.board.heading


def missing(card: Scorecard) -> list[str]:
    """The published tables that were not at hand whole."""
    return [model.name for model in card.rivals.models if model.partial or not model.available]
