"""From a plot's arguments to its models: results as they are, and names as predictors."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import pandas as pd

from massbench.api.arguments import as_list, registry_with
from massbench.api.fit import DEFAULT_LEARNER, FitOptions, ModelSpec, fit_each, note_newer_edition
from massbench.data.datasets import Dataset, load_dataset
from massbench.discovery.choosing import choose_observable, find
from massbench.discovery.registry import Registry
from massbench.errors import InputError
from massbench.models.interfaces import Learner
from massbench.output.plots.energies import MASSES, Values, predicted
from massbench.output.plots.notes import is_trained, predictor_notes
from massbench.output.record import run_of
from massbench.output.summary import grouped
from massbench.physics.arrays import Bools, Ints
from massbench.physics.observables import Observable
from massbench.predictions.predictor import MassPredictor
from massbench.scoring.board import pair_name

Plottable: TypeAlias = ModelSpec | pd.DataFrame
Plottables: TypeAlias = Plottable | Sequence[Plottable] | None
Learners: TypeAlias = str | Learner | Sequence[str | Learner] | None
Mask: TypeAlias = Callable[[Ints, Ints], Bools]
Predictions: TypeAlias = MassPredictor | pd.DataFrame


@dataclass(frozen=True)
class Plotted:
    """The models of a figure, and any that is subtracted from them, by name."""

    results: dict[str, Predictions]
    shown: list[str]
    reference: str | None
    data: Dataset
    registry: Registry

    def energies(self) -> list[Observable]:
        """The masses, and every observable that has a name."""
        return [*MASSES, *self.registry.observables.values()]

    def energy(self, spec: str | Observable) -> Observable:
        """The mass or observable of this name, or the user's own."""
        if isinstance(spec, str):
            return find("observable", spec, {energy.name: energy for energy in self.energies()})
        return choose_observable(self.registry, spec)

    def values(
        self, name: str, energy: Observable, column: str = "", where: Mask | None = None
    ) -> Values:
        """A model's energy, or another column. A predictor is asked only `where` it must be."""
        result = self.results[name]
        if isinstance(result, MassPredictor):
            z, n = result.select(None)
            keep = where(z, n) if where else slice(None)
            nuclides = pd.DataFrame({"Z": z[keep], "N": n[keep]})
            result = result.predict(nuclides, () if energy in MASSES else energy)
        return predicted(result, energy, column)

    def notes(self, estimates: str = "left out") -> Iterator[str]:
        """What a reader must know of them, and what has become of an edition's estimates."""
        predictors = [each for each in self.results.values() if isinstance(each, MassPredictor)]
        editions = [(p.name, f"its estimates are {estimates}") for p in predictors if p.evaluation]
        yield from predictor_notes(predictors)
        yield from grouped(editions)

    @property
    def may_be_trained(self) -> bool:
        """Whether any depends on its training data, for all that is known of it."""
        return any(isinstance(r, pd.DataFrame) or is_trained(r) for r in self.results.values())


def gather(
    models: Plottables,
    learners: Learners,
    options: FitOptions,
    most: int,
    reference: Plottable | None = None,
) -> Plotted:
    """Each name with each learner, and each result. The user's files are read once."""
    registry, own = registry_with(options.get("tables"), options.get("plugins"))
    given = [item for item in as_list(models) if isinstance(item, Predictions)]
    names = [item for item in as_list(models) if not isinstance(item, Predictions)]
    learners = as_list(learners) or as_list(options.get("learner"))
    data = _measurements(given, options)
    settled = options | {"tables": own, "data": data}

    results: dict[str, Predictions] = {}
    for result in given:
        for name, part in _by_model(result):
            _add(results, name, part)
    if names or own or not given:
        fitted: dict[str, MassPredictor] = {}
        for learner in learners or [DEFAULT_LEARNER]:
            predictors = fit_each(names, **settled | {"learner": learner})
            fitted |= {predictor.name: predictor for predictor in predictors}
        for name, predictor in fitted.items():
            _add(results, name, predictor)
        note_newer_edition(list(fitted.values()), options)
    elif learners not in ([], [DEFAULT_LEARNER]):
        raise InputError("these results are fitted already: give the learner to fit or predict")
    if len(results) > most:
        raise InputError(f"this figure holds {most} models at most, not {len(results)}")

    shown = list(results)
    base = None if reference is None else _add_reference(results, reference, settled)
    return Plotted(results, shown, base, data, registry)


def _add_reference(
    results: dict[str, Predictions], reference: Plottable, options: FitOptions
) -> str:
    """Its name: that of a model that is drawn, or else of one that is added, with no learner."""
    if isinstance(reference, Predictions):
        first, *others = _by_model(reference)
        if others:
            raise InputError(f"this takes the predictions of one model, not of {len(others) + 1}")
        return _add(results, *first)
    for name in results:
        if isinstance(reference, str) and name.replace(" ", "") == reference.replace(" ", ""):
            return name
    predictor = fit_each(reference, **options | {"learner": DEFAULT_LEARNER})[0]
    results.setdefault(predictor.name, predictor)
    return predictor.name


def _add(results: dict[str, Predictions], name: str, result: Predictions) -> str:
    """The name that it is added under, which has its data in it if another model has the same."""
    if results.get(name, result) is not result:
        data = (
            result.data.label if isinstance(result, MassPredictor) else run_of(result).get("data")
        )
        name = f"{name} ({data or 'another'})"
    if results.setdefault(name, result) is not result:
        raise InputError(f"{name} is given twice: rename one, as in frame.assign(model='mine')")
    return name


def _by_model(result: Predictions) -> Iterator[tuple[str, Predictions]]:
    if isinstance(result, MassPredictor):
        yield result.name, result
        return
    if result.empty or not {"Z", "N"} <= set(result.columns):
        raise InputError("a DataFrame to draw needs rows with Z and N, as predict gives")
    if "model" not in result:
        yield run_of(result).get("name", "predicted"), result
        return
    learner = result.get("learner", DEFAULT_LEARNER)
    for pair, rows in result.assign(learner=learner).groupby(["model", "learner"], sort=False):
        yield pair_name(*map(str, pair)), rows


def _measurements(given: Sequence[Predictions], options: FitOptions) -> Dataset:
    """`data`, or else what the first result was trained on."""
    if options.get("data") is not None or not given:
        return load_dataset(options.get("data"))
    if isinstance(given[0], MassPredictor):
        return given[0].data
    label = run_of(given[0]).get("data")
    if label and not re.fullmatch(r"AME\d{4}", label):
        raise InputError(f"these predictions were made with {label}: give those as data= here too")
    return load_dataset(label)
