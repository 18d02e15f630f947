"""From sources of masses and from measurements, to the panels that are drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from massbench.data.datasets import Dataset
from massbench.errors import require_within
from massbench.output.plots.quantities import MASSES
from massbench.output.plots.series import Kind, Series
from massbench.output.verdict import grouped
from massbench.physics.arrays import Bools, Floats, Ints
from massbench.physics.energies import to_mass_excess
from massbench.physics.masses import MAX_N, MAX_Z, Masses
from massbench.physics.nuclides import element_symbol
from massbench.physics.observables import DIFFERENCES
from massbench.predictions.columns import prediction_frame
from massbench.predictions.source import MassSource

Chain = tuple[str, int]
"""The number that is constant along it, and its value: ("Z", 50)."""


@dataclass(frozen=True)
class Column:
    """One quantity and its uncertainty, for nuclides in the order of Z and N."""

    z: Ints
    n: Ints
    values: Floats
    sigma: Floats

    def at(self, z: Ints, n: Ints) -> tuple[Floats, Floats]:
        """Both for these nuclides, NaN where there are none."""
        rows = Masses(self.z, self.n, 0.0).index(z, n)
        return np.append(self.values, np.nan)[rows], np.append(self.sigma, np.nan)[rows]


def chain_nuclides(chain: Chain) -> tuple[Ints, Ints]:
    """Every Z and N that a chain could have."""
    constant, value = chain
    require_within(constant, value, 0, {"Z": MAX_Z, "N": MAX_N, "A": MAX_N}[constant])
    if constant == "Z":
        n = np.arange(MAX_N + 1)
        return np.full_like(n, value), n
    z = np.arange(MAX_Z + 1 if constant == "N" else min(value, MAX_Z) + 1)
    return z, np.full_like(z, value) if constant == "N" else value - z


def chain_axis(chain: Chain) -> str:
    """The number that varies along it."""
    return "N" if chain[0] == "Z" else "Z"


def chain_title(chain: Chain) -> str:
    """`Sn isotopes (Z = 50)` and the like."""
    constant, value = chain
    if constant == "Z":
        return f"{element_symbol(value)} isotopes (Z = {value})"
    return f"{constant} = {value} {'isotones' if constant == 'N' else 'isobars'}"


def numbers(z: Ints, n: Ints) -> dict[str, Ints]:
    """Z, N and A by name."""
    return {"Z": z, "N": n, "A": z + n}


def modelled(source: MassSource, observable: str) -> Column:
    """A column of `predict` over the source's chart, less what rests on an edition's estimates."""
    frame = prediction_frame(source, source.everywhere())
    z, n = frame["Z"].to_numpy(), frame["N"].to_numpy()
    values = frame[observable].to_numpy(float, na_value=np.nan)
    if source.evaluation:
        known, energy = source.evaluation.masses, observable.removesuffix("_sigma")
        values = np.where(_touches(known.where(known.estimated), energy, z, n), np.nan, values)
    sigma = frame.get("sigma" if observable in MASSES else f"{observable}_sigma", np.nan)
    return Column(z, n, values, np.full(len(z), sigma))


def residuals(source: MassSource, measured: Masses) -> Floats:
    """Measured less predicted mass, which is predicted less measured binding energy."""
    predicted, _ = modelled(source, "binding_energy").at(measured.z, measured.n)
    return predicted - measured.binding_energy


def new_masses(data: Dataset, new: Dataset) -> Masses:
    """The measurements in `new`. Of an edition, only those of nuclides that `data` lacks."""
    masses = new.masses.without_estimates()
    old = data.masses.without_estimates()
    return masses.where(~old.holds(masses.z, masses.n)) if new.year else masses


def data_series(
    data: Dataset, new: Dataset | None, observable: str, chain: Chain
) -> Iterator[Series]:
    """Measurements along a chain, and apart from them estimates and new measurements."""
    z, n = chain_nuclides(chain)

    def series(name: str, kind: Kind, masses: Masses, keep: Bools) -> Series:
        column = Column(masses.z, masses.n, masses.binding_energy, masses.sigma)
        values, sigma = column.at(z, n)
        if difference := DIFFERENCES.get(observable):
            partners, theirs = column.at(*difference.partner(z, n))
            values, sigma = difference.between(values, partners), np.hypot(sigma, theirs)
        elif observable == "mass_excess":
            values = to_mass_excess(z, n, values)
        x = numbers(z, n)[chain_axis(chain)]
        return Series(name, kind, x, np.where(keep, values, np.nan), sigma)

    known = data.masses
    measured = known.without_estimates()
    guessed = _touches(known.where(known.estimated), observable, z, n)
    yield series(f"{data.label}, measured", "measured", known, ~guessed)
    yield series(f"{data.label}, estimated (#)", "estimated", known, guessed)
    if new:
        added = new_masses(data, new)
        both, fresh = measured.updated(added), added.where(~measured.holds(added.z, added.n))
        unseen = _touches(fresh, observable, z, n)
        again = _touches(added, observable, z, n) & ~unseen
        yield series(f"{new.label}, not trained on", "new", both, unseen)
        yield series(f"{new.label}, nuclide also in {data.label}", "remeasured", both, again)


def is_trained(source: MassSource) -> bool:
    """Whether its values depend on the training data."""
    return source.model.refits or source.learner.corrects


def source_notes(sources: Sequence[MassSource]) -> Iterator[str]:
    """What each was trained on, and what a reader must know of its table."""
    said = []
    for source in sources:
        model, data = source.model, source.data
        if is_trained(source):
            said.append((source.name, f"trained on {data.label}"))
        if source.evaluation:
            said.append((source.name, "its estimates are left out"))
        for part in (model, *source.members):
            if part.partial:
                said.append((part.name, f"bundled part, {part.state}"))
            if part.edition and data.year and part.edition > data.year:
                said.append((part.name, f"fitted by its authors to AME{part.edition}"))
        if model.note:
            said.append((model.name, model.note))
    return grouped(said)


def _touches(some: Masses, observable: str, z: Ints, n: Ints) -> Bools:
    """Whether each nuclide's value rests on one of these masses."""
    difference = DIFFERENCES.get(observable)
    return difference.touches(some, z, n) if difference else some.holds(z, n)
