"""What a column's name says about it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from massbench.data.reading.notation import vocabulary as words_for
from massbench.data.reading.notation.units import UNIT, unit_of

_UNCERTAIN = "|".join([words_for.UNCERTAINTY, words_for.PARTS["stat"], words_for.PARTS["sys"]])
_QUALIFIERS = "|".join([*words_for.ORIGINS.values(), _UNCERTAIN])
# Names run together, as in Mexp, MEerr or expmass.
_STEMS = "(?:atomic)?mass(?:excess)?|excess|binding(?:energy)?|energy|ebind|etot|me|m|be|b|eb|e"
_JOINED = re.compile(
    rf"(d|δ)?({_STEMS})({_QUALIFIERS})({_UNCERTAIN})?|(?!state$|the$)({_QUALIFIERS})({_STEMS})"
    r"|(is)(estimated?|extrapolated|measured)"
)
_CAMEL_CASE = re.compile("(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=Err|Unc|Sigma|Mass|Binding)")
_SYMBOL = re.compile(r"\w\s+[(\[]([ZNA])[)\]]\s*$")


@dataclass(frozen=True)
class Meaning:
    """All that can be told from a name."""

    role: str = ""
    """An identity such as `z`; `mass`, `difference` or `sigma`; a mark: `estimated`, `measured`,
    `level`, `ground`, `charge` or `remark`; or `other`. Empty if unknown."""
    quantities: tuple[str, ...] = ()
    """What it may hold or, for an uncertainty, belong to."""
    label: tuple[str, ...] = ()
    """The words that are left over, as `hfb` is of `ME_HFB`."""
    origin: str = ""
    """`experiment`, `evaluation`, `model`, or empty."""
    unit: str | None = None
    words: tuple[str, ...] = ()
    flag: str = ""
    """Its role if its cells say yes and no: `estimated`, `measured`, or empty."""

    @property
    def experimental(self) -> bool:
        """Whether it is labelled as anyone's measurement."""
        return self.origin in ("experiment", "evaluation")

    @property
    def unrelated(self) -> bool:
        """Whether it names something that says nothing about a mass, such as a half-life."""
        marks = f"{words_for.LEVEL}|{words_for.ESTIMATE}|flags?"
        known = f"{words_for.UNRELATED}|{words_for.LABELS}|{words_for.PROPERTIES}"
        return _any(known, self.label) and not _any(marks, self.label)

    def says(self, pattern: str) -> bool:
        """Whether any of its words is one of these."""
        return _any(pattern, self.words)

    def which(self, patterns: Mapping[str, str]) -> str:
        """The key of the first pattern that it says, or else nothing."""
        return next((key for key, pattern in patterns.items() if self.says(pattern)), "")


@lru_cache(maxsize=1024)
def meaning(name: str) -> Meaning:
    """What a name such as `Mexp[MeV]`, `Binding energy / A` or `dME_keV` means."""
    # "Unnamed: 3" is what pandas calls a column with no name.
    name, unit = re.sub(r"^Unnamed: \d+", "", name[:100].strip()), None
    if symbol := _SYMBOL.search(name):
        # "Atomic mass (A)" is the mass number.
        name = symbol[1] if re.search("(?i)mass|number|tons?|trons?", name) else name
    for spelling, plain in words_for.SPELLINGS.items():
        name = re.sub(spelling, plain, name, flags=re.I)
    if found := UNIT.search(name):
        unit = unit_of(found[0])
        name = re.sub(r"\bin\W*$", "", name[: found.start()]) + " " + name[found.end() :]
    words = _words(name)
    said = Meaning(unit=unit, words=words)
    suffix = "experiment" if said.says(r".+(?:expt?|meas)\d*") else ""
    origin = said.which(words_for.ORIGINS) or suffix
    said = replace(said, origin=origin, flag="" if unit else _flag(words))
    if role := _whole_name(words, unit) or ("estimated" if name.strip() == "#" else ""):
        return replace(said, role=role)
    return _quantity(said)


def names_nuclides(names: Iterable[str]) -> bool:
    """Whether these names are enough to tell each row's nuclide."""
    return identifies({meaning(name).role for name in names})


def identifies(roles: Iterable[str]) -> bool:
    """Whether columns in these roles fix Z and N."""
    have = {"z" if role == "element" else role for role in roles}
    return "nuclide" in have or len(have & {"z", "n", "a"}) > 1


def same_name(one: str, other: str) -> bool:
    """Whether two names differ only in case, punctuation and unit."""
    return "".join(_words(UNIT.sub("", one))) == "".join(_words(UNIT.sub("", other))) != ""


