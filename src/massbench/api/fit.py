"""From the options that every predicting call shares, to fitted predictors."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias, TypedDict, Unpack

import numpy as np
import pandas as pd

from massbench.api.arguments import Plugins, Tables, as_list, registry_with
from massbench.api.record import provenance
from massbench.data.catalogue import edition_entries
from massbench.data.datasets import DEFAULT_EDITION, Dataset, DataSpec, load_dataset
from massbench.data.store import locate
from massbench.discovery.choosing import choose_learner, choose_model, members_of
from massbench.errors import InputError, UnavailableError, require_within, unknown
from massbench.models.interfaces import Learner, Model
from massbench.models.table import UncertainLookup
from massbench.output.record import Record, with_run
from massbench.physics.arrays import Ints
from massbench.predictions.predictor import MassPredictor
from massbench.predictions.selection import some_names
from massbench.progress import log

DEFAULT_MODEL, DEFAULT_LEARNER = "blend", "none"

ModelSpec: TypeAlias = str | Model | MassPredictor
Models: TypeAlias = ModelSpec | Sequence[ModelSpec] | None


class FitOptions(TypedDict, total=False):
    """The keywords of every call that predicts. `massbench.fit` explains them."""

    learner: str | Learner
    data: DataSpec | None
    tables: Tables
    plugins: Plugins
    seed: int
    cache: bool


def fit(model: Models = None, **options: Unpack[FitOptions]) -> MassPredictor:
    """Fit a model and a learner to measured masses.

    Parameters
    ----------
    model : str or Model, optional
        A name from `massbench list`, or an AME edition such as ``"ame2020"``. The default is
        ``"blend"``, or the table in `tables` if there is one.
    **options
        These keywords, which every call that predicts takes:

        learner : str or Learner, default "none"
            A correction, fitted to the model's residuals. ``"gp"`` also gives a covariance.
        data : int, str, Path, DataFrame or Dataset
            What to train on: an edition, a file, or both, as in ``"2020+new.csv"``. The default
            is AME2020.
        tables : str, Path, DataFrame or Model
            A table of your own, as a model.
        plugins : str, Path or a list of those
            Single-file plugins.
        seed : int, default 0
            For samples, and for a fit with random parts.
        cache : bool, default True
            Whether to read and store results.

    Returns
    -------
    MassPredictor
        It gives masses, observables, covariances and samples, and its estimator and parameters.

    Examples
    --------
    >>> import massbench
    >>> fitted = massbench.fit("bw2", data=2016)
    >>> len(fitted.parameters)
    11
    >>> fitted.predict(["132Sn", "140Sn"], "d2n")[["nuclide", "measured_d2n"]].round(2)
      nuclide  measured_d2n
    0   132Sn          6.53
    1   140Sn           NaN
    """
    check_keywords(fit, options)
    predictor = fit_one(model, **options)
    note_newer_edition([predictor], options)
    return predictor


def fit_one(model: Models, **options: Unpack[FitOptions]) -> MassPredictor:
    """The predictor of a call that takes only one."""
    first, *others = fit_each(model, **options)
    if others and len(as_list(model)) != 1:
        raise InputError(f"this takes one model at a time: give only --model {first.model.name}")
    return first


def fit_each(models: Models, **options: Unpack[FitOptions]) -> list[MassPredictor]:
    """A predictor for each model and each of the user's tables, or with neither, for blend."""
    check_keywords(fit_each, options)
    seed = options.get("seed", 0)
    require_within("seed", seed, 0, 2**31 - 1)
    registry, own = registry_with(options.get("tables"), options.get("plugins"))
    learner = choose_learner(registry, options.get("learner", DEFAULT_LEARNER))
    data = load_dataset(options.get("data"))

    def predictor(spec: ModelSpec) -> MassPredictor:
        if isinstance(spec, MassPredictor):
            return _as_fitted(spec, learner, options)
        evaluation = _edition(spec, data)
        model = _as_model(evaluation) if evaluation else choose_model(registry, spec)
        members = members_of(registry, model, learner)
        for needed in (model, *members):
            if not needed.available:
                raise UnavailableError(f"{needed.name}: {needed.state}. Run: {needed.remedy}")
            if needed.partial:
                log.warning("%s: %s. For all of it: %s", needed.name, needed.state, needed.remedy)
        # Beside models that take the learner, one that declines it stands as it is.
        used = learner if model.takes_learners else registry.learners[DEFAULT_LEARNER]
        given = (model, used, members, data, seed, options.get("cache", True), evaluation)
        return MassPredictor(*given, registry=registry, add_record=_add_record)

    specs, found = [*as_list(models), *own] or [DEFAULT_MODEL], dict[str, MassPredictor]()
    for spec, made in zip(specs, map(predictor, specs), strict=True):
        if found.setdefault(made.name, made) is not made and isinstance(spec, MassPredictor):
            raise InputError(f"two predictors are named {made.name}: make a call for each")
    if learner.corrects and not any(p.learner.corrects for p in found.values()):
        raise InputError(
            f"{', '.join(found)} takes no learner: drop --learner, or try --model dz28"
        )
    return list(found.values())


