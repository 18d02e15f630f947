"""Which file of a catalogue entry is at hand, and its masses."""

import hashlib
import os
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from massbench.data.catalogue import DataFile, Entry
from massbench.data.reading import Layout, read_masses
from massbench.errors import MassbenchError, UnavailableError
from massbench.physics.auxiliary import MeasuredDifferences
from massbench.physics.masses import Masses


def cache_folder() -> Path:
    """The folder for downloads and cached results."""
    return Path(os.environ.get("MASSBENCH_CACHE") or user_cache_path("massbench")).expanduser()


def source_path(source: DataFile) -> Path:
    """Where the file is, or will be once downloaded."""
    if source.urls:
        return cache_folder() / "tables" / source.file
    return Path(str(files("massbench_tables") / "data" / source.file))


def is_intact(source: DataFile) -> bool:
    """Whether the file is there, with the bytes that the manifest expects."""
    try:
        return hashlib.sha256(source_path(source).read_bytes()).hexdigest() == source.sha256
    except OSError:
        return False


@dataclass(frozen=True)
class Holding:
    """The best file at hand for an entry: the download, else the bundled one, else none."""

    entry: Entry
    source: DataFile | None
    damaged: bool = False

    @property
    def remedy(self) -> str:
        """The command that gets the download, if that is still to be done."""
        missing = self.entry.download not in (None, self.source)
        return f"massbench fetch {self.entry.name}" if missing else ""

    @property
    def state(self) -> str:
        """In a few words."""
        if self.source is None:
            return "download damaged" if self.damaged else "not downloaded"
        if self.source.part:
            return f"{self.source.part} only" + (", download damaged" if self.damaged else "")
        return "downloaded" if self.source.urls else "bundled"

    def masses(self) -> Masses:
        """Read the file."""
        if self.source is None:
            raise UnavailableError(f"{self.entry.title}: {self.state}. Run: {self.remedy}")
        return _read(self.source)

    def differences(self) -> MeasuredDifferences:
        """An edition's measured differences between masses that it only estimates.

        None follows from the others. An edition whose reaction tables are not bundled has none.
        """
        if self.entry.differences is None:
            return MeasuredDifferences()
        path = _checked_path(self.entry.differences)
        columns = np.loadtxt(path, delimiter=",", skiprows=1, usecols=range(1, 7), unpack=True)
        return MeasuredDifferences(*columns)


def locate(entry: Entry) -> Holding:
    """Look for the entry's files. A damaged download counts as missing."""
    if entry.download and is_intact(entry.download):
        return Holding(entry, entry.download)
    damaged = entry.download is not None and os.path.exists(source_path(entry.download))  # noqa: PTH110 - Path.exists raises where the folder cannot be read
    return Holding(entry, entry.bundled, damaged)


def _checked_path(source: DataFile) -> Path:
    if not is_intact(source):
        cure = "run massbench fetch" if source.urls else "reinstall massbench"
        raise MassbenchError(f"{source_path(source)} is damaged: {cure}")
    return source_path(source)


@cache
def _read(source: DataFile) -> Masses:
    layout = Layout.parse(source.layout)
    evaluation = source.layout == "format=ame"
    return read_masses(_checked_path(source), layout, measurements=evaluation).masses
