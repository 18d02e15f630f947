"""The calls that repeat the paper."""

from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from massbench.discovery.choosing import find
from massbench.files import one_run, reserve_folder
from massbench.output.plots.saving import FIGURE_FORMATS, figure_bytes
from massbench.paper.numbers import comparison
from massbench.paper.study import LEAST_SEEDS, run_study
from massbench.progress import log

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@one_run()
def paper(
    out: str | Path | None = None,
    *,
    seeds: int = LEAST_SEEDS,
    figure_format: str = "png",
    force: bool = False,
    cache: bool = True,
) -> pd.DataFrame:
    """Repeat the calculations of Zhang, Li and Fang, and set each of their numbers beside ours.

    Parameters
    ----------
    out : str or Path, optional
        A folder to write the eight figures to.
    seeds : int
        XGBoost is fitted with each seed from 0 to ``seeds - 1``. At least 100.
    figure_format : {"png", "pdf", "svg"}
        The format of the figures.
    force : bool
        Whether to overwrite figures that exist.
    cache : bool
        False to neither read nor store results.

    Returns
    -------
    pandas.DataFrame
        A row for each number of the paper, with ours and a verdict.
    """
    suffix = find("figure format", figure_format, {name: name for name in FIGURE_FORMATS})
    if out is None:
        return comparison(run_study(seeds, cache))
    from massbench.paper.figures import FIGURES

    files = reserve_folder(out, [f"{name}.{suffix}" for name in FIGURES], force)
    study = run_study(seeds, cache)
    for file, draw in zip(files.values(), FIGURES.values(), strict=True):
        file.write(figure_bytes(draw(study), suffix))
    log.info("wrote %d figures to %s", len(files), out)
    return comparison(study)


def paper_figures(*, seeds: int = LEAST_SEEDS, cache: bool = True) -> "dict[str, Figure]":
    """Draw the paper's eight figures from our own calculations.

    Parameters
    ----------
    seeds, cache
        As for `paper`.

    Returns
    -------
    dict of str to matplotlib.figure.Figure
        The figures, by the names of their files.
    """
    from massbench.paper.figures import FIGURES

    study = run_study(seeds, cache)
    return {name: draw(study) for name, draw in FIGURES.items()}
