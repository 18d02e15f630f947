"""What a worker is told of a trial, and what it sends back for one row."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from massbench.physics.arrays import Floats, Ints, checksum
from massbench.physics.masses import Masses
from massbench.physics.observables import DIFFERENCES, Observable
from massbench.scoring.cases import Cases, Split
from massbench.scoring.trial import Trial

ALWAYS_SCORED = tuple(DIFFERENCES[name] for name in ("sn", "s2n", "qalpha"))


@dataclass(frozen=True, eq=False)
class Workload:
    """As much of a trial as a worker needs. The fields are those of `Trial`, but for the last."""

    folds: tuple[Split, ...]
    cases: Cases
    curve: tuple[tuple[Split, ...], ...]
    known: Masses | None
    observable: Observable | None
    beyond: tuple[Ints, Ints] | None
    in_sample: bool
    asked: tuple[Observable, ...]
    """The observables that the user asked for, whose error bars are scored too."""

    @classmethod
    def of(cls, trial: Trial, asked: Iterable[Observable] = ()) -> Self:
        """What every row of this trial is to do."""
        folds, curve = tuple(trial.folds), tuple(trial.curve.values())
        about = (trial.known, trial.observable, trial.beyond, trial.in_sample)
        return cls(folds, trial.cases, curve, *about, tuple(asked))

    @property
    def observables(self) -> tuple[Observable, ...]:
        """Those that are scored beside the test values, each once."""
        return tuple({item.name: item for item in (*ALWAYS_SCORED, *self.asked)}.values())

    @cached_property
    def identity(self) -> tuple[object, ...]:
        """All of it that a result depends on, for cache keys."""
        known, cases = self.known, self.cases
        return (
            [[split.checksum for split in splits] for splits in (self.folds, *self.curve)],
            known and known.checksum,
            known and [(o.name, o.form(known.z, known.n).checksum) for o in self.asked],
            self.observable and self.observable.form(cases.z, cases.n).checksum,
            self.beyond and checksum(*self.beyond),
            (cases.repeats, self.in_sample, len(self.asked)),
        )


@dataclass(frozen=True, eq=False)
class Evaluation:
    """What a row's fits came to. NaN stands wherever it has no value."""

    error: Floats
    """Predicted less true, with a row for each seed and a column for each case."""
    sigma: Floats
    left_out: Floats
    """The same for its error bars, and its leave-one-out errors."""
    training: Floats
    """For each seed a `Tally`, as a mean over the folds."""
    observables: Floats
    """For each seed and each of `Workload.observables`, a `Tally`."""
    beyond: Floats
    """For each seed, the binding energies of `Trial.beyond`."""
    curve: Floats
    """A `Tally` for each split of the learning curve."""
    model_error: Floats
    model_training: Floats
    """The first seed's `error` and `training` of the model alone, without the learner."""
    parameter_names: NDArray[np.str_]
    parameter_values: Floats
