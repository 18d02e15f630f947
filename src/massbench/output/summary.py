"""What a leaderboard comes to, in sentences."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from massbench.output.record import Record
from massbench.output.text import number
from massbench.scoring.board import Board, Row
from massbench.scoring.notes import Note, Reason, Status

SEEN_MARKS = {False: "", True: "*", None: "?"}


def place(row: Row) -> str:
    """Its rank, after `=` if it cannot be told from the leader; `-` if it has none."""
    if not row.rank:
        return "-"
    tied = "=" if row.tied_with_leader and not row.leads else ""
    return f"{tied}{row.rank}{SEEN_MARKS[row.seen_test]}"


def verdict(board: Board) -> str:
    """Who leads and by how much, on which nuclei, and how that stands against the evaluators."""
    summary, leader = board.summary, board.leader
    if not summary.n_ranked:
        partial = any(note.reason is Reason.COVERAGE for row in board.scored for note in row.notes)
        advice = " --common ranks rows on the nuclei they share." if partial else ""
        return f"No row can be ranked.{advice}"
    sentences = [_lead(board, leader) if leader else _no_lead(board)]
    if summary.rms_experimental:
        sentences.append(f"The measurements' own rms error is {number(summary.rms_experimental)}.")
    if forecast := summary.reference:
        beside = f" and {leader.name} {number(forecast.rms_leader)}" if leader else ""
        sentences.append(
            f"On the {forecast.n} with {forecast.name}, those score {number(forecast.rms)}{beside}."
        )
    return " ".join(sentences)


def _nuclei(board: Board) -> str:
    summary = board.summary
    what = (
        "test nuclei" if summary.n_repeats == 1 else f"predictions in {summary.n_repeats} repeats"
    )
    if summary.n_test == 1:
        return "one test nucleus"
    if summary.n_ranked == summary.n_test:
        return f"{summary.n_test} {what}"
    return f"the {summary.n_ranked} of {summary.n_test} {what} that ranked rows share"


def _lead(board: Board, leader: Row) -> str:
    rms = leader.rms
    others = [row for row in board.rows if row.rank and row is not leader]
    text = f"{leader.name}, {number(rms)} MeV on {_nuclei(board)}"
    if not others:
        return f"{text}."
    behind = [row for row in others if row.rms >= rms]
    if behind:
        gap = number(behind[0].rms - rms)
        standing = f"{gap} ahead of" if float(gap) else "level with"
        text += f", {standing} {behind[0].name}"
    tied = board.summary.n_tied
    tied = sum(bool(row.tied_with_leader) for row in others) if tied is None else tied
    title = f"Closest to {board.truth}" if board.truth else board.superlative
    text = f"{title}: {text}. Rows that cannot be told from it: {tied or 'none'}."
    if len(behind) < len(others):
        lowest = f"{others[0].name} scores {number(others[0].rms)}"
        text += f" {lowest}, but cannot lead while its edition is unknown."
    return text


def _no_lead(board: Board) -> str:
    ranked = [row for row in board.rows if row.rank]
    if ranked and all(row.tied_with_leader is None for row in ranked):
        first = f"{ranked[0].name}, {number(ranked[0].rms)} MeV"
        return f"{first} on {_nuclei(board)}. No row leads, since none has a known edition."
    return f"Ranks are on {_nuclei(board)}. The leader is not among these rows."


def remarks(rows: Sequence[Row], names: Mapping[str, str] | None = None) -> Iterator[str]:
    """Why rows are unranked, skipped or failed: each reason once, with those it applies to.

    `names` has the short forms of long names.
    """
    names = names or {}
    scored = Counter(row.model for row in rows if row.status is Status.OK)
    said = [(row, note, _remark(row, note)) for row in rows for note in row.notes]
    shared = Counter((row.model, text) for row, _, text in said)
    pairs = []
    for row, note, text in said:
        model, learner = names.get(row.model, row.model), names.get(row.learner, row.learner)
        if row.status is Status.FAILED:
            pairs.append((f"{model} + {learner}", f"failed: {note}"))
        elif row.status is Status.SKIPPED and row.model not in scored:
            pairs.append((model, f"skipped, {note}"))
        elif row.status is Status.SKIPPED and note.reason is Reason.COVERAGE:
            pairs.append((f"{model} + {learner}", f"skipped, {note}"))
        elif row.status is Status.OK and note.reason is not Reason.PARTIAL_TABLE:
            whole = shared[row.model, text] >= scored[row.model]
            subject = names.get(note.subject, note.subject)
            pairs.append((subject or (model if whole else f"{model} + {learner}"), text))
    return grouped(pairs)


def _remark(row: Row, note: Note) -> str:
    if note.reason is Reason.COVERAGE:
        return "unranked, covers too few of the test nuclei"
    if note.reason.bars_rank or (note.reason is Reason.OTHER and not row.rank):
        return f"unranked, {note.text}"
    if row.rank and note.reason in (Reason.IN_SAMPLE, Reason.UNKNOWN_EDITION):
        return f"({SEEN_MARKS[row.seen_test]}) {note.text}"
    return note.text


def grouped(said: Iterable[tuple[str, str]]) -> Iterator[str]:
    """`a, b: note.` for each distinct note in pairs of (name, note)."""
    names: dict[str, dict[str, None]] = {}
    for name, note in said:
        names.setdefault(note, {})[name] = None
    for note, who in names.items():
        stop = "" if note.endswith((".", "?")) else "."
        yield f"{', '.join(who)}: {note}{stop}"


def missing_tables(run: Record) -> Iterator[str]:
    """Caveats, and the tables that are missing in whole or part with the command that gets them."""
    yield from grouped(run["model_notes"].items())
    kinds = {"Not downloaded": run["unavailable"], "Bundled part only": run["partial"]}
    kinds["Damaged download"] = run["damaged"]
    if said := [f"{kind}: {', '.join(names)}." for kind, names in kinds.items() if names]:
        remedies = [*run["unavailable"].values(), *run["partial"].values()]
        commands = ("massbench fetch" if r.startswith("massbench fetch") else r for r in remedies)
        yield f"{' '.join(said)} To get them: {'; '.join(filter(None, dict.fromkeys(commands)))}"
