"""`gk`: the Garvey-Kelson relations on the residuals, iterated outwards from the data.

Each relation says that a signed sum of six neighbouring masses vanishes. A nuclide stands in twelve
such sums, and gets the mean of those whose other five members are known. It is then known itself.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import massbench
from massbench import Context, Floats, Ints, Learner, Masses, Residuals

# The sign of the mass at each (Z + dz, N + dn).
TRANSVERSE = {(-2, 2): 1, (0, 0): -1, (-1, 0): 1, (-2, 1): -1, (0, 1): 1, (-1, 2): -1}
LONGITUDINAL = {(0, 2): 1, (-2, 0): -1, (-2, 1): 1, (-1, 2): -1, (-1, 0): 1, (0, 1): -1}

# Each relation solved for each of its members: (dz, dn, coefficient) of the other five.
DZ, DN, COEFFICIENT = np.transpose(
    [
        [(z - z0, n - n0, -sign * own) for (z, n), sign in relation.items() if (z, n) != (z0, n0)]
        for relation in (TRANSVERSE, LONGITUDINAL)
        for (z0, n0), own in relation.items()
    ]
)


def estimate(known: Masses, z: Ints, n: Ints) -> Floats:
    """The mean of the relations that `known` completes for each nuclide, NaN if there is none."""
    others = known.at(z[:, None, None] + DZ, n[:, None, None] + DN)
    relations = (COEFFICIENT * others).sum(axis=1)
    count = np.isfinite(relations).sum(axis=1)
    mean: Floats = np.nansum(relations, axis=1) / np.where(count, count, np.nan)
    return mean


def spread(known: Masses, steps: int) -> Iterator[Masses]:
    """All that is known after each step, until nothing is added."""
    added = known
    for _ in range(steps):
        z, n = np.ravel(added.z[:, None, None] - DZ), np.ravel(added.n[:, None, None] - DN)
        wanted = massbench.in_range(z, n) & ~known.holds(z, n)
        z, n = np.unique([z[wanted], n[wanted]], axis=1)
        if not len(added := Masses(z, n, estimate(known, z, n))):
            return
        yield (known := known.updated(added))


@dataclass(frozen=True)
class GarveyKelson:
    data: Residuals
    steps: int

    @cached_property
    def measured(self) -> Masses:
        return Masses(self.data.z, self.data.n, self.data.residual)

    @cached_property
    def reached(self) -> Masses:
        return [self.measured, *spread(self.measured, self.steps)][-1]

    def predict(self, z: Ints, n: Ints) -> Floats:
        return self.reached.at(z, n)

    def leave_one_out(self) -> Floats:
        """The first step alone, so NaN where the other training nuclei complete no relation."""
        return estimate(self.measured, self.data.z, self.data.n)


def fit(data: Residuals, context: Context, steps: int = 30) -> GarveyKelson:
    """A nuclide that `steps` steps do not reach has no value."""
    return GarveyKelson(data, steps)


@massbench.hookimpl
def massbench_learners() -> list[Learner]:
    paper, limits = massbench.citation("gk"), {"steps": (1, 100)}
    return [
        Learner("gk", fit, str(paper), paper.bibtex(), default=False, limits=limits, title="GK")
    ]
