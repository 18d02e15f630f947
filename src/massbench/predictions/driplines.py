"""Drip lines: where, along each element's chain, a separation energy first stops being positive."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd

from massbench.physics.arrays import Floats, Ints
from massbench.physics.chart import stability_offset
from massbench.physics.nuclides import element_symbol, nuclide_name
from massbench.physics.observables import DIFFERENCES
from massbench.predictions.algebra import side_by_side
from massbench.predictions.ranges import DRAWS, Range, central_range
from massbench.predictions.surface import MassSurface
from massbench.predictions.trained import TrainedModel
from massbench.running.cache import Arrays

# line: (separation energy, direction in N)
LINES = {"1n": ("sn", 1), "2n": ("s2n", 1), "1p": ("sp", -1), "2p": ("s2p", -1)}

_INWARDS = 4  # draws start so many isotopes inside the most stable bound one


@dataclass(frozen=True)
class _Walk:
    """One line's separation energies along an element's chain, in the outward direction."""

    z: int
    line: str
    n: Ints
    energy: Floats

    def last_positive(self, energies: Floats, first: int = 0) -> tuple[Ints, Floats]:
        """Walk outwards from beta stability to the first unbound isotope, in each row of energies.

        The rows begin at isotope `first`. This gives the isotope that each walk stops at, and its
        N, which is infinite, inwards or outwards, if the line lies beyond the table or a gap.
        """
        n, bound = self.n[first:], energies > 0
        offset = np.abs(stability_offset(np.full(len(n), self.z), n))
        start = np.where(bound, offset, np.inf).argmin(axis=1)
        step = 2 if len(set(n % 2)) == 1 else 1  # some tables hold even N alone
        goes_on = np.append(np.abs(np.diff(n)) == step, False)
        stops = ~(goes_on & np.roll(bound, -1, axis=1)) & (np.arange(len(n)) >= start[:, None])
        last, beyond = stops.argmax(axis=1), LINES[self.line][1] * np.inf
        found = np.where(goes_on[last], n[last], beyond)
        return first + last, np.where(bound.any(axis=1), found, -beyond)

    def centre(self) -> tuple[float, str]:
        """N of the last isotope before the line, or NaN and the reason."""
        if not len(self.n):
            return np.nan, "the table lacks the masses that this needs"
        (last,), (found,) = self.last_positive(self.energy[None])
        if np.isfinite(found):
            return found, ""
        if not (self.energy > 0).any():
            return np.nan, "the table starts beyond this line"
        what = "ends" if last + 1 == len(self.n) else "has a gap"
        return np.nan, f"the table {what} before this line: still bound at N = {self.n[last]}"

    def outermost(self) -> float:
        """N of the last isotope at which the energy is positive, if the table shows that."""
        bound = self.n[self.energy > 0]
        return bound[-1] if len(bound) and self.energy[-1] <= 0 else np.nan

    @property
    def first_in_doubt(self) -> int:
        """The first isotope that is drawn: a line further in counts as beyond the table."""
        offset = np.abs(stability_offset(np.full(len(self.n), self.z), self.n))
        start = np.where(self.energy > 0, offset, np.inf).argmin() if len(self.n) else 0
        return max(int(start) - _INWARDS, 0)


def drip_lines(predictor: TrainedModel, elements: Sequence[int]) -> pd.DataFrame:
    """A row for each element and line."""
    surface = predictor.surface
    by_element = list(_walks(surface, elements))
    walks = [walk for element in by_element for walk in element]
    z = np.array([walk.z for walk in walks])
    line = np.array([walk.line for walk in walks])
    centres, notes = zip(*(walk.centre() for walk in walks), strict=True)
    found = np.isfinite(centres)
    n = np.where(found, centres, -1).astype(np.int64)

    def uncertainties() -> Arrays:
        ranges = [found for each in by_element for found in _ranges(predictor, each)]
        return {"ranges": np.array([astuple(found) for found in ranges])}

    low, high, probability = predictor.recall(uncertainties, "drip lines", elements)["ranges"].T
    energy, sigma = np.full((2, len(walks)), np.nan)
    for name, (observable, _) in LINES.items():
        rows = found & (line == name)
        energy[rows], sigma[rows] = surface.observe(DIFFERENCES[observable], z[rows], n[rows])
    with np.errstate(divide="ignore"):
        positive = [NormalDist().cdf(ratio) for ratio in (energy / sigma).tolist()]
    outermost = np.where(found, [walk.outermost() for walk in walks], np.nan)
    counts = {"N": centres, "N_low": low, "N_high": high, "N_outermost": outermost}
    pairs = zip(z.tolist(), n.tolist(), strict=True)
    return pd.DataFrame(
        {
            "element": [element_symbol(walk.z) for walk in walks],
            "Z": z,
            "line": line,
            "nuclide": [nuclide_name(*pair) if pair[1] >= 0 else None for pair in pairs],
            **{name: pd.Series(values).astype("Int64") for name, values in counts.items()},
            "energy": energy,
            "sigma": sigma,
            "p_positive": positive,
            "note": [note or None for note in notes],
            "p_line": probability,
        }
    )


def _walks(surface: MassSurface, elements: Sequence[int]) -> Iterator[list[_Walk]]:
    """Each element's four walks."""
    z, n = surface.extent()
    wanted = np.isin(z, elements)
    order = np.lexsort((n[wanted], z[wanted]))
    z, n = z[wanted][order], n[wanted][order]
    energies = {
        name: DIFFERENCES[name].of(surface.binding_energy, z, n) for name, _ in LINES.values()
    }
    for element in elements:
        walks = []
        for line, (name, direction) in LINES.items():
            usable = (z == element) & np.isfinite(energies[name])
            if line == "2n":  # by convention: an odd isotope this far out has lost its last neutron
                usable &= n % 2 == 0
            outwards = np.flatnonzero(usable)[::direction]
            walks.append(_Walk(element, line, n[outwards], energies[name][outwards]))
        yield walks


def _ranges(predictor: TrainedModel, walks: Sequence[_Walk]) -> Iterator[Range]:
    """Where the lines of one element fall over joint draws of the masses."""
    if not predictor.can_draw:
        yield from (Range() for _ in walks)
        return
    forms = []
    for walk in walks:
        n = walk.n[walk.first_in_doubt :]
        forms.append(DIFFERENCES[LINES[walk.line][0]].form(np.full(len(n), walk.z), n))
    draws = predictor.surface.form_draws(side_by_side(forms), DRAWS, predictor.seed)
    ends = np.cumsum([form.z.shape[1] for form in forms])
    for walk, energies in zip(walks, np.hsplit(draws, ends[:-1]), strict=True):
        if energies.size and np.isfinite(energies).all():
            _, drawn = walk.last_positive(energies, walk.first_in_doubt)
            yield central_range(drawn, walk.centre()[0])
        else:
            yield Range()
