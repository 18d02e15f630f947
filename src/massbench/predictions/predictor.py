"""A model and a learner with their training data: what `massbench.fit` gives."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, partial
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from massbench.data.datasets import Dataset
from massbench.discovery.choosing import choose_observable
from massbench.discovery.registry import Registry, discover
from massbench.errors import InputError
from massbench.models.interfaces import Learner, Model
from massbench.physics.arrays import Ints
from massbench.physics.masses import Masses, in_range
from massbench.physics.observables import Observable
from massbench.predictions import frames
from massbench.predictions.fitting import FittedSurface, fit_corrected
from massbench.predictions.memory import Memory
from massbench.predictions.selection import Chain, Constant, Nuclides, as_nuclides, some_names
from massbench.predictions.surface import (
    BINDING_ENERGY,
    MassSurface,
    MeasuredSurface,
    SplicedSurface,
)
from massbench.running import cache

Observables: TypeAlias = str | Observable | Sequence[str | Observable]


@dataclass(frozen=True, eq=False, repr=False)
class MassPredictor:
    """A fitted model and learner: masses, observables, covariances and samples, in MeV.

    `massbench.fit` makes one. It serves as the model of any call that predicts. The fit itself is
    made when the first answer is needed that is not in the cache, and then only once.

    Attributes
    ----------
    model : Model
    learner : Learner
    members : sequence of Model
        The models that it combines, if it does.
    data : Dataset
        What it is trained on.
    seed : int
        For its samples, and for a fit with random parts.
    use_cache : bool
    evaluation : Dataset or None
        Set where the model is an AME edition.
    prefers_measured : bool
        True for what `best` gives.
    """

    model: Model
    learner: Learner
    members: Sequence[Model]
    data: Dataset
    seed: int = 0
    use_cache: bool = True
    evaluation: Dataset | None = None
    _: KW_ONLY
    prefers_measured: bool = False
    registry: Registry | None = None

    def __repr__(self) -> str:
        best = ", measured where known" * self.prefers_measured
        return f"<MassPredictor {self.name} on {self.measurements.label}{best}>"

    def predict(
        self, nuclides: Nuclides | None = None, observables: Observables = ()
    ) -> pd.DataFrame:
        """Masses and observables with their errors, in the columns of `massbench.predict`.

        Parameters
        ----------
        nuclides : str, (Z, N), a list of those, or DataFrame, optional
            By default, the whole chart.
        observables : str, Observable or a list of those, optional
            Any beyond the separation energies and Q values.

        Returns
        -------
        DataFrame
            A row for each nuclide.
        """
        return self.tabulate(*self.select(nuclides), self.choose(observables))

    def covariance(self, nuclides: Nuclides, observables: Observables = ()) -> pd.DataFrame:
        """The covariance matrix of masses, or of observables, in MeV².

        Parameters
        ----------
        nuclides : str, (Z, N), a list of those, or DataFrame
        observables : str, Observable or a list of those, optional
            By default, the masses themselves.

        Returns
        -------
        DataFrame
            Rows and columns are labelled by nuclide, or for several observables by observable
            and nuclide.
        """
        self.require_covariance()
        z, n = self._held(nuclides)
        chosen = self.choose(observables) or [BINDING_ENERGY]
        return frames.covariance_frame(self.surface, z, n, chosen)

    def sample(self, count: int = 100, nuclides: Nuclides | Chain | None = None) -> pd.DataFrame:
        """Joint draws of mass excesses, in the columns of `massbench.sample`.

        Parameters
        ----------
        count : int
        nuclides : str, (Z, N), a list of those, or DataFrame, optional
            By default, the whole chart.

        Returns
        -------
        DataFrame
            A row for each nuclide, and a column for each draw.
        """
        frames.require_sample_count(count)
        self.require_covariance()
        return frames.sample_frame(self.own_surface, *self._held(nuclides), count, self.seed)

    def best(self) -> MassPredictor:
        """The same predictor, with the measured mass and its error wherever there is one."""
        best = replace(self, prefers_measured=True)
        vars(best)["_fit"] = self._fit  # shared, so that it is made once
        return best

    @property
    def name(self) -> str:
        """`ws4 + gp`, or the model alone where no learner corrects it."""
        return self.model.name + (f" + {self.learner.name}" if self.learner.corrects else "")

    @property
    def estimator(self) -> Any:
        """The object that the learner's `fit` returned, or without a learner the model's."""
        with self._fit.fitted() as fitted:
            return fitted.estimator

    @property
    def parameters(self) -> Mapping[str, float]:
        """The model's fitted parameters by name. A table has none."""
        with self._fit.fitted() as fitted:
            return dict(fitted.parameters or {})

    @cached_property
    def train(self) -> Masses:
        """The measured masses of `data` with Z, N ≥ 8."""
        return self.data.masses.measured()

    @property
    def measurements(self) -> Dataset:
        """Where its measured masses come from: `data`, or the edition that is its model."""
        return self.evaluation or self.data

    @cached_property
    def surface(self) -> MassSurface:
        """The same numbers for arrays of Z and N, with measured masses below Z, N = 8."""
        if self.evaluation:
            return self.model_surface
        known = self.data.masses.without_estimates()
        known = known if self.prefers_measured else known.where(~in_range(known.z, known.n))
        return SplicedSurface(MeasuredSurface(known), self.model_surface)

    @property
    def model_surface(self) -> MassSurface:
        """The model's own masses, with no measured one among them."""
        return MeasuredSurface(self.evaluation.masses) if self.evaluation else self._fit

    @property
    def own_surface(self) -> MassSurface:
        """The masses that its tables list: the model's, or for `best` the measured ones too."""
        return self.surface if self.prefers_measured else self.model_surface

    def tabulate(
        self, z: Ints, n: Ints, observables: Sequence[Observable], beside: Dataset | None = None
    ) -> pd.DataFrame:
        """What `predict` gives, for arrays of Z and N, with the measurements of `beside`."""
        earlier = self._fit.was_fitted_again
        frame = frames.prediction_frame(self, z, n, observables, beside)
        if self._fit.was_fitted_again and not earlier:
            # Who asks twice will ask again: the whole chart, in the cache, spares all later fits.
            frames.prediction_frame(self, *self.select(None), observables)
        return frame

    def select(self, nuclides: Nuclides | Chain | None) -> tuple[Ints, Ints]:
        """Z and N of these nuclides, or of those that it has on a chain or on the whole chart."""
        if nuclides is None or isinstance(nuclides, Chain):
            chart = self.own_surface.chart(nuclides)
            return chart.z, chart.n
        return as_nuclides(nuclides)

    def choose(self, observables: Observables) -> list[Observable]:
        """The observables of these names, built in or from a plugin."""
        specs = observables if isinstance(observables, list | tuple) else [observables]
        return [choose_observable(self.registry or discover([]), spec) for spec in specs]

    def lacks(self, z: Ints, n: Ints) -> str:
        """A line that names those of the nuclides that it has no mass for; empty if none."""
        missing = np.isnan(self.own_surface.binding_energy(z, n))
        if not missing.any():
            return ""
        z, n = z[missing], n[missing]
        held = self.own_surface.chart(Chain(Constant.Z, int(z[0])))
        ends = [some_names(held.z[[end]], held.n[[end]]) for end in (0, -1) if len(held)]
        hint = f"it runs from {' to '.join(ends)}" if ends else f"it has no isotope with Z = {z[0]}"
        if not self.evaluation and self.data.masses.without_estimates().holds(z, n).any():
            hint += "; --best adds the measured masses"
        return f"{self.name} has no mass for {some_names(z, n)}: {hint}"

    def require_covariance(self) -> None:
        """Refuse a model that does not know how its errors vary together."""
        if not self.model_surface.correlated:
            cure = ", or --learner gp" * self.model.takes_learners
            raise InputError(
                f"{self.name} has no joint uncertainties (covariance): use blend{cure}"
            )

    def recall(self, compute: Callable[[], cache.Arrays], *inputs: object) -> cache.Arrays:
        """Cache a result that follows from its surface, its seed and the `repr` of `inputs`."""
        own = (self.measurements.masses.checksum, self.prefers_measured, self.seed)
        return self._fit.memory.recall(compute, own, *inputs)

    def _held(self, nuclides: Nuclides | Chain | None) -> tuple[Ints, Ints]:
        z, n = self.select(nuclides)
        if problem := self.lacks(z, n):
            raise InputError(problem)
        if not len(z):
            where = f" with {nuclides}" if isinstance(nuclides, Chain) else " among those given"
            raise InputError(f"{self.name} has no nuclide{where}")
        return z, n

    @cached_property
    def _fit(self) -> FittedSurface:
        components = (self.model, self.learner, *self.members)
        seed = self.seed if any(component.random for component in components) else None
        auxiliary = self.data.auxiliary
        key = cache.key_for(components, "surface", self.train.checksum, auxiliary.checksum, seed)
        given = (self.train, self.seed, self.members, auxiliary)
        fit = partial(fit_corrected, self.model, self.learner, *given)
        return FittedSurface(self.name, fit, Memory(key if self.use_cache else None))
