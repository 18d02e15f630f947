"""What a column's name says about it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

_UNITS = {"mev": "MeV", "kev": "keV", "gev": "GeV", "ev": "eV"}
_UNITS |= dict.fromkeys(("u", "amu", "da"), "u") | dict.fromkeys(("μu", "microu"), "micro-u")
_UNITS |= dict.fromkeys(("mu", "mmu", "mamu", "mda", "milliu"), "milli-u")
_UNIT = re.compile(
    r"(?:[mkg]ev|(?<![^\W_])(?:ev|m?amu|m?da|[μm]u|mmu|(?:micro|milli)-?u|u))(?:/c\^?2)?(?![^\W_])",
    re.I,
)
_SPELLINGS = {
    r"\\(?:text|mathrm|rm)": "",
    r"±|\+/?-": " err ",
    r"%|\bpp[mb]\b|\brel\b": " relative ",
    r"(?:10\W{0,3}|1e)-0?3\W{0,3}(?:u|amu|da)\b": " mmu ",
    r"(?:(?:10\W{0,3}|1e)-0?6|\bmu|\bmicro|μ)\W{0,3}(?:u|amu|da)\b": " μu ",
}

_ROLES = {
    "z": "z|zz|protons?|protonnumber|atomicnumber|numberofprotons|nprotons?",
    "n": "n|nn|neutrons?|neutronnumber|numberofneutrons|nneutrons?",
    "a": "a|aa|massnumber|nucleons|nucleonnumber",
    "nuclide": "nuclides?|isotopes?|nucleus|nuclei|nuc|nucl|name|ion|species",
    "element": "el|elt|elem|element|sym|symbol|elementsymbol",
    "estimated": "(is)?(estimated?|extrapolated)|systematics?|flag",
}
_QUANTITIES = {
    ("binding_per_nucleon",): "(b|be|e|eb|ebind|binding|bindingenergy|energy)(per)?(a|nucleon)",
    ("mass_excess",): "me|mex|mexc|(atomic)?massexcess|massex|excess|δ|delta",
    ("atomic_mass",): "atomicmass|matom",
    ("mass_excess", "atomic_mass"): "m|mass|masses",
    ("binding_energy",): "b|be|e|eb|ebind?|bind|etot|(total)?(binding|energy|bindingenergy)",
}
_ORIGINS = {
    "evaluation": r"ame\d*|nubase\d*|lit|literature|eval|evaluated|ref|reference",
    "experiment": r"expt?l?\d*|exper|exp[eé]rimen\w+|meas|measured|measurement|obs|observed"
    r"|data|true|actual|target",
    "model": r"th|theo|theor|theory|theoretical|calc?|calculated|model|pred|predicted|prediction",
}
_SIGMA = "err|errors?|unc|uncert|uncertainty|sig|sigma|σ|sd|std|stdev|stddev|stat|syst?"
_MARKS = "|".join([*_ORIGINS.values(), _SIGMA])
# Names run together, as in Mexp, MEerr or expmass.
_STEMS = "(?:atomic)?mass(?:excess)?|excess|binding(?:energy)?|energy|ebind|etot|me|m|be|b|eb|e"
_JOINED = re.compile(f"(d|δ)?({_STEMS})({_MARKS})({_SIGMA})?|({_MARKS})({_STEMS})")
_OTHER = re.compile(
    r"s[12]?[np]|q.*|(bet|alpha|gamma|lam|eps).*|r[cnpm]h?.*|diff.*|dev.*|index|id|year"
)
_DIFFERENCE = "diff|difference|dev|deviation|res|resid|residual|correction|minus"


@dataclass(frozen=True)
class Meaning:
    """All that can be told from a name."""

    role: str = ""
    """An identity such as `z`, or `mass`, `sigma`, `estimated`, `other`; empty if unknown."""
    quantities: tuple[str, ...] = ()
    """What it may hold or, for an uncertainty, belong to."""
    label: str = ""
    """The words that are left over, as `hfb` is of `ME_HFB`."""
    origin: str = ""
    """`experiment`, `evaluation`, `model`, or empty."""
    unit: str | None = None
    nuclear: bool = False

    @property
    def experimental(self) -> bool:
        """Whether it is labelled as anyone's measurement."""
        return self.origin in ("experiment", "evaluation")


