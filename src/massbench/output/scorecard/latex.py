"""A scorecard's tables for a paper, and a document that shows them with the rest."""

import re
from collections.abc import Iterable, Sequence

from massbench.analysis.scorecard.card import Match, Outcome, Result, Role, Scorecard
from massbench.output.captioned import TextColumn, article, captioned, figure_float
from massbench.output.scorecard import sentences
from massbench.output.scorecard.cells import added_scores, p_value, shared_cell
from massbench.output.scorecard.sentences import guided_mark, marked_test
from massbench.output.text import Latex, escape, number
from massbench.scoring import metrics
from massbench.scoring.board import Row
from massbench.scoring.columns import STANDARD
from massbench.scoring.workload import ALWAYS_SCORED

PARTS = ("methods", "verdict", "scorecard", "details")
FIGURES = {
    "scores": "The rms deviation of {} and of its rivals on each test.",
    "distance": "The rms deviation of {} and of its rivals, by distance from the training data.",
    "learning_curve": "The rms deviation of {} and of its rivals, by size of the training set.",
    "errors": "The errors of {} on the nuclear chart.",
}
"""Each figure's caption."""

_SIGNS = {Outcome.WINS: "+", Outcome.LOSES: "-", Outcome.TIES: "=", Outcome.UNPROVEN: "?"}
_DETAILS = {
    "rms_scored": "rms",
    "rms_low": r"95\% interval",
    "mean_error": "Mean",
    **{f"rms_{each.name}": STANDARD[f"rms_{each.name}"].latex for each in ALWAYS_SCORED},
    "coverage_95": r"In 95\%",
}
_LONGEST_TITLE = 22
_RANGE = re.compile(r"(?<=\d)-")
# Latin and Greek letters, and the dashes and daggers of running text.
_TYPESET = re.compile(r"[\xc0-\u017f\u0391-\u03c9\u2013\u2014\u2018-\u2020]")


def portable(text: str) -> str:
    """LaTeX in ASCII, which every engine takes. A character with no glyph shows as its code."""
    from pylatexenc.latexencode import unicode_to_latex

    def spelt(found: re.Match[str]) -> str:
        known = _TYPESET.match(found[0]) and unicode_to_latex(found[0], unknown_char_warning=False)
        return f"{{{known}}}" if known and known.isascii() else f"{{[U+{ord(found[0]):04X}]}}"

    return re.sub(r"[^\x00-\x7f]", spelt, text)


def parts(card: Scorecard, methods: str) -> dict[str, str]:
    """The text of each of `PARTS`."""
    said = [*sentences.verdicts(card, card.title), *sentences.marks(card.results)]
    verdict = portable("\n".join(escape(sentence, "latex") for sentence in said))
    later = [
        r for r in card.results if r.trial.has_truth and not (r.trial.in_sample or r.trial.truth)
    ]
    details = [
        _details(card, later, "on measurements outside the training data"),
        _details(card, [r for r in card.results if r not in later], "on the other tests"),
        *(_added_scores(card, *table) for table in added_scores(card.results)),
    ]
    texts = (methods, verdict, summary(card), "\n\n".join(filter(None, details)))
    return dict(zip(PARTS, texts, strict=True))


