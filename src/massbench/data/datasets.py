"""Measured masses: an AME edition, a user's file, or an edition with newer values."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from massbench.data.catalogue import Entry, edition_entries
from massbench.data.comparison import disagreements
from massbench.data.reading import Layout, read_masses
from massbench.data.store import locate
from massbench.errors import InputError
from massbench.options import split_file_options
from massbench.physics.masses import Masses
from massbench.progress import log

DataSpec: TypeAlias = int | str | Path | pd.DataFrame
"""`2020`, `"new.csv"`, `"new.csv:unit=keV"`, `"2020+new.csv"` or a DataFrame."""

DEFAULT_EDITION = 2020
_YEAR = re.compile(r"(?:ame)?(\d{2,4})", re.IGNORECASE)


@dataclass(frozen=True)
class Dataset:
    """Masses with their estimates flagged, and where they came from."""

    label: str
    masses: Masses
    checksum: str
    year: int | None = None
    """Set for an AME edition as published."""
    bibtex: str = ""


def edition_entry(year: int) -> Entry:
    """The catalogue's entry for an AME year."""
    entries = {entry.edition: entry for entry in edition_entries().values()}
    if year not in entries:
        nearest = min(entries, key=lambda known: abs(known - year) % 2000)
        choices = ", ".join(map(str, entries))
        raise InputError(f"no AME edition {year}: the nearest is {nearest} (choices: {choices})")
    return entries[year]


def known_by(year: int) -> Dataset:
    """The latest edition at hand up to this year. The oldest stands in for those before it."""
    entries = list(edition_entries().values())
    earlier = [entry for entry in entries if entry.edition <= year] or entries[:1]
    return _edition(next(entry for entry in reversed(earlier) if locate(entry).source).edition)


def load_dataset(spec: DataSpec | None = None) -> Dataset:
    """Read an edition, a file or a DataFrame. The default is AME2020."""
    if spec is None:
        return _edition(DEFAULT_EDITION)
    if isinstance(spec, pd.DataFrame):
        return _read("the given DataFrame", spec, Layout())
    text = str(spec)
    if not isinstance(spec, Path):
        base, plus, newer = text.partition("+")
        if (year := _YEAR.fullmatch(base.strip())) and not (plus and Path(text).exists()):
            edition = _edition(int(year[1]))
            return _updated(edition, load_dataset(newer)) if plus else edition
    path, options = split_file_options(text)
    return _read(path.name, path, Layout.from_options(options))


def _edition(year: int) -> Dataset:
    entry = edition_entry(year)
    holding = locate(entry)
    checksum = holding.source.sha256 if holding.source else ""
    bibtex = entry.reference.bibtex(entry.name)
    return Dataset(entry.title, holding.masses(), checksum, year, bibtex)


def _read(label: str, source: Path | pd.DataFrame, layout: Layout) -> Dataset:
    reading = read_masses(source, layout, measurements=True)
    log.info("%s", reading.summary)
    known = _edition(DEFAULT_EDITION)
    if far := disagreements(reading.masses, known.masses.measured()):
        log.warning("%s: check the mass excesses that differ from %s: %s", label, known.label, far)
    return Dataset(label, reading.masses, reading.masses.checksum)


def _updated(edition: Dataset, newer: Dataset) -> Dataset:
    # An estimate never takes the place of a measurement.
    masses = edition.masses.updated(newer.masses.without_estimates())
    return Dataset(f"{edition.label}+{newer.label}", masses, masses.checksum, bibtex=edition.bibtex)
