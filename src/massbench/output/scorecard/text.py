"""A scorecard in the five formats."""

from collections.abc import Iterator

from massbench.analysis.scorecard.card import Result, Scorecard
from massbench.errors import listed
from massbench.output.captioned import json_with
from massbench.output.scorecard import latex, sentences
from massbench.output.scorecard.cells import added_scores, p_value, shared_cell
from massbench.output.scorecard.sentences import guided_mark, marked_test
from massbench.output.text import check_format, grid, number, prose, require_whole, to_csv


def format_scorecard(card: Scorecard, format: str = "table", *, width: int = 100) -> str:
    """A scorecard as the text that ``massbench scorecard`` prints.

    Parameters
    ----------
    card : Scorecard
        A result of `scorecard`.
    format : {"table", "markdown", "latex", "csv", "json"}
        CSV holds the comparisons. JSON holds them too, beside the leaderboards' rows and the
        record of the run, and `load_result` reads those leaderboards again.
    width : int
        The number of characters that sentences are wrapped to in a ``table``.

    Returns
    -------
    str
    """
    require_whole(card, Scorecard)
    format = check_format(format)
    if format == "csv":
        return to_csv(card.comparisons)
    if format == "json":
        return json_with(card.board, comparisons=card.comparisons)
    said = [
        *sentences.verdicts(card, "it"),
        *sentences.omissions(card.omissions),
        *sentences.caveats(card),
    ]
    said += _advice(card)
    if format == "latex":
        return "\n\n".join(filter(None, [latex.summary(card), prose(said, format, width)]))

    edition = f" (edition {card.model.edition})" if card.model.edition else ""
    paragraphs = [f"Scorecard of {sentences.name_of(card)}{edition}.", *said]
    blocks = [prose([paragraph], format, width) for paragraph in paragraphs]
    if card.results:
        blocks += [_comparisons(card, format), *_added_scores(card, format)]
        blocks += [prose(notes, format, width) for notes in _notes(card)]
    return "\n\n".join(filter(None, blocks))


def _advice(card: Scorecard) -> Iterator[str]:
    if any(result.own.seen_test is None for result in card.results):
        yield "State the AME that it was fitted to, as in FILE:edition=2016."
    if missing := sentences.missing(card):
        yield (
            f"The rivals may be too weak, since {listed(missing)} are not downloaded whole. "
            "To get them: massbench fetch"
        )


def _comparisons(card: Scorecard, format: str) -> str:
    lines = []
    for result in card.results:
        own = result.own
        first = [marked_test(result), str(own.n), number(own.rms) + guided_mark(own)]
        first.append(f"{result.place}/{len(result.tables) + 1}")
        rivals = [
            [
                match.outcome.value,
                role.value,
                match.rival.name + guided_mark(match.rival),
                number(match.rival.rms),
                p_value(match.p_value),
            ]
            for role, match in result.matches.items()
        ]
        for i, rival in enumerate(rivals or [[""] * 5]):
            lines.append([*([""] * len(first) if i else first), *rival])
    headers = ["test", "n", "rms", "place", "it", "against", "rival", "its rms", "p"]
    return grid(headers, lines, [False, True, True, True, False, False, False, True, True], format)


def _added_scores(card: Scorecard, format: str) -> Iterator[str]:
    for columns, results in added_scores(card.results):
        lines = [
            [
                marked_test(r) if row is r.own else "",
                row.name,
                *(shared_cell(row, c) for c in columns),
            ]
            for r in results
            for row in r.rows
        ]
        headers = ["test", "model", *(column.label for column in columns)]
        yield grid(headers, lines, [False, False] + [True] * len(columns), format)


def _notes(card: Scorecard) -> Iterator[list[str]]:
    columns = {c.label: c.help for added, _ in added_scores(card.results) for c in added if c.help}
    key = ["Energies in MeV. place: among the published tables"]
    key += [f"{label}: {meaning}" for label, meaning in columns.items()]
    yield [f"{'; '.join(key)}.", *sentences.marks(card.results)]
    yield [_about(result) for result in card.results]
    methods = [learner.name for learner in card.rivals.learners]
    yield [f"{sentences.choice_of_rivals(card, methods)} {sentences.statistics(card)}"]


def _about(result: Result) -> str:
    test, truth = result.test, result.board.truth
    title = test.title if test.name == test.title else f"{test.title} ({test.name})"
    text = f"{title}: {sentences.description(result)}"
    return f"{text} (truth: {truth})." if truth else f"{text}."
