"""What a cell says beyond a number: yes or no, an estimate, an isomer, an ion."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from massbench.data.catalogue import table_entries
from massbench.data.reading.notation.vocabulary import ESTIMATE, NEGATION, ORIGINS
from massbench.errors import InputError
from massbench.physics.nuclides import parse_nuclide

TRUTH = dict.fromkeys(("#", "1", "1.0", "true", "t", "yes", "y", "x", "✓"), True)
TRUTH |= dict.fromkeys(("", "-", "0", "0.0", "false", "f", "no", "n", "nan", "✗"), False)

_VERDICTS = {
    "estimated": rf"#|(?:from |ame\d* )?(?:{ESTIMATE}|{ORIGINS['model']})(?: value| mass| only)?"
    rf"|(?:{NEGATION})\W?(?:{ORIGINS['experiment']})",
    "measured": rf"{ORIGINS['experiment']}|new",
    "excited": r"(?:isomer(?:ic)?|excited|metastable)(?: state)?(?: ?\d)?",
    "ground": r"g\W?s|g|ground(?:\W?state)?",
}
SUSPECT = re.compile(
    r"estimat|extrapol|interpol|systematics|trend|\btms\b|n[o']t measured|unmeasured|predict"
    r"|calculat|theor|isomer|excit|metastable|limit|withdrawn|(?<!ground.)\bstate\b|garvey|\bimme\b",
    re.IGNORECASE,
)
"""Words in any column that may mean that their row is no measured ground state."""

SUSPECT_REMARK = re.compile(r"#|±|\\pm|\+/-|[kKM]eV\b")
"""In a remark, what may be an estimate's mark, an uncertainty or a level."""

_STATE = r"m\d?|[npqrx]|\*|isomer|(?P<ground>g\.?s\.?|g)"
_STATES = (
    re.compile(rf"(?<=\d)(?:{_STATE})(?=[ -]?[A-Z])"),
    # After a one-letter symbol, any letter but m is more likely a slip: 132Sx.
    re.compile(rf"[-_ ]*(?!(?<=[A-Z])[npqrx])(?:{_STATE})$"),
)
_CHARGES = (re.compile(r"()([+-]+)$"), re.compile(r" ?(\d{1,3}) ?([+-])$"))

_FOOTNOTES = (
    re.compile(r"(?P<mark>[<>≤≥~≈])=? ?(?P<bare>.+)"),
    re.compile(r"(?P<mark>[(\[])(?P<bare>.+)[)\]]"),
    re.compile(r"(?P<bare>.+?) ?\$?\^\{?\\?(?P<mark>[\w*#†‡§,]{1,8})\)?\}?\$?"),
    re.compile(r"(?P<bare>.+?) ?(?P<mark>[*†‡§?#]+|\[\d+\]|(?<=\))\d|(?<=[\d) ])[a-t]$)"),
    re.compile(rf"(?P<bare>.*?) ?\(?(?P<mark>(?i:{ESTIMATE}))\.?\)?"),
)


class Marked(NamedTuple):
    """A name, mass number or symbol, and what its marks say."""

    value: Any
    excited: bool = False
    charge: int = 0


def verdict(cell: str) -> str:
    """`estimated`, `measured`, `excited` or `ground`, if that is all that a cell says."""
    text = cell.lower().strip("()[]. ")
    return next((key for key, pattern in _VERDICTS.items() if re.fullmatch(pattern, text)), "")


def names_a_model(cell: str) -> bool:
    """Whether a cell starts with the name of a family of mass models, as `FRDM2012` does."""
    word = re.split("[^a-z]", cell.lower(), maxsplit=1)[0]
    return any(word == entry.family for entry in table_entries().values())


def split_footnote(cell: str) -> tuple[str, str]:
    """A cell without its mark, and the mark: a sign, a letter, brackets or a word for estimates."""
    cell = re.sub(r"\\footnotemark\[(\w+)\]", r"^\1", cell)
    for pattern in _FOOTNOTES if len(cell) < 80 else ():
        if found := pattern.fullmatch(cell):
            return found["bare"], {"(": "()", "[": "[]", "≈": "~"}.get(found["mark"], found["mark"])
    return cell, ""


@lru_cache(maxsize=1 << 15)
def unmarked(text: str, parse: Callable[[str], Any]) -> Marked:
    """Parse such as `137mSn`, `Tc99m` or `136Sn2+`. Its error is that of the text as it stands."""
    try:
        return Marked(parse(text))
    except ValueError:
        plain = re.sub(r"\\(?:text|mathrm|rm)|[${}^()\[\]]", "", text[:80]).strip()
        ions = [
            (plain[: found.start()], int(found[2][0] + (found[1] or str(len(found[2])))))
            for pattern in _CHARGES
            if (found := pattern.search(plain))
        ]
        ways = [(bare, False, charge) for bare, charge in ions] + [
            (pattern.sub("", bare, count=1), not found["ground"], charge)
            for bare, charge in [(plain, 0), *ions]
            for pattern in _STATES
            if (found := pattern.search(bare))
        ]
        for bare, excited, charge in ways:
            with suppress(ValueError):
                return Marked(parse(bare), excited, charge)
        raise


def is_nuclide(text: str, marked: bool = False) -> bool:
    """Whether this is the name of a nuclide or, with `marked`, of an isomer or ion too."""
    try:
        unmarked(text, parse_nuclide) if marked else parse_nuclide(text)
    except InputError:
        return False
    return True
