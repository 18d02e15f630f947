"""What a plugin provides, and what it is handed."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias

import numpy as np

from massbench.physics.arrays import Floats, Ints

Function: TypeAlias = Callable[[Ints, Ints], Floats]


class Predictor(Protocol):
    """What `fit` returns. A plain function of (z, n) serves as well.

    Further methods are optional: see `Uncertain`, `Correlated`, `LeavesOneOut` and `Bounded`.
    """

    def predict(self, z: Ints, n: Ints) -> Floats:
        """A model's binding energies or a learner's residuals, NaN where it has none."""


class Uncertain(Protocol):
    """A predictor with error bars."""

    def sigma(self, z: Ints, n: Ints) -> Floats:
        """The standard deviation of the true mass about the prediction."""


class Correlated(Uncertain, Protocol):
    """A predictor that knows how its errors vary together."""

    def covariance(self, z1: Ints, n1: Ints, z2: Ints, n2: Ints) -> Floats:
        """One covariance for each pair (z1[i], n1[i]), (z2[i], n2[i]): a vector, not a matrix."""

    def sample(self, z: Ints, n: Ints, count: int, rng: np.random.Generator) -> Floats:
        """Joint draws of the prediction's error, of mean zero and shape (count, len(z))."""


class LeavesOneOut(Protocol):
    """A predictor that can predict each training nucleus from all the others."""

    def leave_one_out(self) -> Floats:
        """One prediction for each training row, in order, at fixed hyperparameters."""


class Bounded(Protocol):
    """A model's predictor that covers a finite set of nuclides."""

    def nuclides(self) -> tuple[Ints, Ints]:
        """Z and N of every nuclide that it predicts."""


@dataclass(frozen=True, eq=False)
class Residuals:
    """A learner's training data: measured less modelled binding energy, with no NaN."""

    z: Ints
    n: Ints
    residual: Floats
    sigma: Floats


@dataclass(frozen=True)
class Context:
    """All that `fit` may know beyond its training data."""

    seed: int = 0
    models: Mapping[str, Model] = field(default_factory=dict)
    """For a component that `combines`: the models that this split allows."""


@dataclass(frozen=True)
class Component:
    """What models and learners have in common."""

    name: str
    fit: Callable[..., Any]
    """`fit(training data, context, **parameters)`. Keywords with defaults are its parameters."""
    reference: str = ""
    bibtex: str = ""
    random: bool = False
    """Whether the result depends on `context.seed`. If so, scores are averaged over seeds."""
    default: bool = True
    """False for one that is too slow to run unless it is named."""
    combines: bool = False
    """Whether it needs `context.models`. A parameter `members="a+b"` narrows those."""
    limits: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """The least and greatest value of numeric parameters."""
    fingerprint: str | None = None
    """Text that changes whenever its results could. Without one, its rows are never cached."""


@dataclass(frozen=True)
class Learner(Component):
    """A residual learner: `fit(Residuals, Context)` gives a predictor of residuals."""

    corrects: bool = True
    """False for the learner that leaves a model as it is, uncertainties and light nuclei too."""


@dataclass(frozen=True)
class Model(Component):
    """A mass model: `fit(Masses, Context)` gives a predictor of binding energies."""

    family: str = ""
    """Models that share their physics share a family. By default, it is a family of its own."""
    edition: int | None = None
    """The year of the AME that its authors fitted it to, if known."""
    refits: bool = False
    """True if it owes nothing to measurements but those that `fit` is handed."""
    local_correction: bool = False
    """True if it holds a correction learned nucleus by nucleus from its edition."""
    takes_learners: bool = True
    coverage: str = ""
    """In a few words, for `massbench list`."""
    note: str = ""
    """What its users should know."""
    state: str = "ready"
    """In a few words, such as "not downloaded"."""
    partial: bool = False
    """True if only a part of its table is at hand."""
    available: bool = True
    remedy: str = ""
    """The command that gets an unavailable or partial model."""
    checksum: str = ""
    """The SHA-256 of its table, for a run's record."""
