"""The papers that the built-in tables, editions and learners come from."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from massbench.errors import unknown


@dataclass(frozen=True)
class Citation:
    """A paper. `str` gives its short form, and `bibtex` its entry.

    Attributes
    ----------
    key : str
        Its BibTeX key.
    author, title, journal, booktitle, volume, pages, year, doi
        BibTeX's fields, empty where they do not apply or are not known.
    unchecked : sequence of str
        The fields that no source at hand confirmed, or ``all``.
    """

    key: str
    author: str
    title: str
    doi: str
    journal: str = ""
    booktitle: str = ""
    volume: str = ""
    pages: str = ""
    year: int | None = None
    unchecked: Sequence[str] = ()

    def __str__(self) -> str:
        names = [name.partition(",")[0] for name in self.author.split(" and ")]
        few = len(names) <= 2 and "others" not in names
        authors = " and ".join(names) if few else f"{names[0]} et al."
        if not self.volume:
            return ", ".join(filter(None, [authors, self.journal, f"doi:{self.doi}"]))
        first_page = self.pages.partition("-")[0]
        return f"{authors}, {self.journal} {self.volume}, {first_page} ({self.year})"

    def bibtex(self) -> str:
        """The paper as a BibTeX entry."""
        fields = {
            "author": self.author,
            "title": f"{{{self.title}}}",  # The inner braces keep its capitals.
            "journal": self.journal,
            "booktitle": self.booktitle,
            "volume": self.volume,
            "pages": self.pages.replace("-", "--"),
            "year": self.year,
            "doi": self.doi,
            "unchecked": ", ".join(self.unchecked),  # for the author: no style prints it
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        return f"@{'inproceedings' if self.booktitle else 'article'}{{{self.key},\n{lines}}}"


@cache
def citations_by_key() -> dict[str, Citation]:
    """Every paper of `references.toml`."""
    text = (files("massbench_tables") / "references.toml").read_text(encoding="utf-8")
    return {key: Citation(key, **fields) for key, fields in tomllib.loads(text).items()}


def citation(key: str) -> Citation:
    """One of the papers that massbench holds, for a plugin to cite.

    Parameters
    ----------
    key : str
        Its BibTeX key, as ``massbench cite`` prints it.

    Returns
    -------
    Citation
        ``str(paper)`` serves as a model's or learner's `reference`, and ``paper.bibtex()`` as
        its `bibtex`.

    Examples
    --------
    >>> import massbench
    >>> print(massbench.citation("dz28"))
    Duflo and Zuker, Phys. Rev. C 52, R23 (1995)
    """
    if key not in citations_by_key():
        raise unknown("paper", key, citations_by_key())
    return citations_by_key()[key]
