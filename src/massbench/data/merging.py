"""Newer measurements joined to older ones, so that each counts once."""

from dataclasses import dataclass

import numpy as np

from massbench.errors import listed
from massbench.physics.arrays import Bools, Floats, Ints
from massbench.physics.auxiliary import MeasuredDifferences
from massbench.physics.masses import Masses, nuclide_key
from massbench.physics.nuclides import nuclide_name
from massbench.progress import log

AGREEMENT = 3
"""Two values agree if they are within this many standard deviations of each other."""

_MEASURED = -1
"""Stands for every nuclide with a measured mass, since the differences between those are known."""


@dataclass(frozen=True)
class Merged:
    """The masses and differences that result, and the newer ones that were passed over."""

    masses: Masses
    differences: MeasuredDifferences
    offered: Masses
    """The new masses, and those that new differences give, whether or not they were taken."""
    poorer: Masses
    redundant: MeasuredDifferences

    def report(self, older: str, newer: str) -> None:
        """Warn of what was passed over, given the labels of both sets of measurements."""
        poorer, redundant = (
            listed(list(map(nuclide_name, each.z, each.n)))
            for each in (self.poorer, self.redundant)
        )
        if len(self.poorer):
            log.warning(
                "%s: %s keeps its value for %s: yours agrees with it and is less precise",
                *(newer, older, poorer),
            )
        if len(self.redundant):
            log.warning(
                "%s: the difference given for %s is not used: it adds nothing to what is measured",
                *(newer, redundant),
            )


def merge(
    masses: Masses,
    differences: MeasuredDifferences,
    new_masses: Masses,
    new_differences: MeasuredDifferences,
) -> Merged:
    """Join new masses and differences to old ones. An estimate never replaces anything."""
    new_masses = new_masses.without_estimates()
    poorer = _adds_nothing(new_masses, masses)
    masses = masses.updated(new_masses.where(~poorer))
    masses, offered, loose, redundant = _anchored(masses, new_differences)

    # A new value of the same difference replaces the old by the rule for masses.
    same, sign = _same_pairs(loose, differences)
    shift = sign * loose.value[:, None] - differences.value
    old_stays = same & _is_poorer(shift, loose.sigma[:, None], differences.sigma)
    kept = differences.where(np.count_nonzero(same & ~old_stays, axis=0) == 0)
    every = kept.joined(loose)
    independent = _independent(every, masses.without_estimates())
    redundant = redundant.joined(loose.where(~independent[len(kept) :]))
    offered = offered.updated(new_masses)
    return Merged(masses, every.where(independent), offered, new_masses.where(poorer), redundant)


def _is_poorer(shift: Floats, new_sigma: Floats, old_sigma: Floats) -> Bools:
    """Whether a new value agrees with the old one and is less precise."""
    return (new_sigma > old_sigma) & (np.abs(shift) <= AGREEMENT * np.hypot(new_sigma, old_sigma))


def _adds_nothing(new: Masses, old: Masses) -> Bools:
    old = old.without_estimates()
    shift = new.binding_energy - old.at(new.z, new.n)
    return _is_poorer(shift, new.sigma, old.sigma_at(new.z, new.n))


def _anchored(
    masses: Masses, differences: MeasuredDifferences
) -> tuple[Masses, Masses, MeasuredDifferences, MeasuredDifferences]:
    """Turn each difference from a measured mass into a mass, along whole chains of decays.

    Also gives all such masses, the differences that reach none, and those that add nothing.
    """
    offered, redundant = Masses((), (), ()), MeasuredDifferences()
    while (reached := differences.touches(known := masses.without_estimates())).any():
        implied, rows = _implied(known, differences)
        poorer = _adds_nothing(implied, known)
        masses, offered = masses.updated(implied.where(~poorer)), implied.updated(offered)
        index = np.arange(len(reached))
        redundant = redundant.joined(differences.where(np.isin(index, rows[poorer])))
        differences = differences.where(~np.isin(index, rows))
    return masses, offered, differences, redundant


def _implied(known: Masses, differences: MeasuredDifferences) -> tuple[Masses, Ints]:
    """The best mass that a difference gives each nuclide, from its better-known end, and which."""
    d = differences
    sigmas = np.append(known.sigma, np.inf)
    own, partner = sigmas[known.index(d.z, d.n)], sigmas[known.index(d.partner_z, d.partner_n)]
    from_partner = partner <= own
    z, n = np.where(from_partner, (d.z, d.n), (d.partner_z, d.partner_n))
    binding = np.where(
        from_partner, known.at(d.partner_z, d.partner_n) + d.value, known.at(d.z, d.n) - d.value
    )
    sigma = np.hypot(np.minimum(own, partner), d.sigma)
    order = np.argsort(sigma, kind="stable")[: np.isfinite(sigma).sum()]
    rows = order[np.unique(nuclide_key(z, n)[order], return_index=True)[1]]
    anchor = np.where(from_partner, *_ends(d)[::-1])
    return Masses(z[rows], n[rows], binding[rows], sigma[rows], anchor=anchor[rows]), rows


def _ends(d: MeasuredDifferences) -> tuple[Ints, Ints]:
    return nuclide_key(d.z, d.n), nuclide_key(d.partner_z, d.partner_n)


def _same_pairs(new: MeasuredDifferences, old: MeasuredDifferences) -> tuple[Bools, Floats]:
    """Whether each new difference (row) joins the nuclides of each old one, and in which sense."""
    (a, b), (c, d) = (end[:, None] for end in _ends(new)), _ends(old)
    forward = (a == c) & (b == d)
    return forward | (a == d) & (b == c), np.where(forward, 1.0, -1.0)


def _independent(differences: MeasuredDifferences, measured: Masses) -> Bools:
    """Which differences follow neither from measured masses nor from more precise differences."""
    group = dict.fromkeys(nuclide_key(measured.z, measured.n).tolist(), _MEASURED)

    def root(key: int) -> int:
        while key in group:
            key = group[key]
        return key

    ends = np.transpose(_ends(differences)).tolist()
    keep = np.zeros(len(differences), bool)
    for row in np.argsort(differences.sigma, kind="stable").tolist():
        low, high = sorted(map(root, ends[row]))
        if low != high:
            group[high], keep[row] = low, True
    return keep
