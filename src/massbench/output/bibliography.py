"""One valid BibTeX entry for each paper that a result rests on, whatever its authors typed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate, count

_HEAD = re.compile(r"\s*@(\w+)\s*\{\s*([^\s,{}%#\\~\"]+)\s*,")
_COMMENTS = re.compile(r"(?:\s*%.*)*\s*")
_FIELD = re.compile(r"\s*[\w-]+\s*=\s*(?:{0})(?:\s*#\s*(?:{0}))*\s*".format(r'\{\}|"[^"]*"|\w+'))
_SORT_KEY = re.compile(r"\bkey = \{.*")
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s{}\"\\]*[^\s{}\"\\.,;)]")


@dataclass(frozen=True)
class Bibliography:
    """BibTeX entries, each paper once.

    Attributes
    ----------
    entries : tuple of str
        In the order of first use.
    keys : mapping of str to tuple of str
        For each name, the keys to cite.
    """

    entries: tuple[str, ...]
    keys: Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class _Entry:
    kind: str
    key: str
    body: str
    """All that follows the key's comma, with the closing brace."""

    @property
    def paper(self) -> str:
        """Equal for two entries of one paper: its DOI, or else the entry's text."""
        doi = re.search(rf"\bdoi\s*=\s*[{{\"][^}}\"]*?({_DOI.pattern})", self.body, re.IGNORECASE)
        return doi[1].lower() if doi else " ".join(_SORT_KEY.sub("", self.body).split())


def bibliography(works: Iterable[tuple[str, str, str]]) -> Bibliography:
    """The entries for each `(name, bibtex, reference)`.

    A `reference` is used where there is no `bibtex`. Text that is not valid BibTeX becomes the
    note of a `@misc` entry. A key that another paper has taken gets a number.
    """
    entries: dict[str, _Entry] = {}
    keys: dict[str, tuple[str, ...]] = {}
    for name, bibtex, reference in works:
        text = str(bibtex or reference or "").strip()
        cited = list(keys.get(name, ()))
        for entry in (_parse(text) or [_note(name, text)]) if text else ():
            if entry.paper not in entries:
                key = _free(entry.key, {other.key.lower() for other in entries.values()})
                entries[entry.paper] = _Entry(entry.kind, key, entry.body)
            cited.append(entries[entry.paper].key)
        keys[name] = tuple(dict.fromkeys(cited))
    return Bibliography(tuple(f"@{e.kind}{{{e.key},{e.body}" for e in entries.values()), keys)


def _parse(text: str) -> list[_Entry]:
    """The entries, or none unless the whole text is well formed."""
    entries = []
    while text := _COMMENTS.sub("", text, count=1):
        if not (head := _HEAD.match(text)):
            return []
        rest = text[head.end() :]
        depths = list(accumulate(({"{": 1, "}": -1}.get(c, 0) for c in rest), initial=1))
        if 0 not in depths:
            return []
        end = depths.index(0)
        if not _are_fields("".join(_outermost(rest[: end - 1], depths))):
            return []
        entries.append(_Entry(head[1], head[2], rest[:end]))
        text = rest[end:]
    return entries


def _outermost(text: str, depths: list[int]) -> Iterator[str]:
    """The text with all that stands inside braces left out."""
    return (c for i, c in enumerate(text) if min(depths[i], depths[i + 1]) == 1)


def _are_fields(outline: str) -> bool:
    return bool(re.fullmatch(rf"(?:{_FIELD.pattern},)*(?:{_FIELD.pattern})?\s*", outline))


def _note(name: str, text: str) -> _Entry:
    key = re.sub(r"[^A-Za-z0-9]+", "-", name.partition(":")[0]).strip("-") or "reference"
    fields = {"key": key, "note": f"{{{_as_tex(text)}}}"}  # Styles sort by `key` if no author.
    if doi := _DOI.search(text):
        fields["doi"] = doi[0]
    return _Entry("misc", key, "".join(f"\n  {k} = {{{v}}}," for k, v in fields.items()) + "\n}")


def _as_tex(text: str) -> str:
    from pylatexenc.latexencode import unicode_to_latex

    printable = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    tex: str = unicode_to_latex(printable, unknown_char_warning=False)
    # BibTeX counts braces even where they are escaped.
    return tex.replace(r"\{", r"\textbraceleft{}").replace(r"\}", r"\textbraceright{}")


def _free(key: str, taken: set[str]) -> str:
    candidates = (f"{key}-{i}" if i > 1 else key for i in count(1))
    return next(candidate for candidate in candidates if candidate.lower() not in taken)
