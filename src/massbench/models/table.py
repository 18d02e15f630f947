"""Models that are tables: the catalogue's, and users' own."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from massbench.data.catalogue import Entry
from massbench.data.comparison import copies_of_experiment
from massbench.data.datasets import DEFAULT_EDITION, known_by, load_dataset
from massbench.data.reading import LAYOUT_KEYS, TABLE_KEYS, Layout, read_masses
from massbench.data.store import Holding, locate
from massbench.errors import InputError, unknown
from massbench.models.interfaces import Context, Model
from massbench.models.parameters import literal
from massbench.options import split_file_options
from massbench.physics.arrays import Floats, Ints
from massbench.physics.masses import Masses
from massbench.progress import log

_FIRST_EDITION, _LAST_EDITION = 1950, 2100


@dataclass(frozen=True)
class Lookup:
    """A table's `fit` and its predictor in one, since a table ignores the training data."""

    masses: Masses

    def __call__(self, train: Masses, context: Context) -> "Lookup":
        return type(self)(self.masses)

    def predict(self, z: Ints, n: Ints) -> Floats:
        return self.masses.at(z, n)

    def nuclides(self) -> tuple[Ints, Ints]:
        return self.masses.z, self.masses.n


class UncertainLookup(Lookup):
    """A table with error bars."""

    def sigma(self, z: Ints, n: Ints) -> Floats:
        return self.masses.sigma_at(z, n)


@dataclass(frozen=True)
class _StoredLookup:
    """Reads its file only when fitted, or when sent to a worker that may not have the file."""

    holding: Holding

    def __call__(self, train: Masses, context: Context) -> Lookup:
        return Lookup(self.holding.masses())

    def __reduce__(self) -> tuple[Callable[[Masses], Lookup], tuple[Masses]]:
        return Lookup, (self.holding.masses(),)


def catalogue_model(entry: Entry) -> Model:
    """The model for an entry of the manifest, on the best file at hand.

    Parameters
    ----------
    entry : Entry
        One of `table_entries`.

    Returns
    -------
    Model
    """
    holding = locate(entry)
    source = holding.source
    shown = source or entry.download
    return Model(
        entry.name,
        _StoredLookup(holding),
        reference=str(entry.reference),
        bibtex=entry.bibtex,
        title=entry.title,
        fingerprint=source.sha256 if source else None,
        family=entry.family,
        edition=entry.edition,
        local_correction=entry.local_correction,
        coverage=f"{shown.nuclei} nuclei" if shown else "",
        note=entry.note,
        state=holding.state,
        partial=bool(source and source.part),
        available=source is not None,
        remedy=holding.remedy,
        checksum=source.sha256 if source else "",
    )


def table(source: str | Path | pd.DataFrame, name: str | None = None, **options: Any) -> Model:
    """A model from a file or DataFrame of masses.

    Parameters
    ----------
    source : str, Path or DataFrame
        The table. Options may follow a file's name, as in ``"mine.csv:unit=keV"``.
    name : str, optional
        The model's name. The default is that of the file.
    **options
        `edition` (the year of the AME that it was fitted to), `family`, `local_correction`,
        `reference`, and any that say how to read it, such as ``z=1, n=2, mass_excess=15``.

    Returns
    -------
    Model

    Examples
    --------
    >>> import massbench, pandas as pd
    >>> frame = pd.DataFrame({"nuclide": ["56Ni", "132Sn"], "mass excess": [-53.2, -76.1]})
    >>> massbench.table(frame, "mine", edition=2016).coverage
    '2 nuclei'
    """
    if isinstance(source, str):
        source, typed = split_file_options(source)
        options = typed | options
    elif not isinstance(source, Path | pd.DataFrame):
        raise InputError(f"a table is a path or a DataFrame, not a {type(source).__name__}")
    stated = {key.lower(): str(value) for key, value in options.items() if value is not None}
    for key in stated.keys() - {*TABLE_KEYS, *LAYOUT_KEYS}:
        raise unknown("table option", key, [*TABLE_KEYS, *LAYOUT_KEYS])
    about = {key: stated.pop(key) for key in TABLE_KEYS if key in stated}
    family, edition, local_correction, reference = (about.get(key, "") for key in TABLE_KEYS)
    year = edition.lower().removeprefix("ame")
    if year and not (year.isdecimal() and _FIRST_EDITION <= int(year) <= _LAST_EDITION):
        raise InputError(f"edition must be the year of an AME, such as 2016, not {edition!r}")
    corrected = literal(local_correction or "false")
    if not isinstance(corrected, bool):
        raise InputError(f"local_correction must be true or false, not {local_correction!r}")

    layout = replace(Layout.from_options(stated), about=tuple(about.items()))
    reading = read_masses(source, layout)
    masses = reading.masses
    name = name or ("table" if isinstance(source, pd.DataFrame) else _stem(Path(source)))
    if layout.guard != "off":
        corrected |= _holds_its_edition(name, masses, int(year) if year else None)
    log.info("%s", reading.summary)
    return Model(
        name,
        UncertainLookup(masses) if masses.sigma.any() else Lookup(masses),
        reference=reference,
        fingerprint=masses.checksum,
        family=family,
        edition=int(year) if year else None,
        local_correction=corrected,
        coverage=f"{len(masses)} nuclei",
        checksum=masses.checksum,
    )


def _stem(path: Path) -> str:
    return "stdin" if path == Path("-") else Path(path.name.removesuffix(".gz")).stem


def _holds_its_edition(name: str, masses: Masses, edition: int | None) -> bool:
    """Whether it reproduces the measurements that it was trained on. Others it must not."""
    measured = load_dataset().masses.measured()
    copies = copies_of_experiment(masses, measured)
    if copies and edition is None:
        raise InputError(f"{name}: {copies}. If it was trained on them, add edition=YEAR")
    year = edition or DEFAULT_EDITION - 1
    older = known_by(year)
    later = measured.where(~older.masses.measured().holds(measured.z, measured.n))
    if cause := copies_of_experiment(masses, later):
        raise InputError(f"{name}, on the nuclei measured after {older.label}: {cause}")
    return bool(copies)
