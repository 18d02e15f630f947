"""The words that column names are made of, as patterns for one word or for a few run together.

A word that is missing here costs a user a question, never a wrong number: in measurements, a column
whose name is not understood is asked about.
"""

from massbench.physics.observables import DIFFERENCES

SPELLINGS = {
    r"\\(?:text|mathrm|rm)": "",
    r"α": " alpha ",
    r"β": " beta ",
    r"±|\+/?-|\\pm|st(?:andar)?d?\W*dev\w*|\bs\.[de]\.|^u(?:_?c)?\s*(?=[(_]|$)": " err ",
    r"\bm\s*/\s*[qz]\b|(?<=\w)\^?\+(?=\))": " ion mass ",
    r"[δd]\s*m\s*/\s*m\b": " err relative ",
    r"(?<=\d)\W?(?=σ|sig)": " ",
    r"^\W?e\W{0,2}\*": " ex ",
    r"^\+|\+(?=\s*(?:$|[(\[]))": " plus ",
    r"^-|-(?=\s*(?:$|[(\[]))": " minus ",
    r"\b(?:68|9\d)(?:\.\d+)?\s*%\s*c\.?[li]\b": " err ",
    r"\b(?:68|9\d)(?:\.\d+)?\s*%": " ",
    r"%|\bpp[mb]\b|\brel\b|^1 ?/": " relative ",
    r"(?:10\W{0,3}|1e)-0?3\W{0,3}(?:u|amu|da)\b": " mmu ",
    r"(?:(?:10\W{0,3}|1e)-0?6|\bmu|\bmicro|μ)\W{0,3}(?:u|amu|da)\b": " μu ",
    r"\bt[\W_]{0,3}1[\W_]2\b|[(\[](?:[mμunp]?s|min|[hdy]|[km]?hz|fm)[)\]]": " half life ",
    r"(?:this|present)[\W_]*work": " ours ",
}

IDENTITIES = {
    "z": "z|zz|protons?|protonnumber|atomicnumber|numberofprotons|nprotons?",
    "n": "n|nn|neutrons?|neutronnumber|numberofneutrons|nneutrons?",
    "a": "a|aa|massnumber|nucleons|nucleonnumber",
    "nuclide": "nuclides?|isotopes?|nucleus|nuclei|nuc|nucl|name|ion|species",
    "element": "el|elt|elem|element|sym|symbol|elementsymbol",
}
QUANTITIES = {
    ("binding_per_nucleon",): "(b|be|e|eb|ebind|binding|bindingenergy|energy)(per)?(a|nucleon)",
    ("mass_excess",): "me|mex|mexc|(atomic)?massexcess|massexc?|excess|δ|delta",
    ("atomic_mass",): "atomicmass|matom",
    ("mass_excess", "atomic_mass"): "m|mass|masses",
    ("binding_energy",): "b|be|e|eb|ebind?|bind|etot|(total)?(binding|energy|bindingenergy)",
}
OBSERVABLES = {
    "".join(filter(str.isalnum, spelling.lower())): name
    for name, each in DIFFERENCES.items()
    # An "alpha-decay energy" may be the particle's, which lacks the recoil.
    for spelling in (name, each.label, each.description * ("separation" in each.description))
    if spelling
}
ORIGINS = {
    "evaluation": r"ame\d*|nubase\d*|lit|literature|eval|evaluated|ref|reference",
    "experiment": r"expt?l?\d*|exper|exp[eé]rimen\w+|meas|measured|measurement|obs|observed"
    r"|data|true|actual|target",
    "model": r"th|theo|theor|theory|theoretical|calc?|calculated|model|pred|predicted|prediction",
}
OURS = "ours?|new|present|value|result"

UNCERTAINTY = r"err|err[oe]\w+|errs|unc|uncer\w*|sig|sigma|σ|sd|se|sem|esd|std|precision|variance"
PARTS = {"total": "tot|total|combined", "stat": "stat|statistical", "sys": r"syst?\d?|systematic"}
SIDES = {"plus": "plus|pos|up|upper|hi|high|right", "minus": "minus|neg|down|lower|lo|low|left"}
NO_WIDTH = r"relative|frac\w*|var|variance|squared?"
"""An uncertainty so named is not in the unit of any mass."""

SCALED = rf"{NO_WIDTH}|expanded|twice|log\w*|k[23]|[2-9][su]?|9\d|1[0e]\w*"
"""An uncertainty so named is not one standard deviation, unless `spreads` can convert it."""

ESTIMATE = r"estimat\w+|est|extrapol\w+|extrap|systematics?|sy|syst?|tms|trends?|unmeasured"
NEGATION = "not?|non"
LEVEL = r"levels?|state|isomer\w*|metastable|excit\w+|exc?|eexc|elev(el)?|liso?"
GROUND = "ground|groundstate|gs"
FILLER = "is|isa|was|from|by|of|flag|value|mass|me|be|only|e|energy|index|id|number|no|type|nuclear"
ION = "(?:cat|an)?ions?|ionic|ioni[sz]ed"
CHARGE = "q|charge|chargestate|ioncharge"

DIFFERENCE = r"diff\w*|dev|deviation|res|resid|residual|correction|minus|shift"
REMARK = r"(notes?|comments?|remarks?|status|type|kind|flags?|origin|source|method|provenance)+"
UNRELATED = (
    r"s[12]?[np]|q|q(?!u).*|[dδσ](r|t)|(bet|alpha|gamma|lam|eps).*|r[cnpm]h?|radius|radii"
    r"|half|halflife|life|lifetime|hl|hls|t12|thalf|decay|branching|abundance|yield"
    r"|spin|parity|j|jpi?|jπ|iπ|isospin|tz|dipole|quadrupole|moment|distance|learner"
    r"|year|date|discovery|ensdf\w*|authors?|doi|citation|paper|url|facility|lab|trap|setup"
    r"|technique|o|orig|instrument|frequency|freq|ratio|r|tof|time|counts?|events|ions|calibrant"
)
"""Quantities that stand beside masses in papers and databases, and say nothing about them."""

LABELS = "index|id|row|run"
"""Numbers that tell rows apart. Zeros among them may as well mark the ground states."""

PROPERTIES = "stable|radioactive|bound"
"""What a yes or no may say of a nuclide without saying whether its mass is measured."""
