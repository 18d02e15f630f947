"""A user's measurements, held against the editions: for estimates, uncertainties and typos."""

import math
from functools import cache

import numpy as np

from massbench.data.editions import edition_entry, years_at_hand
from massbench.data.merging import AGREEMENT
from massbench.data.reading import Reading
from massbench.data.store import locate
from massbench.data.surface import expected
from massbench.errors import counted, listed
from massbench.physics.arrays import Bools, Floats
from massbench.physics.auxiliary import MeasuredDifferences
from massbench.physics.masses import Masses
from massbench.physics.nuclides import nuclide_name
from massbench.progress import log

TYPO, TYPO_SIGMAS = 3.0, 5
"""A value that is more MeV, and more standard deviations, from what is expected is refused."""

SURPRISE = 0.1
"""One that disagrees by more MeV than this is named."""

_SCATTER = 0.75
"""A true measurement falls within x MeV of an estimate with a chance of about 2x / _SCATTER."""

_CHANCE, _CHANCE_OLDER, _CHANCE_PRECISE = 2e-2, 1e-3, 1e-4
"""How unlikely matches must be to count as copies: of the reference's estimates, of another
edition's, and where the file claims to know better than the estimates do."""

_EVALUATION = 1000
_ELECTRON = 0.511


def vetted(reading: Reading, year: int, training: bool) -> tuple[Masses, MeasuredDifferences]:
    """A file's masses and differences, with what it copied from an edition known for what it is.

    Its values are held against the edition of `year`.
    """
    label, reference = edition_entry(year).title, _edition(year)
    masses, differences = reading.masses, reading.differences
    if len(differences):
        d = differences
        (own, own_sigma), (other, other_sigma) = (
            expected(reference, z, n) for z, n in ((d.z, d.n), (d.partner_z, d.partner_n))
        )
        sigma = np.hypot(d.sigma, np.hypot(own_sigma, other_sigma))
        names = list(map(nuclide_name, d.z, d.n))
        # The shift is that of the first nuclide's mass excess.
        _refuse_typos(reading, label, names, own - other - d.value, sigma)
        _name_surprises(reading, label, names, own - other - d.value, sigma)
        _require_sigma(reading, ~reading.uncertain & training)
        return masses, differences

    copies = cache(lambda: _copies(reading, year))
    estimated, sigma = masses.estimated.copy(), masses.sigma.copy()
    lacking = ~reading.uncertain & ~estimated
    if not reading.flagged:
        estimated |= copies()[0]
        lacking &= ~estimated
        _tell(reading, copies()[0], "with the value of an AME estimate taken as estimated")
    # A whole evaluation may well overturn an older one.
    evaluation = reading.published and len(masses) > _EVALUATION
    if lacking.any():
        taken = lacking & ~np.isnan(copies()[1])
        sigma[taken] = copies()[1][taken]
        lacking &= ~taken
        _tell(reading, taken, "with the AME's value and no uncertainty given the AME's uncertainty")

    value, spread = expected(reference, masses.z, masses.n)
    shift = np.where(estimated, 0, value - masses.binding_energy)
    if (np.abs(shift) > SURPRISE).any():
        # What an older edition held is no typo, however wrong it has turned out.
        shift[~np.isnan(copies()[1])] = 0
    names = list(map(nuclide_name, masses.z, masses.n))
    spread = np.hypot(sigma, spread)
    if not evaluation:
        _refuse_ions(reading, label, shift[~estimated], spread[~estimated])
        _refuse_typos(reading, label, names, shift, spread)
    _name_surprises(reading, label, names, shift, spread)
    _require_sigma(reading, lacking & training & (not evaluation))
    return Masses(masses.z, masses.n, masses.binding_energy, sigma, estimated), differences


def _edition(year: int) -> Masses:
    return locate(edition_entry(year)).masses()


