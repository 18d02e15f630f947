"""Measured masses: an AME edition, a user's file, or an edition with newer values."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from massbench.data.editions import edition_entry, years_at_hand
from massbench.data.merging import merge
from massbench.data.reading import Layout, read_masses
from massbench.data.store import locate
from massbench.data.vetting import vetted
from massbench.errors import InputError, listed
from massbench.options import YEAR, as_typed, part_of, split_at_pluses, split_file_options
from massbench.physics.auxiliary import Auxiliary, MeasuredDifferences
from massbench.physics.masses import Masses, in_range
from massbench.progress import log

DEFAULT_EDITION = 2020


@dataclass(frozen=True)
class Dataset:
    """Measurements, with their estimates flagged, and where they came from.

    Attributes
    ----------
    label : str
        Such as ``AME2020`` or ``AME2020+new.csv``.
    masses : Masses
        Every mass, estimates and light nuclei included.
    checksum : str
        Equal for equal data.
    year : int or None
        Set for an AME edition as published.
    bibtex : str
        What to cite.
    differences : MeasuredDifferences
        Measured Q values and separation energies that do not follow from the masses.
    edition : Dataset or None
        The edition that newer values were added to, if any.
    """

    label: str
    masses: Masses
    checksum: str
    year: int | None = None
    bibtex: str = ""
    differences: MeasuredDifferences = field(default_factory=MeasuredDifferences, repr=False)
    edition: Dataset | None = field(default=None, repr=False)

    @cached_property
    def auxiliary(self) -> Auxiliary:
        """What a model may learn from beside the measured masses with Z, N ≥ 8."""
        masses = self.masses
        light = masses.where(~masses.estimated & ~in_range(masses.z, masses.n))
        evaluated = self.edition.masses.measured() if self.edition else Masses((), (), ())
        return Auxiliary(light, self.differences, evaluated)

    def read_newer(self, newer: DataSpec, *, training: bool = True, **options: Any) -> Dataset:
        """Newer measurements alone, with their own values. They may be differences and no masses.

        Parameters
        ----------
        newer, training, **options
            As for `updated`.

        Returns
        -------
        Dataset
        """
        return _load(newer, self, training, options)

    def implied(self, newer: Dataset) -> Masses:
        """The masses that newer measurements give, be they better or poorer than these.

        Parameters
        ----------
        newer : Dataset

        Returns
        -------
        Masses
            Its own, and those that follow from its differences and a measured mass.
        """
        return merge(self.masses, self.differences, newer.masses, newer.differences).offered

    def updated(self, newer: DataSpec, *, training: bool = True, **options: Any) -> Dataset:
        """These measurements with newer ones added, as ``2020+FILE`` adds them.

        A newer value takes the place of an older one unless it agrees with it and is less precise.
        A difference from a measured mass gives a mass. Estimates are not added.

        Parameters
        ----------
        newer : int, str, Path, DataFrame or Dataset
            Masses, or measured differences.
        training, **options
            As for `load_dataset`.

        Returns
        -------
        Dataset
        """
        newer = self.read_newer(newer, training=training, **options)
        merged = merge(self.masses, self.differences, newer.masses, newer.differences)
        merged.report(self.label, newer.label)
        return Dataset(
            f"{self.label}+{newer.label}",
            merged.masses,
            _checksum(merged.masses, merged.differences),
            bibtex=self.bibtex,
            differences=merged.differences,
            edition=self if self.year else self.edition,
        )


DataSpec: TypeAlias = int | str | Path | pd.DataFrame | Dataset
"""`2020`, `"new.csv"`, `"new.csv:unit=keV"`, `"2020+new.csv"`, a DataFrame or a `Dataset`."""


def load_dataset(spec: DataSpec | None = None, *, training: bool = True, **options: Any) -> Dataset:
    """Read an AME edition or your own measurements.

    Parameters
    ----------
    spec : int, str, Path, DataFrame or Dataset, optional
        A year, a file (``"new.csv:unit=keV"``), or several joined by ``+`` (``"2020+new.csv"``).
        The default is AME2020. A file alone keeps all its own values, remeasured ones included.
    training : bool
        Whether the values will be trained on, so that each needs an uncertainty.
    **options
        How to read a file or DataFrame, such as ``unit="keV"`` or ``sigma="20keV"``.

    Returns
    -------
    Dataset
        It can be given wherever measurements are asked for.

    Examples
    --------
    >>> import massbench
    >>> len(massbench.load_dataset(2016).masses.measured())
    2408
    """
    sys.audit("massbench.load_dataset", spec)  # so that `check` sees a plugin that helps itself
    if isinstance(spec, str) and len(parts := split_at_pluses(spec)) > 1:
        earlier, last = "+".join(parts[:-1]), parts[-1]
        with part_of(after=f"+{last}"):
            dataset = load_dataset(earlier, training=training)
        with part_of(before=f"{earlier}+"):
            return dataset.updated(last, training=training, **options)
    dataset = _load(spec, None, training, options)
    if not len(dataset.masses):
        joined = f"massbench.load_dataset({DEFAULT_EDITION}).updated(frame)"
        if isinstance(spec, str | Path):
            joined = as_typed(f"{DEFAULT_EDITION}+{spec}")
        raise InputError(
            f"{dataset.label} holds differences and no masses: add it to an edition, as in {joined}"
        )
    return dataset


def known_by(year: int) -> Dataset:
    """The latest edition at hand up to this year. The oldest stands in for those before it."""
    years = years_at_hand()
    return _edition(max((each for each in years if each <= year), default=years[0]))


def _load(
    spec: DataSpec | None, base: Dataset | None, training: bool, options: dict[str, Any]
) -> Dataset:
    if isinstance(spec, pd.DataFrame):
        return _read("the given DataFrame", spec, Layout.from_options(options), base, training)
    text = str(DEFAULT_EDITION if spec is None else spec)
    year = None if isinstance(spec, Path) else YEAR.fullmatch(text)
    if ready := spec if isinstance(spec, Dataset) else year and _edition(int(year[1])):
        if options:
            raise InputError(f"{ready.label} is no file, so it takes no {listed(list(options))}")
        return ready
    path, typed = split_file_options(text)
    label = "standard input" if text.partition(":")[0] == "-" else path.name
    return _read(label, path, Layout.from_options(typed | options), base, training)


def _edition(year: int) -> Dataset:
    entry = edition_entry(year)
    holding = locate(entry)
    checksum = holding.source.sha256 if holding.source else ""
    masses = holding.masses()
    return Dataset(entry.title, masses, checksum, year, entry.bibtex, holding.differences())


def _read(
    label: str, source: Path | pd.DataFrame, layout: Layout, base: Dataset | None, training: bool
) -> Dataset:
    reading = read_masses(source, layout, measurements=True)
    log.info("%s", reading.summary)
    edition = base and (base.edition or base)
    masses, differences = vetted(
        reading, max(DEFAULT_EDITION, (edition and edition.year) or 0), training
    )
    checksum = _checksum(masses, differences) if len(differences) else masses.checksum
    return Dataset(label, masses, checksum, differences=differences)


def _checksum(masses: Masses, differences: MeasuredDifferences) -> str:
    return sha256(f"{masses.checksum}{differences.checksum}".encode()).hexdigest()
