"""The manifest of tables and AME editions."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from massbench.data.references import Citation, citation


@dataclass(frozen=True)
class DataFile:
    """One file of the manifest: bundled if it has an `origin`, a download if it has `urls`."""

    file: str
    licence: str
    sha256: str
    layout: str = ""
    nuclei: int = 0
    part: str = ""
    origin: Mapping[str, Any] = field(default_factory=dict, compare=False)
    urls: list[str] = field(default_factory=list, compare=False)
    size: int = 0


@dataclass(frozen=True)
class Entry:
    """A table or an edition. The manifest explains the fields."""

    name: str
    title: str
    edition: int
    cite: tuple[Citation, ...]
    bundled: DataFile | None = None
    download: DataFile | None = None
    differences: DataFile | None = None
    family: str = ""
    local_correction: bool = False
    note: str = ""

    @property
    def reference(self) -> Citation:
        """Its main paper."""
        return self.cite[0]

    @property
    def bibtex(self) -> str:
        """A BibTeX entry for each of its papers."""
        return "\n\n".join(paper.bibtex() for paper in self.cite)


def _entry(name: str, cite: list[str], **fields: Any) -> Entry:
    for key in fields.keys() & {"bundled", "download", "differences"}:
        fields[key] = DataFile(**fields[key])
    return Entry(name, cite=tuple(map(citation, cite)), **fields)


@cache
def _manifest() -> dict[str, dict[str, Entry]]:
    text = (files("massbench_tables") / "manifest.toml").read_text(encoding="utf-8")
    return {
        section: {name: _entry(name, **fields) for name, fields in entries.items()}
        for section, entries in tomllib.loads(text).items()
    }


def table_entries() -> dict[str, Entry]:
    """Every published table that massbench knows.

    Returns
    -------
    dict
        By name, each table's `title`, `family`, `edition`, `reference`, `bibtex` and files.

    Examples
    --------
    >>> import massbench
    >>> massbench.table_entries()["dz28"].edition
    1993
    """
    return dict(_manifest()["tables"])


def edition_entries() -> dict[str, Entry]:
    """Every AME edition, by name (`ame2020`), oldest first."""
    return dict(_manifest()["editions"])