def summary(card: Scorecard) -> str:
    """A line for each test, with the rms of the model and of its three rivals."""
    results = card.results
    columns = [
        TextColumn("Test", [marked_test(result) for result in results], right=False),
        TextColumn("n", [str(result.own.n) for result in results], "$n$"),
        TextColumn(_heading(card), [number(r.own.rms) + guided_mark(r.own) for r in results]),
    ]
    for role, header in {Role.TABLE: "Best table", Role.METHOD: "Best method"}.items():
        matches = [result.matches.get(role) for result in results]
        names = [match.rival.title if match else "" for match in matches]
        columns += [
            TextColumn(header, names, right=False),
            TextColumn("rms", list(map(_signed, matches))),
        ]
    columns.append(
        TextColumn("Blend", [_signed(result.matches.get(Role.BLEND)) for result in results])
    )
    caption = (
        f"Rms deviations, in MeV, of {card.title} and of its rivals, on the same n nuclei in "
        "each line. The sign after a rival says whether the model wins (+), loses (\u2013) or "
        "cannot be told apart (=)."
    )
    if any(m.outcome is Outcome.UNPROVEN for result in results for m in result.matches.values()):
        caption += " With (?) it is ahead, but may have seen the test nuclei."
    stand_ins = [
        f"{result.test.title}: deviations from {truth.title or truth.name}, not from experiment."
        for result in results
        if (truth := result.trial.truth)
    ]
    return _table(caption, columns, [*stand_ins, *sentences.marks(card.results)])


def _heading(card: Scorecard) -> str:
    return card.title if len(card.title) <= _LONGEST_TITLE else "This work"


def _signed(match: Match | None) -> str:
    if match is None:
        return ""
    mark = r"\rlap{$^\dagger$}" if guided_mark(match.rival) else ""
    return Latex(rf"{number(match.rival.rms)}\,$({_SIGNS[match.outcome]})${mark}")


def _rows(card: Scorecard, results: Sequence[Result]) -> tuple[list[Row], list[TextColumn]]:
    """Every row of these tests, and the columns that name them."""
    lines = [(result, row) for result in results for row in result.rows]
    tests = [marked_test(result) if row is result.own else "" for result, row in lines]
    names = [(_heading(card) if row is r.own else row.title) + guided_mark(row) for r, row in lines]
    columns = [TextColumn("Test", tests, right=False), TextColumn("Model", names, right=False)]
    return [row for _, row in lines], columns


def _details(card: Scorecard, results: Sequence[Result], where: str) -> str:
    rows, columns = _rows(card, results)
    for name, header in _DETAILS.items():
        cells = [_RANGE.sub("\u2013", shared_cell(row, STANDARD[name])) for row in rows]
        columns.append(TextColumn(name, cells, header))
    tested = {id(m.rival): m.p_value for result in results for m in result.matches.values()}
    cells = [Latex(f"${p_value(tested[id(row)])}$") if id(row) in tested else "" for row in rows]
    caption = (
        f"Further scores of {card.title} and of its rivals {where}, in MeV: the bootstrap "
        "interval of the rms, the mean of predicted less true values, the rms of the separation "
        "and alpha-decay energies, the share inside the 95% error bars, and the p value of the "
        "paired test against the model."
    )
    return _table(caption, [*columns, TextColumn("p", cells, "$p$")], sentences.marks(results))


def _added_scores(card: Scorecard, added: Sequence[metrics.Column], results: list[Result]) -> str:
    rows, columns = _rows(card, results)
    notes = []
    for score in added:
        header = score.label[:1].upper() + score.label[1:]
        columns.append(TextColumn(header, [shared_cell(row, score) for row in rows], score.latex))
        if score.help:
            notes.append(f"{header}: {score.help}.")
    caption = f"Other scores of {card.title} and of its rivals."
    return _table(caption, columns, [*notes, *sentences.marks(results)])


def _table(caption: str, columns: Sequence[TextColumn], notes: Iterable[str]) -> str:
    return portable(captioned(caption, [columns], notes, "latex", 0)) if columns[0].cells else ""


def document(card: Scorecard, figures: Sequence[str], suffix: str, references: str) -> str:
    """A document that inputs every part and figure."""
    lines = [rf"\section*{{Scorecard of {escape(card.title, 'latex')}}}"]
    lines += [rf"\input{{{part}.tex}}" + "\n" for part in PARTS]
    for name in figures:
        lines += figure_float(f"{name}.{suffix}", FIGURES[name].format(card.title))
    lines += [r"\clearpage", r"\bibliographystyle{unsrt}", rf"\bibliography{{{references}}}"]
    return portable(article(lines))