@lru_cache(maxsize=1024)
def meaning(name: str) -> Meaning:
    """What a name such as `Mexp[MeV]`, `Binding energy / A` or `dME_keV` means."""
    name = name[:100]
    for spelling, plain in _SPELLINGS.items():
        name = re.sub(spelling, plain, name, flags=re.I)
    unit = None
    if found := _UNIT.search(name):
        unit = _UNITS[re.sub(r"-|/.*", "", found[0].casefold())]
        name = re.sub(r"\bin\W*$", "", name[: found.start()]) + " " + name[found.end() :]
    words = _words(name)
    for role, pattern in _ROLES.items():
        # "Z (protons)" says the same thing twice.
        if re.fullmatch(f"(?:{pattern})(?:{pattern})?", "".join(words)):
            return Meaning(role)
    origins = [key for key, marks in _ORIGINS.items() if _any(marks, words)]
    if not origins and _any(r".+(?:expt?|meas)\d*", words):
        origins = ["experiment"]
    origin = origins[0] if origins else ""
    rest = [word for word in words if not re.fullmatch(f"{_MARKS}|nuclear|of", word)]
    quantities, label = _quantities(rest)
    if _any(_SIGMA, words):
        return Meaning("sigma", quantities, label, origin, unit)
    if (len(origins) > 1 and "model" in origins) or _any(_DIFFERENCE, words):
        return Meaning("other", origin=origin)
    if (change := re.fullmatch("(?:delta|d|δ)(.+)", "".join(rest))) and _exact(change[1]):
        return Meaning("sigma", _exact(change[1]), "", origin, unit)
    role = "mass" if quantities else "other" if _OTHER.fullmatch(label) else ""
    return Meaning(role, quantities, label, origin, unit, "nuclear" in words)


def names_nuclides(names: Iterable[str]) -> bool:
    """Whether these names are enough to tell each row's nuclide."""
    return identifies({meaning(name).role for name in names})


def identifies(roles: Iterable[str]) -> bool:
    """Whether columns in these roles fix Z and N."""
    have = {"z" if role == "element" else role for role in roles}
    return "nuclide" in have or len(have & {"z", "n", "a"}) > 1


def is_unit(text: str) -> bool:
    """Whether this is a unit of mass or energy, in brackets or not."""
    return _UNIT.fullmatch(text.strip("()[] ")) is not None


def same_name(one: str, other: str) -> bool:
    """Whether two names differ only in case, punctuation and unit."""
    return "".join(_words(_UNIT.sub("", one))) == "".join(_words(_UNIT.sub("", other))) != ""


def _words(name: str) -> list[str]:
    words: list[str] = []
    for word in re.findall(r"[^\W_]+", re.sub("(?<=[a-z]{2})(?=[A-Z])", " ", name).lower()):
        joined = _JOINED.fullmatch(word)
        words += filter(None, joined.groups()) if joined else [word]
    return words


def _any(pattern: str, words: list[str]) -> bool:
    return any(re.fullmatch(pattern, word) for word in words)


def _exact(stem: str) -> tuple[str, ...]:
    return next((key for key, names in _QUANTITIES.items() if re.fullmatch(names, stem)), ())


def _quantities(words: list[str]) -> tuple[tuple[str, ...], str]:
    """The quantity that the longest run of words names, and the other words."""
    for size in range(min(len(words), 4), 0, -1):
        for start in range(len(words) - size + 1):
            if quantities := _exact("".join(words[start : start + size])):
                return quantities, "".join(words[:start] + words[start + size :])
    label = "".join(words)
    return ("binding_energy",) if label.startswith("eb") else (), label
