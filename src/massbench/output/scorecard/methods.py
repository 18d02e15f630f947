"""The methods paragraph of a scorecard, in LaTeX."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.metadata import version

from massbench.analysis.scorecard.card import Outcome, Result, Role, Scorecard
from massbench.models.interfaces import Component, acting_parts, pair_title
from massbench.models.parameters import member_names
from massbench.output.scorecard import sentences
from massbench.output.scorecard.latex import portable
from massbench.output.scorecard.sentences import in_words
from massbench.output.text import escape

Keys = Mapping[str, Sequence[str]]
"""The BibTeX keys of each model, learner and edition."""

# With a space in it, this is no model's name.
_SOFTWARE = "massbench itself"


def software() -> Component:
    """Massbench, as something to cite."""
    entry = (
        "@misc{massbench,\n  author = {{The massbench developers}},\n"
        "  title = {{massbench: benchmarks for nuclear mass models, and mass predictions with "
        f"error bars}}}},\n  note = {{Version {version('massbench')}}},\n}}"
    )
    return Component(_SOFTWARE, print, bibtex=entry)


def methods(card: Scorecard, keys: Keys) -> str:
    """What was tested, how, and against what, with a citation for each."""
    own = acting_parts(card.model, card.learner)
    model = " + ".join(_cited(part, keys) for part in own)
    if card.title != pair_title(card.model, card.learner):
        model = _tex(card.title) + _cite([part.name for part in own], keys)
    omitted = [o for o in card.omissions if o.outcome is not Outcome.UNAVAILABLE]
    said = [
        f"We scored {model} with massbench {version('massbench')}{_cite([_SOFTWARE], keys)}.",
        *_tests(card, keys),
        *(_tex(text) for text in (*sentences.omissions(omitted), *sentences.caveats(card))),
    ]
    if card.results:
        learners = [_cited(learner, keys) for learner in card.rivals.learners]
        said += [sentences.choice_of_rivals(card, learners), *_rivals(card, keys)]
        said.append(_tex(sentences.statistics(card)))
    return portable("\n".join(said))


def _tests(card: Scorecard, keys: Keys) -> Iterator[str]:
    datasets = (dataset.label for result in card.results for dataset in result.trial.datasets)
    if editions := [_tex(label) + _cite([label], keys) for label in sorted(set(datasets))]:
        yield f"The measurements are those of {in_words(editions)}, without estimated values."
    if card.results:
        yield "The tests are as follows, with the number of values scored in each."
        yield from (_test(result, keys) for result in card.results)


def _test(result: Result, keys: Keys) -> str:
    text = _tex(sentences.description(result))
    if truth := result.trial.truth:
        text += f" (truth: {_cited(truth, keys)})"
    in_sample = ", in-sample for mass tables" if result.trial.in_sample else ""
    return rf"\emph{{{_tex(result.test.title)}}} ({result.own.n}{in_sample}): {text}."


def _rivals(card: Scorecard, keys: Keys) -> Iterator[str]:
    met = [(role, match.rival) for r in card.results for role, match in r.matches.items()]
    chosen = {row.model for role, row in met if role in (Role.TABLE, Role.METHOD)}
    if models := [_cited(model, keys) for model in card.rivals.models if model.name in chosen]:
        yield f"The models so chosen are {in_words(models)}."
    if missing := sentences.missing(card):
        yield f"Of the published tables, {len(missing)} were at hand in part or not at all."
    if any(role is Role.BLEND for role, _ in met):
        members = _cite(member_names(card.rivals.blend) or (), keys)
        yield (
            f"The third rival is massbench's Gaussian-process blend of mass tables{members}, "
            "which leaves out any that a test bars."
        )


def _cited(component: Component, keys: Keys) -> str:
    return _tex(component.title or component.name) + _cite([component.name], keys)


def _cite(names: Iterable[str], keys: Keys) -> str:
    found = dict.fromkeys(key for name in names for key in keys.get(name, ()))
    return rf"~\cite{{{','.join(found)}}}" if found else ""


def _tex(text: str) -> str:
    return escape(text, "latex")
