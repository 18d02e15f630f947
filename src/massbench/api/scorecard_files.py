"""The folder that a scorecard writes for a paper."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from massbench.analysis.scorecard.card import Scorecard
from massbench.api.citations import bibliography_of
from massbench.discovery.choosing import members_of
from massbench.discovery.registry import Registry
from massbench.files import Output, reserve_folder
from massbench.models.interfaces import Component
from massbench.output.plots.saving import check_figure_format, figure_bytes
from massbench.output.scorecard import latex, methods
from massbench.output.scorecard.text import format_scorecard
from massbench.progress import log

_DOCUMENT, _REFERENCES = "paper.tex", "references.bib"
_DATA = {"scorecard.json": "json", "scorecard.csv": "csv", "scorecard.txt": "table"}


def reserve_files(
    out: str | Path, figure_format: str, force: bool
) -> Callable[[Scorecard, Registry], None]:
    """Claim the files before any work is done, and give the function that writes them."""
    suffix = check_figure_format(figure_format)
    names = [_DOCUMENT, _REFERENCES, *_DATA, *(f"{part}.tex" for part in latex.PARTS)]
    names += [f"{figure}.{suffix}" for figure in latex.FIGURES]
    return partial(_write, reserve_folder(out, names, force), suffix)


def _write(files: Mapping[str, Output], suffix: str, card: Scorecard, registry: Registry) -> None:
    from massbench.output.plots.scorecard import figures_of, plot_scorecard

    datasets = [dataset for result in card.results for dataset in result.trial.datasets]
    cited = bibliography_of(_cited(card, registry), datasets)
    figures = figures_of(card)
    parts = latex.parts(card, methods.methods(card, cited.keys))
    contents: dict[str, str | bytes] = {f"{name}.tex": f"{text}\n" for name, text in parts.items()}
    contents |= {name: f"{format_scorecard(card, format)}\n" for name, format in _DATA.items()}
    contents[_REFERENCES] = "\n".join(f"{entry}\n" for entry in cited.entries)
    contents[_DOCUMENT] = latex.document(card, figures, suffix, Path(_REFERENCES).stem)
    for name in figures:
        contents[f"{name}.{suffix}"] = figure_bytes(plot_scorecard(card, name), suffix)
    for name, content in contents.items():
        files[name].write(content)
    log.info("wrote %d files to %s", len(contents), files[_DOCUMENT].path.parent)


def _cited(card: Scorecard, registry: Registry) -> list[Component]:
    """The software, the model, and whatever it met or was tested against."""
    shown = {row.model for result in card.results for row in result.rows}
    rivals = [model for model in (*card.rivals.models, card.rivals.blend) if model.name in shown]
    truths = [result.trial.truth for result in card.results if result.trial.truth]
    used = [card.model, card.learner, *rivals, *truths, *card.rivals.learners]
    return [methods.software(), *used, *members_of(registry, *used)]