def _copies(reading: Reading, year: int) -> tuple[Bools, Floats]:
    """Which values are an edition's estimates, and the uncertainty of those that it measured."""
    masses = reading.masses
    years = [year, *(other for other in reversed(years_at_hand()) if other != year)]
    editions = list(map(_edition, years))
    shifts = [np.abs(each.at(masses.z, masses.n) - masses.binding_energy) for each in editions]
    same = [shift <= reading.rounding for shift in shifts]
    estimates, sigma = np.zeros(len(masses), bool), np.full(len(masses), np.nan)
    # The edition that explains most of the file has the first claim on each row.
    for i in sorted(range(len(editions)), key=lambda i: -same[i].sum()):
        rows = editions[i].index(masses.z, masses.n)
        their_sigma, estimated = editions[i].sigma[rows], editions[i].estimated[rows] & (rows >= 0)
        unclaimed = ~estimates & np.isnan(sigma)
        measured = same[i] & unclaimed & ~estimated
        sigma[measured] = np.hypot(their_sigma, shifts[i])[measured]

        # An equal uncertainty shows a copy, and a much smaller one speaks for a measurement.
        guessed = unclaimed & estimated
        precise = reading.uncertain & (masses.sigma < their_sigma / 2)
        equal = reading.uncertain & np.isclose(masses.sigma, their_sigma, rtol=0.05)
        estimates |= guessed & same[i] & equal
        tests = (guessed & ~precise, _CHANCE_OLDER if i else _CHANCE), (guessed, _CHANCE_PRECISE)
        for among, chance in tests:
            by_chance = float((np.minimum(2 * reading.rounding / _SCATTER, 1) * among).sum())
            if _is_unlikely(int((among & same[i]).sum()), by_chance, chance):
                estimates |= among & same[i]
    return estimates, sigma


def _is_unlikely(count: int, mean: float, chance: float) -> bool:
    """Whether so many coincidences are rarer than `chance`, by Poisson's law."""
    return count > mean and count * math.log(mean) - mean - math.lgamma(count + 1) < math.log(
        chance
    )


def _tell(reading: Reading, rows: Bools, what: str) -> None:
    for line in reading.source.tally(sorted(reading.lines[rows].tolist()), what):
        log.warning("%s: %s", reading.source.label, line)


def _refuse_ions(reading: Reading, label: str, shift: Floats, sigma: Floats) -> None:
    """Refuse a file in which the masses that are known well enough to tell all lack an electron."""
    source, telling = reading.source, sigma < _ELECTRON / (2 * AGREEMENT)
    lighter = np.abs(shift + _ELECTRON) <= np.maximum(AGREEMENT * sigma, 0.02)
    unstated = not source.layout.convention and source.layout.guard != "off"
    if unstated and (count := int((telling & lighter).sum())) > max(1, telling.sum() / 2):
        raise source.error(
            f"{count} masses are lighter than {label}'s by an electron, 511 keV. If its values are"
            f" those of singly charged ions, use {source.typed(convention='ionic')}; of neutral"
            f" atoms, {source.typed(convention='atomic')}"
        )


def _refuse_typos(
    reading: Reading, label: str, names: list[str], shift: Floats, sigma: Floats
) -> None:
    source, size = reading.source, np.abs(shift)
    if source.layout.guard != "off":
        source.refuse(
            {
                int(reading.lines[i]): f"the value for {names[i]} is {size[i]:.1f} MeV"
                f" ({size[i] / max(sigma[i], 1e-3):.0f} σ) from what {label} gives or suggests"
                for i in np.flatnonzero((size > TYPO) & (size > TYPO_SIGMAS * sigma))
            },
            f"Look there for a typo. To take them as they are, use {source.typed(guard='off')}",
        )


def _name_surprises(
    reading: Reading, label: str, names: list[str], shift: Floats, sigma: Floats
) -> None:
    source, size = reading.source, np.abs(shift)
    rows = np.flatnonzero((size > SURPRISE) & (size > AGREEMENT * sigma))
    if far := [f"{names[i]} ({shift[i]:+.3f} MeV)" for i in rows[np.argsort(-size[rows])]]:
        log.warning(
            "%s: check the mass excesses that differ from %s: %s", source.label, label, listed(far)
        )


def _require_sigma(reading: Reading, lacking: Bools) -> None:
    source = reading.source
    if not reading.filled and (lines := sorted(set(reading.lines[lacking].tolist()))):
        given = f"{source.layout.sigma}+" if source.layout.sigma else ""
        raise source.error(
            f"training needs uncertainties, but {counted(len(lines), 'row has', 'rows have')} none"
            f" ({source.places(lines)}). Add them to the file, or give one for those rows,"
            f" as in {source.typed(sigma=f'{given}50keV')}"
        )
