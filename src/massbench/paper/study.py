"""The paper's calculations, repeated over seeds."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from massbench.api.arguments import registry_with
from massbench.api.comparing import MOST_SEEDS
from massbench.api.record import provenance
from massbench.data.catalogue import table_entries
from massbench.discovery.choosing import choose_learner, choose_model, find
from massbench.errors import MassbenchError, require_within
from massbench.models.combination import correct, fit_model
from massbench.models.interfaces import Context, Learner, Model
from massbench.models.tabulation import tabulate_model
from massbench.output.record import Record
from massbench.physics.arrays import Bools, Floats, Ints
from massbench.physics.masses import Masses
from massbench.running.cache import Arrays, key_for
from massbench.running.failure import Failure
from massbench.running.schedule import Job, run_jobs
from massbench.scoring.splits import time_split
from massbench.scoring.statistics import rms_by_seed
from massbench.scoring.trial import Settings, Trial

LEAST_SEEDS = 100
TRUTH = "frdm12"
TABLES = ("rmf", "unedf1", "bskg1", "ktuy", "frdm12", "hfb31")  # in the order of its figure 5
STAND_IN = "rmf"  # not the paper's table, of which no public copy was found


@dataclass(frozen=True)
class Table:
    """One of the tables that the paper compares."""

    model: Model
    title: str
    errors: Floats
    """For each measured nucleus, NaN where it has none."""

    @property
    def caveats(self) -> list[str]:
        """How it differs from what the paper had."""
        model = self.model
        state = "" if model.available and not model.partial else model.state
        return [text for text in (model.note, state) if text]


@dataclass(frozen=True)
class Study:
    """Errors are measured less predicted masses. XGBoost's have a row for each seed."""

    edition: str
    measured: Masses
    learning: Bools
    """Which of `measured` are the learning set. The others are the testing set."""
    coefficients: Floats
    bw2: Floats
    xgboost: Floats
    tables: dict[str, Table]
    far: Trial
    """The extrapolation, with a table as the truth."""
    truth: Masses
    bw2_star: Floats
    xgboost_star: Floats
    """These two are against `truth`, over all its nuclei."""
    record: Record

    @property
    def truth_title(self) -> str:
        """FRDM12, or what stands in for it."""
        return table_entries()[self.far.record["truth"]].title

    @property
    def truth_caveats(self) -> list[str]:
        """What must be said if the truth is not the paper's."""
        if self.far.record["truth"] == TRUTH:
            return []
        return [f"the truth is {self.truth_title}, since the paper's FRDM12 is not downloaded"]

    def rms_by_distance(self) -> tuple[Ints, Floats, Floats]:
        """The distances, BW2*'s rms at each, and XGBoost*'s with a row for each seed."""
        cases = self.far.cases
        rows, distances = self.truth.index(cases.z, cases.n), cases.distance
        steps = np.unique(distances)
        bw2, xgboost = (
            np.stack([rms_by_seed(errors[..., rows[distances == d]]) for d in steps], axis=-1)
            for errors in (self.bw2_star, self.xgboost_star)
        )
        return steps, bw2, xgboost


def run_study(seeds: int, cache: bool) -> Study:
    """Fit BW2 and XGBoost to the learning set, and again to the truth's values."""
    require_within("seeds", seeds, LEAST_SEEDS, MOST_SEEDS)
    registry, _ = registry_with()
    bw2, xgboost = choose_model(registry, "bw2"), choose_learner(registry, "xgboost")
    near = time_split("paper")
    far = find("benchmark", "distance", registry.benchmarks).pose(Settings(registry.models))
    assert far.truth
    train = near.folds[0].train
    measured, truth = train.updated(near.test), tabulate_model(far.truth, train).measured()

    jobs = [
        Job(
            partial(_errors, bw2, xgboost, trial.folds[0].train, asked, seeds),
            key_for((bw2, xgboost), "paper", trial.folds[0].train.checksum, asked.checksum, seeds),
            seeds,
        )
        for trial, asked in ((near, measured), (far, truth))
    ]
    known, starred = map(_succeeded, run_jobs(jobs, cache, workers=1, scheduler=None))

    tables = {name: _table(choose_model(registry, name), measured) for name in TABLES}
    used = [bw2, xgboost, far.truth, *(table.model for table in tables.values())]
    return Study(
        edition=near.datasets[-1].label,
        measured=measured,
        learning=train.holds(measured.z, measured.n),
        coefficients=bw2.fit(train, Context()).coefficients,
        bw2=known["plain"],
        xgboost=known["corrected"],
        tables=tables,
        far=far,
        truth=truth,
        bw2_star=starred["plain"],
        xgboost_star=starred["corrected"],
        record={"seeds": seeds, "truth": far.truth.name, "paper_truth": TRUTH}
        | provenance(used, near.datasets),
    )


def _errors(model: Model, learner: Learner, train: Masses, asked: Masses, seeds: int) -> Arrays:
    base = fit_model(model, train)
    fits = (correct(base, learner, train, seed) for seed in range(seeds))
    corrected = np.array([fitted.predict(asked.z, asked.n) for fitted in fits])
    return {
        "plain": base.predict(asked.z, asked.n) - asked.binding_energy,
        "corrected": corrected - asked.binding_energy,
    }


def _succeeded(result: Arrays | Failure) -> Arrays:
    if isinstance(result, Failure):
        raise MassbenchError(f"bw2 + xgboost: {result.cause}")
    return result


def _table(model: Model, measured: Masses) -> Table:
    errors = np.full(len(measured), np.nan)
    if model.available:
        errors = (
            tabulate_model(model, measured).at(measured.z, measured.n) - measured.binding_energy
        )
    return Table(model, table_entries()[model.name].title, errors)
