"""Splits of the data, and their test nuclei as one table."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from massbench.physics.arrays import Bools, Floats, Ints, checksum
from massbench.physics.auxiliary import Auxiliary
from massbench.physics.chart import isotopic_distance, stability_offset
from massbench.physics.forms import Function
from massbench.physics.masses import Masses, nuclide_key


@dataclass(frozen=True)
class Split:
    """Masses to fit to, and others to predict.

    Attributes
    ----------
    train, test : Masses
        They have no nuclide in common.
    auxiliary : Auxiliary
        Light masses and measured differences that models may learn from as well. They must come
        from the training data's edition, and give no test value away.
    """

    train: Masses
    test: Masses
    auxiliary: Auxiliary = field(default_factory=Auxiliary)

    def __post_init__(self) -> None:
        if self.train.holds(self.test.z, self.test.n).any():
            raise ValueError("a split's training and test nuclei overlap")

    @property
    def checksum(self) -> str:
        """Equal for equal splits."""
        return f"{self.train.checksum} {self.test.checksum} {self.auxiliary.checksum}"


@dataclass(frozen=True, eq=False)
class Cases:
    """Each test nucleus of each fold, in order of repeat, Z and N."""

    z: Ints
    n: Ints
    true: Floats
    sigma: Floats
    fold: Ints
    repeat: Ints
    """The fold, where folds are repeats; else 0."""
    distance: Ints
    neutron_rich: Bools
    unit: Ints
    """Cases of one unit are resampled together: a nuclide, or an element."""

    @classmethod
    def of(
        cls, folds: Sequence[Split], repeated: bool, distance: Function | None, by_element: bool
    ) -> Self:
        """The cases of these folds. See `Trial` for the arguments."""
        parts = []
        for number, fold in enumerate(folds):
            z, n = fold.test.z, fold.test.n
            steps = distance(z, n) if distance else _steps_from(z, n, fold.train)
            parts.append(
                {
                    "z": z,
                    "n": n,
                    "true": fold.test.binding_energy,
                    "sigma": fold.test.sigma,
                    "fold": np.full(len(z), number),
                    "repeat": np.full(len(z), number if repeated else 0),
                    "distance": np.asarray(steps).astype(np.int64),
                    "neutron_rich": neutron_rich(z, n, fold.train),
                    "unit": z if by_element else nuclide_key(z, n),
                }
            )
        columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        order = np.lexsort((columns["n"], columns["z"], columns["repeat"]))
        return cls(**{name: column[order] for name, column in columns.items()})

    def __len__(self) -> int:
        return len(self.z)

    @property
    def repeats(self) -> int:
        """How many repeats there are: 1 for a trial that has none."""
        return len(np.unique(self.repeat))

    @property
    def checksum(self) -> str:
        """Equal for equal cases."""
        return checksum(*vars(self).values())


def neutron_rich(z: Ints, n: Ints, measured: Masses) -> Bools:
    """Whether each nuclide lies on the neutron-rich side of its element's measured isotopes.

    Parameters
    ----------
    z, n : array of int
        Proton and neutron numbers.
    measured : Masses
        The measured region.

    Returns
    -------
    array of bool
        True above the mean N of the element's measured isotopes or, if it has none, beyond the
        line of beta stability.
    """
    size = max(z.max(initial=0), measured.z.max(initial=0)) + 1
    total, count = np.bincount(measured.z, measured.n, size), np.bincount(measured.z, None, size)
    return np.where(count[z] > 0, n * count[z] > total[z], stability_offset(z, n) > 0)


def _steps_from(z: Ints, n: Ints, train: Masses) -> Floats:
    """Neutrons to the nearest training isotope; for a new element, nucleons to any nuclide."""
    steps = isotopic_distance(z, n, train)
    new = np.isnan(steps)
    nucleons = np.abs(z[new, None] - train.z) + np.abs(n[new, None] - train.n)
    steps[new] = nucleons.min(axis=1) if len(train) else 0
    return steps
