"""Physics decides among the ways to read a column, and refuses one that gives no masses."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from massbench.data.reading.columns.nuclides import (
    Identity,
    identify,
    options,
    rearranged,
)
from massbench.data.reading.columns.scales import Scale, scales
from massbench.data.reading.layout import IDENTITIES, QUANTITIES
from massbench.data.reading.sheets.sheet import Sheet
from massbench.data.surface import liquid_drop, tolerance
from massbench.physics.arrays import Bools, Floats
from massbench.physics.energies import to_mass_excess

PLAUSIBLE = 0.6
"""The greatest median distance from the liquid drop, in tolerances. Real tables reach 0.11."""

_STRAY = 2.0
_PLACEHOLDERS = [0] + [
    float(f"{sign}{'9' * digits}.{'9' * decimals}")
    for sign in "+-"
    for digits in range(2, 8)
    for decimals in range(7)
]


@dataclass(frozen=True)
class Fit:
    """One way to read a column, and how far from the liquid drop it puts the masses."""

    identity: Identity
    column: int
    scale: Scale
    misfit: float
    """The mean distance in tolerances, with that of a stray row capped."""
    near: bool
    """Whether most rows are near, so that the others can be reported by line."""
    vanishing: bool
    """Whether every mass excess comes out near zero, as MeV do when taken for keV."""

    def options(self, sheet: Sheet) -> dict[str, Any]:
        """The options that state this reading."""
        headed = all(sheet.meaning(column).role == role for role, column in self.identity.items())
        stated = sheet.source.layout.columns.keys() & IDENTITIES
        column = {self.scale.quantity: sheet.option(self.column), "unit": self.scale.unit}
        return ({} if headed and not stated else options(sheet, self.identity)) | column


def may_be_placeholder(values: Floats) -> Bools:
    """Whether each value is 0, 99.9, -999 or the like, which authors write for no value."""
    return np.isin(values, _PLACEHOLDERS)


def fits(sample: Sheet, identities: list[Identity], column: int, among: list[Scale]) -> list[Fit]:
    """Every combination of an identity and a scale, the closest first."""
    values = sample.numbers(column).values
    rows = ~np.isnan(values)
    if (real := rows & ~may_be_placeholder(values)).any():
        rows = real
    found = []
    for identity in identities if rows.any() else []:
        nuclides = identify(sample, identity)
        z, n = nuclides.z[rows], nuclides.n[rows]
        convention = sample.source.layout.convention
        binding = np.array(
            [scale.binding_energy(z, n, values[rows], convention) for scale in among]
        )
        distance = np.abs(binding - liquid_drop(z, n)) / tolerance(z, n)
        distance = np.where(nuclides.valid[rows], np.minimum(distance, _STRAY), _STRAY)
        misfit, near = distance.mean(axis=1), (distance <= PLAUSIBLE).mean(axis=1) >= 0.5
        largest = np.abs(to_mass_excess(z, n, binding)).max(axis=1)
        found += [
            Fit(identity, column, scale, misfit[i], near[i], len(z) > 2 and largest[i] < 0.1)
            for i, scale in enumerate(among)
        ]
    return sorted(found, key=lambda fit: fit.misfit)


def plausible(found: list[Fit]) -> list[Fit]:
    """Those that give masses. No three nuclei weigh next to nothing, if they could weigh more."""
    near = [fit for fit in found if fit.near]
    return [fit for fit in near if not fit.vanishing] or near


def interpret(sample: Sheet, identities: list[Identity], column: int, allowed: list[Scale]) -> Fit:
    """The one reading, of those that the header and options allow, that physics allows too."""
    source, title = sample.source, sample.title(column)
    found = fits(sample, identities, column, allowed)
    near = plausible(found)
    best = (near or found)[0]
    # The liquid drop's own errors do not average out over a few nuclei.
    margin = 0.1 + 0.1 / np.sqrt(len(sample.rows))
    if source.layout.guard != "off" and (best.misfit > margin or best.vanishing):
        rivals = fits(sample, rearranged(best.identity), column, scales(QUANTITIES, None))
        better = [
            fit
            for fit in plausible(rivals)
            if not fit.vanishing and (best.vanishing or fit.misfit < best.misfit - margin)
        ]
        if better:
            close = [fit for fit in better if fit.misfit < better[0].misfit + margin]
            raise source.error(_misread(sample, best, min(close, key=lambda f: _changes(best, f))))
        if not near:
            sample.refuse(identify(sample, best.identity).faults)
            raise source.error(
                f"the values of {title}, read as {best.scale}, are far from any mass formula, and"
                " no other unit or order of Z, N and A helps. Is it the right column, with its"
                " minus signs? To take them as they are,"
                f" use {source.typed(**best.options(sample), guard='off')}"
            )
    ties = [fit for fit in near[1:] if fit.misfit < best.misfit + 2 * margin]
    if ties := [fit for fit in ties if not _same_masses(sample, best, fit)]:
        ways = source.choices(fit.options(sample) for fit in [best, *ties[:3]])
        raise source.error(f"{title} gives plausible masses in more than one way: choose {ways}")
    return best


def _changes(one: Fit, other: Fit) -> int:
    return (
        (one.identity != other.identity)
        + (one.scale.unit != other.scale.unit)
        + (one.scale.quantity != other.scale.quantity)
    )


def _same_masses(sample: Sheet, one: Fit, other: Fit) -> bool:
    """Whether the choice makes no difference, as that of Z or N makes none where N = Z."""
    results = []
    for fit in (one, other):
        at = identify(sample, fit.identity)
        binding = fit.scale.binding_energy(at.z, at.n, sample.numbers(fit.column).values)
        results.append([at.z, at.n, binding])
    return np.array_equal(results[0], results[1], equal_nan=True)


def _misread(sample: Sheet, given: Fit, rival: Fit) -> str:
    causes = [
        f"{sample.title(column)} holds {role.upper()}"
        for role, column in rival.identity.items()
        if given.identity.get(role) != column
    ]
    if rival.scale != given.scale:
        causes.append(f"{sample.title(given.column)} holds {rival.scale}")
    message = (
        f"read as {given.scale}, the values of {sample.title(given.column)} are far from any mass"
        f" formula. It seems that {' and '.join(causes)}:"
        f" if so, use {sample.source.typed(**rival.options(sample))}"
    )
    if rival.scale.unit != given.scale.unit and "," in "".join(sample.cells(given.column)):
        message += f"; if its commas group thousands, use {sample.source.typed(decimal='point')}"
    return message + " (guard=off takes the values as they are)"
