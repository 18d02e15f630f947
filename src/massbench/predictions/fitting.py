"""The surface of a model and its learner, which are fitted only for what is not in the cache."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from massbench.errors import InputError, MassbenchError, PluginError, blame
from massbench.models.combination import correct, fit_model
from massbench.models.fitted import Fitted
from massbench.models.interfaces import Learner, Model
from massbench.physics.arrays import Bools, Floats, Ints, checksum, fill_where
from massbench.physics.auxiliary import Auxiliary
from massbench.physics.chart import formula_chart
from massbench.physics.masses import Masses
from massbench.predictions.memory import Memory
from massbench.predictions.surface import MassSurface
from massbench.progress import plugin_code
from massbench.running.cache import Arrays
from massbench.running.tasks import plugin_conditions

FEW = 1000
"""Up to so many nuclides are drawn from their covariance matrix, which the cache can hold."""

_SIDE = 2**12  # Z and N below this pack into one number, and a pair of nuclides too


def fit_corrected(
    model: Model,
    learner: Learner,
    train: Masses,
    seed: int,
    members: Sequence[Model],
    auxiliary: Auxiliary,
) -> Fitted:
    """Fit the model, and the learner to what it leaves."""
    return correct(fit_model(model, train, seed, members, auxiliary), learner, train, seed, members)


@dataclass(frozen=True)
class FittedSurface(MassSurface):
    """A model's own masses. `fit` is called once at most, and `name` is for messages."""

    name: str
    fit: Callable[[], Fitted]
    memory: Memory

    @contextmanager
    def fitted(self) -> Iterator[Fitted]:
        """The fit, under the conditions that a plugin's code runs in."""
        try:
            with plugin_conditions(), plugin_code(self.name):
                yield self._fitted
        except MassbenchError:
            raise
        except (Exception, SystemExit) as error:
            raise PluginError(f"{self.name}: {blame(error)}") from error

    def uncached(self) -> "FittedSurface":
        """The same surface from the same fit, storing nothing."""
        return FittedSurface(self.name, lambda: self._fitted, Memory(None))

    @property
    def was_fitted_again(self) -> bool:
        """Whether it had to be fitted although the cache held earlier answers."""
        return "_fitted" in vars(self) and self.memory.was_read

    @property
    def correlated(self) -> bool:
        return bool(self._outline["correlated"])

    def extent(self) -> tuple[Ints, Ints]:
        return self._outline["z"], self._outline["n"]

    def binding_energy(self, z: Ints, n: Ints) -> Floats:
        def compute(keys: Ints) -> Floats:
            with self.fitted() as fitted:
                return fitted.predict(*np.divmod(keys, _SIDE))

        def look_up(z: Ints, n: Ints) -> Floats:
            return self.memory.look_up("binding energies", z * _SIDE + n, compute)

        z, n = np.array([z, n], np.int64)
        exists = (np.minimum(z, n) >= 0) & (np.maximum(z, n) < _SIDE) & (z + n > 0)
        return fill_where(exists, look_up, z, n)

    def covariance(self, z1: Ints, n1: Ints, z2: Ints, n2: Ints) -> Floats:
        def compute(keys: Ints) -> Floats:
            one, other = (np.divmod(key, _SIDE) for key in np.divmod(keys, _SIDE**2))
            with self.fitted() as fitted:
                if fitted.covariance:
                    return fitted.covariance(*one, *other)
                assert fitted.sigma
                return fitted.sigma(*one) ** 2

        def look_up(first: Ints, second: Ints) -> Floats:
            keys = np.minimum(first, second) * _SIDE**2 + np.maximum(first, second)
            return self.memory.look_up("covariances", keys, compute)

        z1, n1, z2, n2 = np.array([z1, n1, z2, n2], np.int64)
        first, second = z1 * _SIDE + n1, z2 * _SIDE + n2
        known = self.correlated | (self._outline["uncertain"] & (first == second))
        if known.any():
            known &= self._holds(z1, n1) & self._holds(z2, n2)
        return fill_where(known, look_up, first, second)

    def covariance_matrix(self, z1: Ints, n1: Ints, z2: Ints, n2: Ints) -> Floats:
        z1, n1, z2, n2 = (np.asarray(numbers, np.int64) for numbers in (z1, n1, z2, n2))
        if not self.correlated:
            same = (z1[:, None] == z2) & (n1[:, None] == n2)
            return np.where(same, self.covariance(z2, n2, z2, n2), np.nan)
        i, j = self._holds(z1, n1), self._holds(z2, n2)
        asked = z1[i], n1[i], z2[j], n2[j]

        def compute() -> Arrays:
            with self.fitted() as fitted:
                assert fitted.covariance_matrix
                return {"matrix": fitted.covariance_matrix(*asked)}

        matrix = np.full((len(z1), len(z2)), np.nan)
        if i.any() and j.any():
            stored = self.memory.recall(compute, "matrix", *map(checksum, asked))
            matrix[np.ix_(i, j)] = stored["matrix"]
        return matrix

    def draws(self, z: Ints, n: Ints, count: int, seed: int) -> Floats:
        energy = self.binding_energy(z, n)
        held = np.isfinite(energy) & self.correlated
        draw = self._few_errors if held.sum() <= FEW else self._many_errors
        errors = draw(z[held], n[held], count, seed)
        values = np.full((count, len(z)), np.nan)
        values[:, held] = errors
        values += energy
        return values

    def _few_errors(self, z: Ints, n: Ints, count: int, seed: int) -> Floats:
        matrix = self.covariance_matrix(z, n, z, n)
        if not np.isfinite(matrix).all():
            raise PluginError(f"{self.name}: covariance returned NaN for nuclides that it predicts")
        # The symmetric root is unique, so the draws do not depend on LAPACK's choice of signs.
        variances, axes = np.linalg.eigh(matrix)
        root = (axes * np.sqrt(np.maximum(variances, 0))) @ axes.T
        return np.asarray(np.random.default_rng(seed).standard_normal((count, len(z))) @ root)

    def _many_errors(self, z: Ints, n: Ints, count: int, seed: int) -> Floats:
        def compute() -> Arrays:
            with self.fitted() as fitted:
                if fitted.sample is None:
                    raise InputError(
                        f"{self.name} has no sample method, so it can draw {FEW} nuclides "
                        f"at most, not {len(z)}: name nuclides or a chain"
                    )
                return {"errors": fitted.sample(z, n, count, np.random.default_rng(seed))}

        return self.memory.recall(compute, "errors", checksum(z, n), count, seed)["errors"]

    @cached_property
    def _fitted(self) -> Fitted:
        return self.fit()

    @cached_property
    def _outline(self) -> Arrays:
        """Its extent, and what it knows of its errors."""

        def compute() -> Arrays:
            with self.fitted() as fitted:
                z, n = np.array((fitted.nuclides or formula_chart)(), np.int64)
            offers = {"uncertain": fitted.sigma, "correlated": fitted.covariance}
            return {"z": z, "n": n} | {key: np.array(bool(offers[key])) for key in offers}

        return self.memory.recall(compute, "outline")

    def _holds(self, z: Ints, n: Ints) -> Bools:
        return np.isfinite(self.binding_energy(z, n))
