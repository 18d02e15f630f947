"""A model and a learner with their training data, and the mass surfaces that these give."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from massbench.data.datasets import Dataset
from massbench.discovery.registry import Registry
from massbench.errors import InputError
from massbench.models.interfaces import Learner, Model, acting_parts
from massbench.physics.arrays import Ints
from massbench.physics.masses import Masses, in_range
from massbench.predictions.fitting import FittedSurface, fit_corrected
from massbench.predictions.memory import Memory
from massbench.predictions.selection import Chain, Constant, Nuclides, as_nuclides, some_names
from massbench.predictions.surface import MassSurface, MeasuredSurface, SplicedSurface
from massbench.running import cache


@dataclass(frozen=True, eq=False, repr=False)
class TrainedModel:
    """The part of `MassPredictor` that works on arrays. That class explains the fields."""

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

    @property
    def name(self) -> str:
        """`ws4 + gp`, or the model alone where no learner corrects it."""
        return " + ".join(part.name for part in acting_parts(self.model, self.learner))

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

    @property
    def can_draw(self) -> bool:
        """Whether all its masses have errors to draw from. An edition's are independent."""
        return self.evaluation is not None or self.model_surface.correlated

    def select(self, nuclides: Nuclides | Chain | None) -> tuple[Ints, Ints]:
        """Z and N of these nuclides, or of those that it has on a chain or on the whole chart."""
        if nuclides is None or isinstance(nuclides, Chain):
            chart = self.own_surface.chart(nuclides)
            return chart.z, chart.n
        return as_nuclides(nuclides)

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
        if self.model_surface.correlated:
            return
        cure = "use blend, or --learner gp" if self.model.takes_learners else "use blend"
        if self.model.local_correction or self.learner.corrects:
            cure += " on a model that has not memorised the measured masses"
        raise InputError(f"{self.name} has no joint uncertainties (covariance): {cure}")

    def recall(self, compute: Callable[[], cache.Arrays], *inputs: object) -> cache.Arrays:
        """Cache a result that follows from its surface, its seed and the `repr` of `inputs`."""
        own = (self.measurements.masses.checksum, self.prefers_measured, self.seed)
        return self._fit.memory.recall(compute, own, *inputs)

    def uncached(self) -> Self:
        """The same, with the same fit, but storing nothing: for results too large to keep."""
        return self._sharing(self._fit.uncached(), use_cache=False)

    def _sharing(self, fit: FittedSurface, **changes: Any) -> Self:
        """A copy with changes that leave the fit as it is, so that it is made only once."""
        changed = replace(self, **changes)
        vars(changed)["_fit"] = fit
        return changed

    @cached_property
    def _fit(self) -> FittedSurface:
        components = (self.model, self.learner, *self.members)
        seed = self.seed if any(component.random for component in components) else None
        auxiliary = self.data.auxiliary
        key = cache.key_for(components, "surface", self.train.checksum, auxiliary.checksum, seed)
        given = (self.train, self.seed, self.members, auxiliary)
        fit = partial(fit_corrected, self.model, self.learner, *given)
        return FittedSurface(self.name, fit, Memory(key if self.use_cache else None))
