"""The manifest of tables and AME editions."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any


@dataclass(frozen=True)
class Citation:
    """A journal article, known by its first author."""

    author: str
    journal: str
    volume: str
    pages: str
    year: int

    def __str__(self) -> str:
        authors = self.author if " and " in self.author else f"{self.author} et al."
        return f"{authors}, {self.journal} {self.volume}, {self.pages} ({self.year})"

    def bibtex(self, key: str) -> str:
        """The article as a BibTeX entry."""
        authors = self.author if " and " in self.author else f"{self.author} and others"
        fields = vars(self) | {"author": authors}
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
        return f"@article{{{key},\n{lines}}}"


@dataclass(frozen=True)
class Source:
    """One file: bundled if it has an `origin`, a download if it has `urls`."""

    file: str
    layout: str
    nuclei: int
    licence: str
    sha256: str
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
    reference: Citation
    bundled: Source | None = None
    download: Source | None = None
    family: str = ""
    local_correction: bool = False
    note: str = ""


@cache
def _manifest() -> dict[str, dict[str, Entry]]:
    text = (files("massbench_tables") / "manifest.toml").read_text(encoding="utf-8")
    parts = {"reference": Citation, "bundled": Source, "download": Source}
    return {
        section: {
            name: Entry(
                name, **raw | {key: parts[key](**raw[key]) for key in parts.keys() & raw.keys()}
            )
            for name, raw in entries.items()
        }
        for section, entries in tomllib.loads(text).items()
    }


def table_entries() -> dict[str, Entry]:
    """Every model's table, by name."""
    return dict(_manifest()["tables"])


def edition_entries() -> dict[str, Entry]:
    """Every AME edition, by name (`ame2020`), oldest first."""
    return dict(_manifest()["editions"])
