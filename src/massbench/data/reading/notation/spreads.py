"""How many standard deviations an uncertainty is, by the words that go with it."""

import math
import re
from statistics import NormalDist

_MULTIPLE = re.compile(
    r"(?<![\w.])(\d(?:\.\d+)?|two|three)[\W_x]{0,2}(?:σ|sig|sd\b|standard dev)"
    r"|\bk ?= ?(\d(?:\.\d+)?)"
)
_CONFIDENCE = re.compile(r"(?<![\d.])(9\d(?:\.\d+)?) ?%")
_WORDS = {"two": 2, "three": 3}
_RELATIVE = re.compile(r"[δd]\s*m\s*/\s*m\b")
_POWER = re.compile(r"(?:10\W{0,3}|1e[-+]?)(\d{1,2})\b")
_PARTS_PER = {"ppm": 6, "ppb": 9, "%": 2}


def coverage_factor(text: str) -> float | None:
    """The standard deviations in `2σ`, `k = 2`, `95% CL` or `FWHM`. None if it says nothing."""
    text = text.lower()
    if found := _MULTIPLE.search(text):
        return float(_WORDS.get(found[1]) or found[1] or found[2]) or None
    if found := _CONFIDENCE.search(text):
        return NormalDist().inv_cdf(0.5 + float(found[1]) / 200)
    return math.sqrt(8 * math.log(2)) if "fwhm" in text else None


def fraction_of_mass(name: str) -> float | None:
    """The part of the atom's mass that 1 stands for under `δm/m (1e-8)`. None for other names."""
    name = name.lower()
    if not _RELATIVE.search(name):
        return None
    # Authors write both 10^8 and 10^-8 for the same thing.
    powers = _POWER.findall(name) + [power for word, power in _PARTS_PER.items() if word in name]
    return 10.0 ** -sum(map(int, powers))
