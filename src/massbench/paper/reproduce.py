"""The calls that repeat the paper."""

from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from massbench.discovery.choosing import find
from massbench.errors import InputError
from massbench.files import require_free
from massbench.output.plots.saving import FIGURE_FORMATS, save_figure
from massbench.paper.numbers import comparison
from massbench.paper.study import LEAST_SEEDS, run_study
from massbench.progress import log

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def paper(
    out: str | Path | None = None,
    *,
    seeds: int = LEAST_SEEDS,
    figure_format: str = "png",
    force: bool = False,
    cache: bool = True,
) -> pd.DataFrame:
    """A row for each number of the paper, with ours beside it and a verdict.

    XGBoost is fitted with each seed from 0 to `seeds` − 1. With `out`, the eight figures are
    written to that folder.
    """
    suffix = find("figure format", figure_format, {name: name for name in FIGURE_FORMATS})
    if out is None:
        return comparison(run_study(seeds, cache))
    from massbench.paper.figures import FIGURES

    if Path(out).exists() and not Path(out).is_dir():
        raise InputError(f"{out} is a file: name a folder for the figures")
    paths = {name: Path(out) / f"{name}.{suffix}" for name in FIGURES}
    for path in paths.values():
        require_free(path, force)
    study = run_study(seeds, cache)
    for name, draw in FIGURES.items():
        save_figure(draw(study), paths[name], force=force)
    log.info("wrote %d figures to %s", len(paths), out)
    return comparison(study)


def paper_figures(*, seeds: int = LEAST_SEEDS, cache: bool = True) -> "dict[str, Figure]":
    """The paper's eight figures, by the names of their files."""
    from massbench.paper.figures import FIGURES

    study = run_study(seeds, cache)
    return {name: draw(study) for name, draw in FIGURES.items()}