def _whole_name(words: tuple[str, ...], unit: str | None) -> str:
    """The role of a name that needs all its words to say it."""
    whole = "".join(words)
    # "Z (protons)" says the same thing twice.
    patterns = {role: f"({pattern}){{1,2}}" for role, pattern in words_for.IDENTITIES.items()}
    patterns |= {"remark": words_for.REMARK, "level": "ex", "ground": "gs"}
    patterns |= {} if unit else {"charge": words_for.CHARGE}
    for role, pattern in patterns.items():
        if re.fullmatch(pattern, whole):
            return role
    rest = _without(words_for.FILLER, words)
    if rest and not _any("mass|me|be", words):
        if not _without(f"{words_for.GROUND}|state", rest) and _any(words_for.GROUND, rest):
            return "" if _any("e|energy", words) else "ground"
        # A level is one whoever measured it: Ex_lit.
        whose = "|".join([*words_for.ORIGINS.values(), words_for.OURS])
        if _any(words_for.LEVEL, rest) and not _without(f"{words_for.LEVEL}|{whose}", rest):
            return "level"
    return ""


def _flag(words: tuple[str, ...]) -> str:
    rest = _without(f"{words_for.FILLER}|{words_for.NEGATION}|excess", words)
    estimate = f"{words_for.ESTIMATE}|{words_for.ORIGINS['model']}"
    senses = {"estimated": estimate, "measured": words_for.ORIGINS["experiment"]}
    for sense, opposite in (("estimated", "measured"), ("measured", "estimated")):
        if rest and not _without(senses[sense], rest):
            return opposite if _any(words_for.NEGATION, words) else sense
    return ""


def _quantity(said: Meaning) -> Meaning:
    """The role of a name that is a quantity, with words that qualify it."""
    rest = _without(f"{_QUALIFIERS}|nuclear|of", said.words)
    quantities, label = _quantities(rest)
    said = replace(said, quantities=quantities, label=label)
    sides = "|".join(words_for.SIDES.values())
    if said.says(_UNCERTAIN):
        return replace(said, role="sigma")
    if label and not said.origin and not _without(sides, label):
        return replace(said, role="sigma")
    origins = sum(map(said.says, words_for.ORIGINS.values()))
    if (origins > 1 and said.says(words_for.ORIGINS["model"])) or _any(words_for.DIFFERENCE, label):
        return replace(said, role="other", quantities=(), label=())
    change = re.fullmatch("(?:delta|[dδu])(.+)", "".join(rest))
    if change and (changed := _exact(change[1]) or _observable((change[1],))):
        return replace(said, role="sigma", quantities=changed, label=())
    if quantities:
        estimates = "model" if said.says(words_for.ESTIMATE) else ""
        role = "difference" if _observable(rest) else "mass"
        return replace(said, role=role, origin=said.origin or estimates)
    if said.flag == "estimated" and not said.origin:
        return replace(said, role="estimated")
    return replace(said, role="other" if said.unrelated else "")


def _words(name: str) -> tuple[str, ...]:
    words: list[str] = []
    for word in re.findall(r"[^\W_]+", _CAMEL_CASE.sub(" ", name).lower()):
        joined = _JOINED.fullmatch(word)
        words += filter(None, joined.groups()) if joined else [word]
    return tuple(words)


def _any(pattern: str, words: Iterable[str]) -> bool:
    return any(re.fullmatch(pattern, word) for word in words)


def _without(pattern: str, words: Iterable[str]) -> tuple[str, ...]:
    return tuple(word for word in words if not re.fullmatch(pattern, word))


def _exact(stem: str) -> tuple[str, ...]:
    return next((key for key, name in words_for.QUANTITIES.items() if re.fullmatch(name, stem)), ())


def _observable(words: tuple[str, ...]) -> tuple[str, ...]:
    stem = "".join(_without(f"{words_for.OURS}|decay", words)).replace("betaminus", "beta")
    return (words_for.OBSERVABLES[stem],) if stem in words_for.OBSERVABLES else ()


def _quantities(words: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The quantity that the longest run of words names, and the other words."""
    if observable := _observable(words):
        return observable, ()
    for size in range(min(len(words), 4), 0, -1):
        for start in range(len(words) - size + 1):
            if quantities := _exact("".join(words[start : start + size])):
                return quantities, words[:start] + words[start + size :]
    return ("binding_energy",) if "".join(words).startswith("eb") else (), words
