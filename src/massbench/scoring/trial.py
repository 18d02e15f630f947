"""What a benchmark provides, and what it is handed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from massbench.data.datasets import Dataset, DataSpec
from massbench.models.interfaces import Model
from massbench.physics.arrays import Floats, Ints
from massbench.physics.masses import Masses


@dataclass(frozen=True)
class Settings:
    """The user's choices, with None for those left open, and the models at hand."""

    models: Mapping[str, Model] = field(default_factory=dict)
    split: str | tuple[DataSpec, DataSpec] | None = None
    data: DataSpec | None = None
    folds: int | None = None
    truth: Model | None = None
    side: str | None = None
    bound: bool | None = None
    max_distance: int | None = None


@dataclass(frozen=True)
class Split:
    """Masses to fit to, and others to predict."""

    train: Masses
    test: Masses

    def __post_init__(self) -> None:
        if self.train.holds(self.test.z, self.test.n).any():
            raise ValueError("a split's training and test nuclei overlap")


@dataclass(frozen=True)
class Trial:
    """One leaderboard's problem. Every row is fitted and scored on the same folds."""

    heading: str
    folds: tuple[Split, ...]
    """Their test sets must not overlap."""
    notes: tuple[str, ...] = ()
    record: Mapping[str, Any] = field(default_factory=dict)
    """What is needed to repeat it, for the JSON output."""
    datasets: tuple[Dataset, ...] = ()
    """The data behind it, for checksums and citations."""
    known: Masses | None = None
    """True masses of the test nuclei and their neighbours, to score Sn, S2n and Qα."""
    estimates: Dataset | None = None
    """A forecast of the test nuclei to show beside the rows."""
    truth: Model | None = None
    """The model that stands in for experiment, if one does."""
    in_sample: bool = False
    """True if every table has seen the test nuclei, so that this is no bar to a rank."""
    min_coverage: float = 1.0
    """The share of the test nuclei that a row must cover to be ranked."""
    distance: Callable[[Ints, Ints], Floats] | None = None
    """How far each test nucleus is from the training data, to score by distance."""
    by_element: bool = False
    """Resample whole elements, where neighbours' errors are far from independent."""
    scores: Mapping[str, Callable[[Masses, Floats], float]] = field(default_factory=dict)
    """Further columns: each a function of the test masses that a row covers and its errors."""

    @cached_property
    def test(self) -> Masses:
        """The test nuclei of all folds."""
        first, *others = (fold.test for fold in self.folds)
        for other in others:
            if first.holds(other.z, other.n).any():
                raise ValueError("the folds' test nuclei overlap")
            first = first.updated(other)
        return first

    @cached_property
    def distances(self) -> Ints | None:
        """`distance` for each test nucleus."""
        return self.distance(self.test.z, self.test.n).astype(np.int64) if self.distance else None


@dataclass(frozen=True)
class Benchmark:
    """A named way to pose a trial."""

    name: str
    pose: Callable[[Settings], Trial]
    description: str = ""
    reads: tuple[str, ...] = ()
    """The fields of `Settings` that it heeds."""
    default: bool = True
    """False for one that runs only when named."""
