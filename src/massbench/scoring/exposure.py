"""How many of the test nuclei a model's authors had, by the edition that they fitted it to."""

from functools import lru_cache

import numpy as np

from massbench.data.catalogue import edition_entries
from massbench.data.datasets import DEFAULT_EDITION, Dataset, load_dataset
from massbench.data.store import locate
from massbench.physics.arrays import Bools
from massbench.physics.masses import Masses

SEEN_SHARE = 0.25
"""A model has seen the test nuclei if it had more of them than this."""

_SAME_VALUE = 0.005  # MeV


def editions_at_hand() -> tuple[int, ...]:
    """The years of the editions that are bundled or downloaded, in order."""
    return tuple(sorted(e.edition for e in edition_entries().values() if locate(e).source))


@lru_cache(maxsize=256)
def seen_share(year: int, test: Masses, at_hand: tuple[int, ...]) -> float | None:
    """The share of the test nuclei that were measured by this year, or None if there is no telling.

    Between two editions it is interpolated, since mass fits used interim evaluations such as that
    of 1989. The oldest edition stands in for the years before it.
    """
    before = max((edition for edition in at_hand if edition <= year), default=at_hand[0])
    after = min((edition for edition in at_hand if edition > year), default=before)
    share = _share_in(before, test)
    if before < year < after:
        return share + (_share_in(after, test) - share) * (year - before) / (after - before)
    # An edition that is not at hand may have measured more.
    published = [entry.edition for entry in edition_entries().values()]
    missed = year > max(published) or any(before < edition <= year for edition in published)
    return None if missed and share <= SEEN_SHARE else share


def had_measured(data: Dataset, test: Masses) -> Bools:
    """Whether an edition had measured each nuclide.

    A value that a later edition withdrew does not count, unless it is the one tested against.
    """
    z, n = test.z, test.n
    held = data.masses.without_estimates().at(z, n)
    kept = np.isfinite(held)
    for entry in edition_entries().values():
        if data.year and data.year < entry.edition <= DEFAULT_EDITION and kept.any():
            kept &= load_dataset(entry.edition).masses.without_estimates().holds(z, n)
    return np.asarray(kept | (np.abs(held - test.binding_energy) < _SAME_VALUE))


def _share_in(year: int, test: Masses) -> float:
    return float(had_measured(load_dataset(year), test).mean())
