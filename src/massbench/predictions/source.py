"""A model × learner and its training data, or an AME edition: something to take masses from."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from massbench.data.datasets import Dataset
from massbench.errors import InputError, MassbenchError, PluginError, blame
from massbench.models.combination import correct, fit_model
from massbench.models.fitted import Fitted
from massbench.models.interfaces import Learner, Model
from massbench.models.tabulation import whole_chart
from massbench.physics.arrays import Floats, Ints
from massbench.physics.masses import Masses
from massbench.predictions.old_surface import Surface, surface
from massbench.running import cache
from massbench.running.tasks import plugin_conditions


@dataclass(frozen=True)
class MassSource:
    """It is fitted only if a result is not in the cache, and then only once."""

    model: Model
    learner: Learner
    members: Sequence[Model]
    data: Dataset
    seed: int = 0
    use_cache: bool = True
    evaluation: Dataset | None = None
    """Set where the "model" is an AME edition."""

    @property
    def name(self) -> str:
        """`ws4 + gp`, or the model alone where no learner corrects it."""
        return self.model.name + (f" + {self.learner.name}" if self.learner.corrects else "")

    @cached_property
    def train(self) -> Masses:
        """The measured masses of `data`."""
        return self.data.masses.measured()

    def everywhere(self) -> Surface:
        """The columns for its whole chart."""

        def compute(fitted: Fitted) -> Surface:
            chart = whole_chart(fitted)
            return surface(fitted, chart.z, chart.n)

        return self._cached(compute, "chart")

    def masses_alone(self) -> Surface:
        """Its whole chart without the differences, and so without their covariances."""
        with self._fitting() as fitted:
            chart = whole_chart(fitted)
            sigma = fitted.sigma(chart.z, chart.n) if fitted.sigma else np.full(len(chart), np.nan)
        return {"Z": chart.z, "N": chart.n, "binding_energy": chart.binding_energy, "sigma": sigma}

    def at(self, z: Ints, n: Ints) -> Surface:
        """The columns for these nuclides, NaN where it has none."""
        # With a cache, the whole chart is worth computing once: it answers every later question.
        if self._key("chart"):
            whole = self.everywhere()
            rows = Masses(whole["Z"], whole["N"], whole["binding_energy"]).index(z, n)
            if (rows >= 0).all():
                return {name: column[rows] for name, column in whole.items()}
        return self._cached(lambda fitted: surface(fitted, z, n), z.tobytes(), n.tobytes())

    def sample(self, count: int) -> tuple[Masses, Floats]:
        """Its whole chart, and joint draws of the binding energies, one a row."""
        with self._fitting() as fitted:
            if fitted.sample is None:
                raise InputError(
                    f"{self.name} has no joint uncertainties to sample: use blend, or --learner gp"
                )
            chart = whole_chart(fitted)
            draws = fitted.sample(chart.z, chart.n, count, np.random.default_rng(self.seed))
        draws += chart.binding_energy
        return chart, draws

    @cached_property
    def _fitted(self) -> Fitted:
        base = fit_model(self.model, self.train, self.seed, self.members)
        return correct(base, self.learner, self.train, self.seed, self.members)

    @contextmanager
    def _fitting(self) -> Iterator[Fitted]:
        try:
            with plugin_conditions():
                yield self._fitted
        except MassbenchError:
            raise
        except (Exception, SystemExit) as error:
            raise PluginError(f"{self.name}: {blame(error)}") from error

    def _key(self, *inputs: object) -> str | None:
        components = (self.model, self.learner, *self.members)
        seed = self.seed if any(component.random for component in components) else None
        key = cache.key_for(components, "surface", self.train.checksum, seed, *inputs)
        return key if self.use_cache else None

    def _cached(self, compute: Callable[[Fitted], Surface], *inputs: object) -> Surface:
        key = self._key(*inputs)
        if key and (stored := cache.load(key)) is not None:
            return stored
        with self._fitting() as fitted:
            result = compute(fitted)
        if key:
            cache.store(key, result)
            cache.prune()
        return result
