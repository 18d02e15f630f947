"""What a score is: a column of the leaderboard, and a function of one row's errors."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from massbench.physics.arrays import Floats, Ints
from massbench.physics.masses import Masses


class Tally(NamedTuple):
    """Sums over errors that are not kept one by one."""

    size: float = 0
    squares: float = 0
    with_sigma: float = 0
    """How many have an error bar. The last two sums are over those."""
    inside_95: float = 0
    chi2: float = 0

    @property
    def rms(self) -> float | None:
        """Their root mean square, if there are any."""
        return float(np.sqrt(self.squares / self.size)) if self.size else None


@dataclass(frozen=True, eq=False)
class Errors:
    """One row's errors with one seed, in MeV: what a `Metric` is a function of.

    Arrays have an entry for each test nucleus, and for each repeat that tests it.

    Attributes
    ----------
    z, n
        The test nuclei.
    error
        Predicted less true binding energy, or the same for the trial's observable.
    sigma
        The row's own error bars, or None if it has none.
    measured_sigma
        The experimental uncertainties, 0 where there is none.
    true
        The values that it was tested against.
    repeat
        Which repeat tested each nucleus: 0 unless the trial repeats.
    left_out
        The leave-one-out errors, where the trial asks for them and the row offers them.
    predicted
        The row's binding energies for the nuclides of `Trial.beyond`, if the trial has any.
    training
        Sums over the errors on the training nuclei, as a mean over the folds.
    folds
        How many times the row was fitted.
    tests_masses
        False if the trial tests an observable in place of the binding energy.
    observables
        Sums over the errors of each scored observable, by name.
    """

    z: Ints
    n: Ints
    error: Floats
    sigma: Floats | None
    measured_sigma: Floats
    true: Floats
    repeat: Ints
    left_out: Floats | None = None
    predicted: Masses | None = None
    training: Tally = field(default_factory=Tally)
    folds: int = 1
    tests_masses: bool = True
    observables: Mapping[str, Tally] = field(default_factory=dict)

    @cached_property
    def total_sigma(self) -> Floats | None:
        """The row's and the experimental error in quadrature, if the row has error bars."""
        return None if self.sigma is None else np.hypot(self.sigma, self.measured_sigma)


@dataclass(frozen=True)
class Column:
    """A figure on the leaderboard, and how every format shows it. See `Metric` for the fields."""

    name: str
    _: KW_ONLY
    header: str = ""
    latex: str = ""
    help: str = ""
    digits: int = 3
    integer: bool = False
    priority: int = 5

    @property
    def label(self) -> str:
        """Its header, or else its name."""
        return self.header or self.name

    def declaration(self) -> dict[str, Any]:
        """Its fields as plain values, from which `Column` makes it again."""
        return {item.name: getattr(self, item.name) for item in fields(Column)}


@dataclass(frozen=True)
class Metric(Column):
    """A score: a column of every leaderboard, computed from each row's errors.

    Attributes
    ----------
    name
        Its field in DataFrames, JSON and CSV.
    function
        Takes the `Errors` of one row and seed, and returns a number, or None where it does not
        apply. The results are averaged over seeds.
    header, latex
        Its heading as plain text and in LaTeX. By default, its name.
    help
        What it means, in a few words, for the key below a table.
    digits
        How many decimals tables show.
    integer
        True for a count.
    priority
        Columns of low priority are the first to go from a narrow table; 0 is never in a table.
    own_nuclei
        True to score a row on all the test nuclei that it covers. By default it is scored on
        those of the ranking, so that rows can be compared.

    Examples
    --------
    >>> import massbench
    >>> worst = massbench.Metric("worst", lambda errors: abs(errors.error).max())
    >>> board = massbench.compare("dz28", "none", "rms", metrics=worst)
    >>> round(float(board["worst"][0]), 1)
    2.5
    """

    function: Callable[[Errors], float | None]
    _: KW_ONLY
    own_nuclei: bool = False
