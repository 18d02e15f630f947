"""The fitted predictor that `massbench.fit` gives."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import pandas as pd

from massbench.data.datasets import Dataset
from massbench.discovery.choosing import choose_observable
from massbench.discovery.registry import discover
from massbench.errors import InputError
from massbench.physics.arrays import Ints
from massbench.physics.observables import Observable
from massbench.predictions import frames
from massbench.predictions.selection import Chain, Nuclides, listed_or_chain
from massbench.predictions.surface import BINDING_ENERGY
from massbench.predictions.trained import TrainedModel

Observables: TypeAlias = str | Observable | Sequence[str | Observable]


def _without_record(predictor: MassPredictor, frame: pd.DataFrame) -> pd.DataFrame:
    return frame


@dataclass(frozen=True, eq=False, repr=False)
class MassPredictor(TrainedModel):
    """A fitted model and learner: masses, observables, covariances and samples, in MeV.

    `massbench.fit` makes one. It serves as the model of any call that predicts. The fit itself is
    made when the first answer is needed that is not in the cache, and then only once.

    Attributes
    ----------
    model : Model
        The mass model.
    learner : Learner
        What corrects it, which may be the learner ``none``.
    members : sequence of Model
        The models that it combines, if it does.
    data : Dataset
        What it is trained on.
    seed : int
        For its samples, and for a fit with random parts.
    use_cache : bool
        Whether it reads and stores results.
    evaluation : Dataset or None
        Set where the model is an AME edition.
    prefers_measured : bool
        True for what `best` gives.
    add_record : callable
        Gives each result the record of its run, which `citations` reads. `massbench.fit` sets it.
    surface : MassSurface
        Its numbers for arrays of Z and N: ``binding_energy``, ``sigma``, ``covariance_matrix``.
    """

    add_record: Callable[[MassPredictor, pd.DataFrame], pd.DataFrame] = field(
        default=_without_record, kw_only=True
    )

    def __repr__(self) -> str:
        best = ", measured where known" if self.prefers_measured else ""
        return f"<MassPredictor {self.name} on {self.measurements.label}{best}>"

    def predict(
        self,
        nuclides: Nuclides | None = None,
        observables: Observables = (),
        *,
        chain: str | None = None,
    ) -> pd.DataFrame:
        """Masses and observables with their errors, in the columns of `massbench.predict`.

        Parameters
        ----------
        nuclides : str, (Z, N), a list of those, or DataFrame, optional
            By default, the whole chart.
        observables : str, Observable or a list of those, optional
            Any beyond the separation energies and Q values.
        chain : str, optional
            In place of nuclides, such as ``"Sn"`` or ``"N=82"``.

        Returns
        -------
        DataFrame
            A row for each nuclide.
        """
        z, n = self.select(listed_or_chain(nuclides, chain))
        return self.add_record(self, self.tabulate(z, n, self.choose(observables)))

    def covariance(
        self,
        nuclides: Nuclides | None = None,
        observables: Observables = (),
        *,
        chain: str | None = None,
    ) -> pd.DataFrame:
        """The covariance matrix of masses, or of observables, in MeV².

        Parameters
        ----------
        nuclides : str, (Z, N), a list of those, or DataFrame, optional
            The matrix may have up to 5000 rows.
        observables : str, Observable or a list of those, optional
            By default, the masses themselves, which go by the name ``"binding_energy"``.
        chain : str, optional
            In place of nuclides, such as ``"Sn"`` or ``"N=82"``.

        Returns
        -------
        DataFrame
            Rows and columns are labelled by nuclide, or for several observables by observable
            and nuclide.
        """
        self.require_covariance()
        z, n = self._held(listed_or_chain(nuclides, chain))
        chosen = self.choose(observables) or [BINDING_ENERGY]
        return self.add_record(self, frames.covariance_frame(self.surface, z, n, chosen))

    def sample(
        self, count: int = 100, nuclides: Nuclides | None = None, *, chain: str | None = None
    ) -> pd.DataFrame:
        """Joint draws of mass excesses, in the columns of `massbench.sample`.

        Parameters
        ----------
        count : int
            How many draws, up to 3000.
        nuclides : str, (Z, N), a list of those, or DataFrame, optional
            By default, the whole chart.
        chain : str, optional
            In place of nuclides, such as ``"Sn"`` or ``"N=82"``.

        Returns
        -------
        DataFrame
            A row for each nuclide, and a column for each draw.
        """
        frames.require_sample_count(count)
        self.require_covariance()
        z, n = self._held(listed_or_chain(nuclides, chain))
        return self.add_record(self, frames.sample_frame(self.own_surface, z, n, count, self.seed))

    def best(self) -> MassPredictor:
        """The same predictor, with the measured mass and its error wherever there is one."""
        return self._sharing(self._fit, prefers_measured=True)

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

    def choose(self, observables: Observables) -> list[Observable]:
        """The observables of these names, built in or from a plugin."""
        one = isinstance(observables, str) or not isinstance(observables, Iterable)
        specs: Any = [observables] if one else observables
        return [
            BINDING_ENERGY
            if spec == BINDING_ENERGY.name
            else choose_observable(self.registry or discover([]), spec)
            for spec in specs
        ]

    def _held(self, nuclides: Nuclides | Chain | None) -> tuple[Ints, Ints]:
        z, n = self.select(nuclides)
        if problem := self.lacks(z, n):
            raise InputError(problem)
        if not len(z):
            where = f" with {nuclides}" if isinstance(nuclides, Chain) else " among those given"
            raise InputError(f"{self.name} has no nuclide{where}")
        return z, n