def check_keywords(function: Callable[..., object], options: Mapping[str, object]) -> None:
    """Refuse a keyword that is no option, naming the nearest of all that the function takes."""
    own = [name for name in inspect.signature(function).parameters if name != "options"]
    for key in sorted(options.keys() - FitOptions.__optional_keys__):
        raise unknown("keyword", key, [*own, *sorted(FitOptions.__optional_keys__)])


def fit_record(predictors: Sequence[MassPredictor]) -> Record:
    """The `run` of a prediction."""
    used = [part for p in predictors for part in (p.model, p.learner, *p.members)]
    datasets = [predictor.measurements for predictor in predictors]
    first = next((p for p in predictors if not p.evaluation), predictors[0])
    return {"data": first.measurements.label, "seed": first.seed} | provenance(used, datasets)


def note_newer_edition(
    predictors: Sequence[MassPredictor],
    options: Mapping[str, object],
    nuclides: tuple[Ints, Ints] | None = None,
) -> None:
    """If the default data are in use and a later edition is at hand, say so in one line."""
    trained = [p.data for p in predictors if not p.evaluation and p.data.year == DEFAULT_EDITION]
    if options.get("data") is not None or not trained:
        return
    later = [entry for entry in edition_entries().values() if entry.edition > DEFAULT_EDITION]
    if not (at_hand := [entry.edition for entry in later if locate(entry).source]):
        return
    old, new = trained[0], load_dataset(max(at_hand))
    line = f"{new.label} is newer than {old.label}, which this uses: add --data {new.year}"
    if nuclides is not None:
        z, n = nuclides
        before, now = (data.masses.without_estimates().holds(z, n) for data in (old, new))
        if (fresh := np.flatnonzero(now & ~before)).size:
            line += f". It has measured {some_names(z[fresh], n[fresh])}"
    log.warning("%s", line)


def _add_record(predictor: MassPredictor, frame: pd.DataFrame) -> pd.DataFrame:
    return with_run(frame, fit_record([predictor]) | {"best": predictor.prefers_measured})


def _as_fitted(predictor: MassPredictor, learner: Learner, options: FitOptions) -> MassPredictor:
    """A predictor given in place of a model. Of the options, only the seed can still apply."""
    if learner.corrects or options.get("data") is not None:
        raise InputError(f"{predictor.name} is fitted already: give learner= and data= to fit")
    seed = options.get("seed", predictor.seed)
    return predictor if seed == predictor.seed else replace(predictor, seed=seed)


def _edition(spec: str | Model, data: Dataset) -> Dataset | None:
    """The edition that a model's name stands for, with the newer masses that `data` adds to it."""
    name = f"ame{spec.lower().removeprefix('ame')}" if isinstance(spec, str) else ""
    if name not in edition_entries():
        return None
    edition = load_dataset(name)
    return data if data.edition and data.edition.year == edition.year else edition


def _as_model(evaluation: Dataset) -> Model:
    edition, plus, newer = evaluation.label.partition("+")
    return Model(
        edition.lower() + plus + newer,
        UncertainLookup(evaluation.masses),
        fingerprint=evaluation.checksum,
        takes_learners=False,
    )
