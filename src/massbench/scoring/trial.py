"""What a benchmark provides, and what it is handed."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property, reduce
from typing import Any, Self

from massbench.data.datasets import Dataset, DataSpec
from massbench.models.interfaces import Model
from massbench.physics.arrays import Floats, Ints
from massbench.physics.forms import Function
from massbench.physics.masses import Masses
from massbench.physics.observables import Observable
from massbench.scoring.cases import Cases, Split
from massbench.scoring.metrics import Metric


@dataclass(frozen=True)
class Settings:
    """The options of `compare` that several benchmarks share, with None for those left open.

    An option of one benchmark alone is better a keyword of its `pose`.

    Attributes
    ----------
    models : mapping of str to Model
        Every model at hand.
    split, data, folds, truth, side, bound, max_distance
        As given to `compare`, but for `truth`, which is a `Model`.
    """

    models: Mapping[str, Model] = field(default_factory=dict)
    split: str | tuple[DataSpec, DataSpec] | None = None
    data: DataSpec | None = None
    folds: int | None = None
    truth: Model | None = None
    side: str | None = None
    bound: bool | None = None
    max_distance: int | None = None

    def overridden(self, **parameters: Any) -> Self:
        """These settings, with a benchmark's own parameters in their place wherever one is set."""
        return replace(self, **{key: value for key, value in parameters.items() if value})


@dataclass(frozen=True)
class Trial:
    """One leaderboard's problem. Every row is fitted and scored on the same folds.

    Attributes
    ----------
    heading : str
        What is trained and tested on, in a line.
    folds : tuple of Split
        Each row is fitted to each, and its errors are pooled.
    notes : tuple of str
        Sentences to show under the heading.
    record : mapping
        What is needed to repeat it, for the JSON output.
    datasets : tuple of Dataset
        The data behind it, for checksums and citations.
    known : Masses, optional
        True masses of the test nuclei and their neighbours, to score Sn, S2n, Qα and the like.
    estimates : Dataset, optional
        A forecast of the test nuclei to show beside the rows.
    truth : Model, optional
        The model that stands in for experiment, if one does.
    in_sample : bool
        True if every table has seen the test nuclei, so that this is no bar to a rank.
    min_coverage : float
        The share of the test nuclei that a row must cover to be ranked.
    distance : callable, optional
        How far each test nucleus (z, n) is from the data. It implies `by_distance`. The default
        is the number of neutrons to the nearest training isotope.
    by_element : bool
        Resample whole elements, where neighbours' errors are far from independent.
    scores : mapping of str to callable
        Further columns: each a function of the test `Masses` that a row covers and its errors.
    metrics : tuple of Metric
        Further columns, with their headers and help.
    by_distance : bool
        Whether each row gets its rms and coverage at each distance.
    repeated : bool
        True if the folds are repeats of one experiment, as they are taken to be wherever their
        test sets overlap. Fold k is then fitted with seed k, and the spread is over the repeats.
    curve : mapping of float to tuple of Split
        For a learning curve: further splits at each training share. They do not affect ranks.
    observable : Observable, optional
        What is tested, if not the binding energy. Each fold's `test` then holds its values.
    has_truth : bool
        False if the test values are an ideal, such as a residual of zero, that nobody can copy.
    beyond : (array of int, array of int), optional
        Z and N of nuclides that each row is to predict after the first fold, with no true value
        needed. Metrics find the result in `Errors.predicted`.
    known_as : tuple of str
        Its names in `Model.guided_by`, such as ``2012:2016``. The default is the benchmark's name.
    superlative : str
        What its leader is called, where no `truth` stands in.
    """

    heading: str
    folds: tuple[Split, ...]
    notes: tuple[str, ...] = ()
    record: Mapping[str, Any] = field(default_factory=dict)
    datasets: tuple[Dataset, ...] = ()
    known: Masses | None = None
    estimates: Dataset | None = None
    truth: Model | None = None
    in_sample: bool = False
    min_coverage: float = 1.0
    distance: Function | None = None
    by_element: bool = False
    scores: Mapping[str, Callable[[Masses, Floats], float]] = field(default_factory=dict)
    _: KW_ONLY
    metrics: tuple[Metric, ...] = ()
    by_distance: bool = False
    repeated: bool = False
    curve: Mapping[float, tuple[Split, ...]] = field(default_factory=dict)
    observable: Observable | None = None
    has_truth: bool = True
    beyond: tuple[Ints, Ints] | None = None
    known_as: tuple[str, ...] = ()
    superlative: str = "Best"

    @cached_property
    def test(self) -> Masses:
        """The test nuclei of all folds, each once."""
        return reduce(Masses.updated, (fold.test for fold in self.folds))

    @cached_property
    def cases(self) -> Cases:
        """Every prediction that a row is scored on."""
        overlap = sum(len(fold.test) for fold in self.folds) > len(self.test)
        return Cases.of(self.folds, self.repeated or overlap, self.distance, self.by_element)


@dataclass(frozen=True)
class Benchmark:
    """A named way to pose a trial.

    Attributes
    ----------
    name : str
        What users type.
    pose : callable
        ``pose(settings, **parameters)``, which gives a `Trial`. Its keywords with defaults are
        parameters, which users set as ``name:key=value``.
    description : str
        What it tests, in a few words.
    reads : tuple of str
        The fields of `Settings` that it heeds.
    default : bool
        False for one that runs only when named.
    limits : mapping of str to (float, float)
        The least and greatest value of each numeric parameter.
    """

    name: str
    pose: Callable[..., Trial]
    description: str = ""
    reads: tuple[str, ...] = ()
    default: bool = True
    limits: Mapping[str, tuple[float, float]] = field(default_factory=dict)
