"""From a plot's arguments to its models: results as they are, and names as predictors."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from massbench.api.arguments import as_list, registry_with
from massbench.api.fit import DEFAULT_LEARNER, FitOptions, ModelSpec, fit_each
from massbench.data.datasets import Dataset, load_dataset
from massbench.discovery.choosing import choose_observable, find
from massbench.discovery.registry import Registry
from massbench.errors import InputError
from massbench.models.interfaces import Learner
from massbench.output.plots.energies import MASSES, Values, predicted
from massbench.output.plots.notes import is_trained, predictor_notes
from massbench.output.record import run_of
from massbench.physics.observables import Observable
from massbench.predictions.predictor import MassPredictor
from massbench.predictions.selection import Chain

Plottable: TypeAlias = ModelSpec | pd.DataFrame
Plottables: TypeAlias = Plottable | Sequence[Plottable] | None
Learners: TypeAlias = str | Learner | Sequence[str | Learner] | None
Result: TypeAlias = MassPredictor | pd.DataFrame


@dataclass(frozen=True)
class Plotted:
    """The models of a figure, and any that is subtracted from them, by name."""

    results: dict[str, Result]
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
        self, name: str, energy: Observable, column: str = "", chains: Sequence[Chain] = ()
    ) -> Values:
        """A model's energy, or another column. A predictor is asked only for any `chains`."""
        result = self.results[name]
        if isinstance(result, MassPredictor):
            z, n = result.select(None)
            keep = np.any([chain.holds(z, n) for chain in chains], axis=0) if chains else z >= 0
            nuclides = pd.DataFrame({"Z": z[keep], "N": n[keep]})
            result = result.predict(nuclides, () if energy in MASSES else energy)
        return predicted(result, energy, column)

    def notes(self) -> Iterator[str]:
        """What a reader must know of them."""
        return predictor_notes(r for r in self.results.values() if isinstance(r, MassPredictor))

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
    given = [item for item in as_list(models) if isinstance(item, Result)]
    names = [item for item in as_list(models) if not isinstance(item, Result)]
    learners = as_list(learners) or as_list(options.get("learner"))
    data = _measurements(given, options)
    options = options | {"tables": own, "data": data}

    results: dict[str, Result] = {}
    for result in given:
        _add(results, result)
    if names or own or not given:
        for learner in learners or [DEFAULT_LEARNER]:
            results |= {p.name: p for p in fit_each(names, **options | {"learner": learner})}
    elif learners not in ([], [DEFAULT_LEARNER]):
        raise InputError("these results are fitted already: give the learner to fit or predict")
    if len(results) > most:
        raise InputError(f"this figure holds {most} models at most, not {len(results)}")

    shown = list(results)
    if isinstance(reference, Result):
        reference = _add(results, reference)
    elif reference is not None:
        typed = [name for name in shown if name.replace(" ", "") == str(reference).replace(" ", "")]
        plain = options | {"learner": DEFAULT_LEARNER}
        if not typed:
            predictor = fit_each(reference, **plain)[0]
            typed = [predictor.name if predictor.name in results else _add(results, predictor)]
        reference = typed[0]
    return Plotted(results, shown, reference, data, registry)


def _add(results: dict[str, Result], result: Result) -> str:
    """Add a predictor, or each model in a frame, and give the last name."""
    for name, part in _by_model(result):
        if results.get(name, part) is not part:
            data = part.data.label if isinstance(part, MassPredictor) else run_of(part).get("data")
            name = f"{name} ({data or 'another'})"
        if results.setdefault(name, part) is not part:
            raise InputError(f"{name} is given twice: rename one, as in frame.assign(model='mine')")
    return name


def _by_model(result: Result) -> Iterator[tuple[str, Result]]:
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
        yield " + ".join(str(name) for name in pair if name != DEFAULT_LEARNER), rows


def _measurements(given: Sequence[Result], options: FitOptions) -> Dataset:
    """`data`, or else what the first result was trained on."""
    if options.get("data") is not None or not given:
        return load_dataset(options.get("data"))
    if isinstance(given[0], MassPredictor):
        return given[0].data
    label = run_of(given[0]).get("data")
    if label and not re.fullmatch(r"AME\d{4}", label):
        raise InputError(f"these predictions were made with {label}: give those as data= here too")
    return load_dataset(label)
