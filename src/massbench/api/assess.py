"""`assess`: the results section of a paper on new masses."""

from collections.abc import Mapping
from pathlib import Path
from typing import Unpack

from massbench.analysis.assessment import Assessment, assess_masses
from massbench.api.citations import citations
from massbench.api.fit import (
    FitOptions,
    Models,
    check_keywords,
    fit_each,
    fit_record,
    note_newer_edition,
)
from massbench.data.datasets import DataSpec
from massbench.errors import InputError
from massbench.files import Output, one_run, reserve_folder
from massbench.models.interfaces import pair_title
from massbench.output.assessment import Tables, Unit
from massbench.output.captioned import article, figure_float
from massbench.output.plots.saving import (
    DPI,
    check_dpi,
    check_figure_format,
    figure_bytes,
)
from massbench.output.record import Record, with_run
from massbench.output.text import to_csv
from massbench.predictions.predictor import Observables
from massbench.progress import log

DEFAULT_OBSERVABLES = ("s2n", "s2p", "d2n", "d2p", "d3n", "d3p", "dvpn")

_PARTS = ("masses", "observables", "neighbours")
_DOCUMENT, _REFERENCES = "results.tex", "references.bib"


@one_run()
def assess(
    file: DataSpec,
    models: Models = None,
    *,
    observables: Observables = (),
    out: str | Path | None = None,
    unit: str = "MeV",
    figure_format: str = "png",
    dpi: int = DPI,
    force: bool = False,
    **options: Unpack[FitOptions],
) -> Assessment:
    """Set new masses beside the previous values and the predictions, and see what they change.

    Parameters
    ----------
    file : str, Path, DataFrame or Dataset
        The new masses or Q values, with their uncertainties. Remeasured nuclides count.
    models : str, Model, MassPredictor or a list of those, optional
        The default is ``"blend"``. None is trained on a nuclide that it predicts here.
    observables : str, Observable or a list of those, optional
        By default S2n, S2p, the shell gaps, the odd-even staggerings and δVpn.
    out : str or Path, optional
        A folder to write the LaTeX tables, the figures, the CSV files and the references to.
    unit : {"MeV", "keV"}
        Of those LaTeX tables.
    figure_format : {"png", "pdf", "svg"}
        Of those figures.
    dpi : int, default 300
        Their dots an inch, for PNG.
    force : bool, default False
        Whether to overwrite files in `out`.
    **options
        `learner`, `data`, `tables`, `plugins`, `seed` and `cache`, as for `fit`. `data` holds
        the previous values.

    Returns
    -------
    Assessment
        With the DataFrames ``masses``, ``predictions``, ``observables`` and ``neighbours``.

    Examples
    --------
    >>> import massbench, pandas
    >>> made_up = pandas.DataFrame({"nuclide": ["136Sn"], "mass_excess": -56.32, "sigma": 0.02})
    >>> found = massbench.assess(made_up, "hfb26")
    >>> found.masses[["nuclide", "previous", "shift", "precision_gain", "blind"]].round(2)
      nuclide  previous  shift  precision_gain  blind
    0   136Sn    -56.17  -0.15            10.0   True
    """
    check_keywords(assess, options)
    chosen_unit = Unit.parse(unit)
    suffix = check_figure_format(figure_format)
    check_dpi(dpi)
    names = [f"{part}.{ending}" for part in _PARTS for ending in ("tex", "csv", suffix)]
    files = {} if out is None else reserve_folder(out, [*names, _DOCUMENT, _REFERENCES], force)
    predictors = fit_each(models, **options)
    data = predictors[0].data
    if len({predictor.data.checksum for predictor in predictors}) > 1:
        raise InputError("these models are trained on different data: fit them all to the same")
    wanted = {o.name: o for o in predictors[0].choose(observables or DEFAULT_OBSERVABLES)}
    newer = data.read_newer(file)

    assessment = assess_masses(newer, predictors, list(wanted.values()))
    masses = assessment.masses
    note_newer_edition(predictors, options, (masses["Z"].to_numpy(), masses["N"].to_numpy()))
    run: Record = fit_record(predictors) | {
        "data": data.label,
        "file": newer.label,
        "titles": {p.name: pair_title(p.model, p.learner) for p in predictors},
        "observables": {name: {"label": o.label, "latex": o.latex} for name, o in wanted.items()},
    }
    run["checksums"] |= {newer.label: newer.checksum}
    with_run(masses, run)
    if files:
        _write(assessment, files, chosen_unit, suffix, dpi)
        log.info("wrote %d files to %s", len(files), out)
    return assessment


def _write(
    assessment: Assessment, files: Mapping[str, Output], unit: Unit, suffix: str, dpi: int
) -> None:
    from massbench.output.plots.assessment import plot_assessment

    tables = Tables(assessment, "latex", unit)
    contents: dict[str, str | bytes] = {_REFERENCES: citations(assessment.masses)}
    body = []
    for part in _PARTS:
        contents[f"{part}.tex"] = f"{getattr(tables, part)()}\n"
        contents[f"{part}.csv"] = f"{to_csv(getattr(assessment, part))}\n"
        contents[f"{part}.{suffix}"] = figure_bytes(plot_assessment(assessment, part), suffix, dpi)
        body += [rf"\input{{{part}.tex}}", *figure_float(f"{part}.{suffix}"), r"\clearpage"]
    contents[_DOCUMENT] = article(body)
    for name, content in contents.items():
        files[name].write(content)
