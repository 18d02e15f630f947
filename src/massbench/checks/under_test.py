"""A model or learner under test: what it is fitted to, and what it is asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from massbench.data.surface import liquid_drop
from massbench.models.fitted import Fitted, fit_checked
from massbench.models.formula import formula
from massbench.models.interfaces import Component, Context, Learner, Model, Residuals
from massbench.physics.arrays import Floats, Ints
from massbench.physics.chart import formula_chart
from massbench.physics.masses import Masses

_ASKED = 150


@dataclass(frozen=True)
class ComponentUnderTest:
    """A component, with the measurements and other models that it may use."""

    component: Component
    measured: Masses
    members: Sequence[Model] = ()

    def data(self) -> Masses | Residuals:
        """Fresh training data. A learner gets a liquid drop's residuals for a third of them."""
        if not isinstance(self.component, Learner):
            return self.measured
        train = self.measured.where(np.random.default_rng(0).random(len(self.measured)) < 1 / 3)
        residual = train.binding_energy - liquid_drop(train.z, train.n)
        return Residuals(train.z.copy(), train.n.copy(), residual, train.sigma.copy())

    def context(self, seed: int = 0) -> Context:
        """What it is handed beside its data."""
        members = {member.name: member for member in self.members}
        if not isinstance(self.component, Learner):
            return Context(seed, members)
        base = formula("liquid drop", liquid_drop, refit=False)
        return Context(seed, members, base=base, modelled=liquid_drop)

    def fit(self, seed: int = 0) -> Fitted:
        """Fit it anew, as a benchmark would."""
        return fit_checked(self.component, self.data(), self.context(seed))

    @cached_property
    def fitted(self) -> Fitted:
        """Its first fit."""
        return self.fit()

    @cached_property
    def chart(self) -> tuple[Ints, Ints]:
        """The nuclides that it says it has, or else the chart of a formula."""
        z, n = (self.fitted.nuclides or formula_chart)()
        return np.asarray(z, np.int64), np.asarray(n, np.int64)

    @cached_property
    def asked(self) -> tuple[Ints, Ints]:
        """Measured nuclides and others from all over its chart."""
        rng = np.random.default_rng(0)
        pools = (self.measured.z, self.measured.n), self.chart
        picks = [
            np.array(pool)[:, np.sort(rng.permutation(len(pool[0]))[:_ASKED])] for pool in pools
        ]
        z, n = np.unique(np.hstack(picks), axis=1)
        return z, n

    @cached_property
    def answers(self) -> Floats:
        """What its first fit gives for those."""
        return answers(self.fitted, *self.asked)

    def masses(self) -> Masses:
        """A model's binding energies: on its chart if it has one, else where they are measured."""
        z, n = self.chart if self.fitted.nuclides else (self.measured.z, self.measured.n)
        return Masses(z, n, self.fitted.predict(z, n))


def answers(fitted: Fitted, z: Ints, n: Ints) -> Floats:
    """A row of predictions, and a row of uncertainties if there are any."""
    return np.array([method(z, n) for method in (fitted.predict, fitted.sigma) if method])
