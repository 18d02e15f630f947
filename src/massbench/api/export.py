"""Masses for other codes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

import pandas as pd

from massbench.api.arguments import as_list
from massbench.api.fit import (
    FitOptions,
    ModelSpec,
    check_keywords,
    fit_one,
    fit_record,
    note_newer_edition,
)
from massbench.discovery.choosing import find
from massbench.discovery.registry import discover
from massbench.errors import InputError, PluginError, blame, require_within
from massbench.exporting.assignment import Assignment, MassOrigin
from massbench.exporting.exporter import Exporter
from massbench.exporting.targets import find_original, reserve_copy, reserve_set
from massbench.exporting.templates import NewFile, PatchedFiles, Template, read_originals
from massbench.files import Output, one_run
from massbench.output.record import with_run
from massbench.output.text import printable
from massbench.physics.arrays import Floats
from massbench.physics.masses import Masses, in_range
from massbench.predictions.frames import MOST_SAMPLES
from massbench.predictions.predictor import MassPredictor
from massbench.progress import log, plugin_code, progress


@dataclass(frozen=True)
class Export:
    """What an export wrote.

    Attributes
    ----------
    nuclides : DataFrame
        Each record's `source` (measured, model or original), `old_mass_excess` and `mass_excess`.
        For a Monte Carlo set, these are the values that the samples scatter about.
    seams : DataFrame
        Each pair of neighbours from two sources, with the `step` in mass excess between those.
    files : list of Path
        The files, sample by sample.
    """

    nuclides: pd.DataFrame
    seams: pd.DataFrame
    files: list[Path]


@one_run()
def export(
    code: str | Exporter,
    original: str | Path | None = None,
    out: str | Path | None = None,
    model: ModelSpec | None = None,
    *,
    measured: bool = True,
    samples: int | None = None,
    force: bool = False,
    **options: Unpack[FitOptions],
) -> Export:
    """Write masses for another code: measured where they are known, and a model's elsewhere.

    Parameters
    ----------
    code : str or Exporter
        ``"talys"``, ``"winvn"``, ``"webnucleo"``, ``"pynucastro"``, or a plugin's format.
    original : str or Path, optional
        Your own file or folder, which is copied with new masses and never changed. pynucastro
        needs none.
    out : str or Path
        The new file or folder. With `samples`, a folder.
    model : str, Model or MassPredictor, optional
        The default is ``"blend"``.
    measured : bool, default True
        If false, the model's masses replace the measured ones too, except below Z, N = 8.
    samples : int, optional
        Write so many joint draws of the masses, each as an export of its own.
    force : bool, default False
        Whether to overwrite existing files. An input of this call is never overwritten.
    **options
        `learner`, `data`, `tables`, `plugins`, `seed` and `cache`, as for `fit`.

    Returns
    -------
    Export
        Its `nuclides` and `seams` are DataFrames, and `files` lists what was written.

    Examples
    --------
    >>> import massbench, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     done = massbench.export("pynucastro", out=f"{folder}/masses.txt", model="dz28")
    >>> done.nuclides.set_index("nuclide").loc[["132Sn", "140Sn"], "source"].tolist()
    ['measured', 'model']
    """
    check_keywords(export, options)
    if out is None:
        raise InputError("give out=, the place for the new masses")
    if samples is not None:
        require_within("samples", samples, 1, MOST_SAMPLES)
    predictor = fit_one(model, **options)
    predictor = predictor.best() if measured else predictor
    # A predictor that was fitted before knows only the plugins of that call.
    registry = None if isinstance(model, MassPredictor) else predictor.registry
    registry = registry or discover(as_list(options.get("plugins")))
    exporter = code if isinstance(code, Exporter) else find("code", code, registry.exporters)
    out = Path(out).expanduser()

    source = find_original(exporter, original)
    contents = read_originals(source.files)
    if samples:
        copies = reserve_set(exporter, source, out, samples, force)
    else:
        copies = [reserve_copy(source, out, force)]
    template, assignment = _template(exporter, contents, predictor)
    note_newer_edition([predictor], options)

    surfaces = _draws(predictor, assignment, samples) if samples else [assignment.binding_energy]
    excesses = [assignment.mass_excess(surface) for surface in surfaces]
    names = printable(predictor.measurements.label), printable(predictor.name)
    with progress(f"writing {samples} samples", samples or 0) as advance:
        for files, excess in zip(copies, excesses, strict=True):
            with _running(exporter):
                filled = template.fill(assignment.masses(excess, *names))
            for file, content in zip(files, filled, strict=True):
                file.write(content)
            advance(1)
    log.warning("Reaction rates are not updated by new masses. %s", _advice(exporter, copies[0][0]))
    run = fit_record([predictor]) | {"code": exporter.name, "samples": samples}
    paths = [file.path for files in copies for file in files]
    return Export(with_run(assignment.nuclides(), run), assignment.seams(), paths)


def _template(
    exporter: Exporter, contents: dict[Path, bytes], predictor: MassPredictor
) -> tuple[Template, Assignment]:
    template: Template
    if exporter.patch and contents:
        with _running(exporter):
            template = PatchedFiles(exporter.patch, contents)
        if not len(template.places[0]):
            wanted = exporter.description or exporter.name
            raise InputError(f"{next(iter(contents))} holds no nuclide: is it {wanted}?")
        measured, model = _offers(predictor)
    else:
        assert exporter.write
        measured, model = _offers(predictor)
        both = model.updated(measured)
        template = NewFile(exporter.write, both.z, both.n)
    return template, Assignment(*template.places, measured, model)


def _offers(predictor: MassPredictor) -> tuple[Masses, Masses]:
    """The measured masses to use, and the model's. No model is trusted below Z, N = 8."""
    known = predictor.measurements.masses.without_estimates()
    model = predictor.model_surface.chart()
    if not predictor.prefers_measured:
        known = known.where(~in_range(known.z, known.n))
    return known, model if predictor.evaluation else model.where(in_range(model.z, model.n))


def _draws(predictor: MassPredictor, assignment: Assignment, count: int) -> Iterator[Floats]:
    """Each sample's binding energies. The whole chart is drawn, so all formats get the same set."""
    predictor.require_covariance()
    chart = predictor.surface.chart()
    rows = chart.index(assignment.z, assignment.n)
    assert (rows[assignment.origin != MassOrigin.ORIGINAL] >= 0).all()
    return (draw[rows] for draw in predictor.surface.draws(chart.z, chart.n, count, predictor.seed))


@contextmanager
def _running(exporter: Exporter) -> Iterator[None]:
    try:
        with plugin_code(f"exporter {exporter.name}"):
            yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise PluginError(f"exporter {exporter.name}: {blame(error)}") from error


def _advice(exporter: Exporter, first: Output) -> str:
    folder = str(first.path.absolute().parent)
    return exporter.advice.replace("{folder}", folder).replace("{file}", str(first.path))
