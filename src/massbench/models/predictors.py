"""What `fit` returns: one method that a predictor must have, and others that it may."""

from typing import Protocol

import numpy as np

from massbench.physics.arrays import Floats, Ints


class Predictor(Protocol):
    """What `fit` returns. A plain function of (z, n) serves as well.

    It may also have the methods of `Uncertain`, `Correlated`, `LeavesOneOut` and `Bounded`.
    """

    def predict(self, z: Ints, n: Ints) -> Floats:
        """A model's binding energies or a learner's residuals, NaN where it has none."""


class Uncertain(Protocol):
    """A predictor with error bars."""

    def sigma(self, z: Ints, n: Ints) -> Floats:
        """The standard deviation of the true mass about the prediction."""


class Correlated(Uncertain, Protocol):
    """A predictor that knows how its errors vary together.

    For speed it may add ``covariance_matrix``, which takes the same arguments as `covariance`
    and gives the covariance of every (z1, n1) with every (z2, n2).
    """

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
