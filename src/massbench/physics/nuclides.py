"""Names of elements and nuclides: lenient to read, with one spelling to write."""

import re
import unicodedata

from massbench.errors import InputError, unknown
from massbench.physics.masses import MAX_N, MAX_Z

_ELEMENTS = """
n neutron, H hydrogen, He helium, Li lithium, Be beryllium, B boron, C carbon, N nitrogen,
O oxygen, F fluorine, Ne neon, Na sodium, Mg magnesium, Al aluminium aluminum, Si silicon,
P phosphorus, S sulfur sulphur, Cl chlorine, Ar argon, K potassium, Ca calcium, Sc scandium,
Ti titanium, V vanadium, Cr chromium, Mn manganese, Fe iron, Co cobalt, Ni nickel, Cu copper,
Zn zinc, Ga gallium, Ge germanium, As arsenic, Se selenium, Br bromine, Kr krypton, Rb rubidium,
Sr strontium, Y yttrium, Zr zirconium, Nb niobium, Mo molybdenum, Tc technetium, Ru ruthenium,
Rh rhodium, Pd palladium, Ag silver, Cd cadmium, In indium, Sn tin, Sb antimony, Te tellurium,
I iodine, Xe xenon, Cs caesium cesium, Ba barium, La lanthanum, Ce cerium, Pr praseodymium,
Nd neodymium, Pm promethium, Sm samarium, Eu europium, Gd gadolinium, Tb terbium, Dy dysprosium,
Ho holmium, Er erbium, Tm thulium, Yb ytterbium, Lu lutetium, Hf hafnium, Ta tantalum, W tungsten,
Re rhenium, Os osmium, Ir iridium, Pt platinum, Au gold, Hg mercury, Tl thallium, Pb lead,
Bi bismuth, Po polonium, At astatine, Rn radon, Fr francium, Ra radium, Ac actinium, Th thorium,
Pa protactinium, U uranium, Np neptunium, Pu plutonium, Am americium, Cm curium, Bk berkelium,
Cf californium, Es einsteinium, Fm fermium, Md mendelevium, No nobelium, Lr lawrencium,
Rf rutherfordium, Db dubnium, Sg seaborgium, Bh bohrium, Hs hassium, Mt meitnerium,
Ds darmstadtium, Rg roentgenium, Cn copernicium, Nh nihonium, Fl flerovium, Mc moscovium,
Lv livermorium, Ts tennessine, Og oganesson
"""
_NAMES = [entry.split() for entry in _ELEMENTS.split(",")]


def _systematic(z: int) -> str:
    """IUPAC's placeholder, a letter for each digit: 120 is Ubn."""
    return "".join("nubtqphsoe"[int(digit)] for digit in str(z)).capitalize()


_NUMBERS = {_systematic(z).lower(): z for z in range(104, MAX_Z + 1)} | {
    name.lower(): z for z, names in enumerate(_NAMES) for name in names
}
_PARTICLES = {
    name: nuclide
    for nuclide, names in {
        (0, 1): "n n1 1n neutron",
        (1, 0): "p p1 1p proton",
        (1, 1): "d d2 2d deuteron deuterium",
        (1, 2): "t t3 3t triton tritium",
        (2, 2): "α alpha",
    }.items()
    for name in names.split()
}
_NUMBERED = re.compile(r"z=?(\d{1,3})[,;]?([na])=?(\d{1,3})", re.IGNORECASE)
_MASS_FIRST = re.compile(r"(?P<a>\d{1,3})(?P<element>[a-z]+)", re.IGNORECASE)
_MASS_LAST = re.compile(r"(?P<z>\d{1,3})?(?P<element>[a-z]+)(?P<a>\d{1,3})g?", re.IGNORECASE)
_ISOMER = re.compile(
    r"[a-z]+\d+(?:[mnpqrx]\d?|\*)|\d+(?:[mnpqrx]\d?[a-z]+|[a-z]+[m*])", re.IGNORECASE
)


def element_symbol(z: int) -> str:
    """The symbol of element Z: `n` for the neutron, and systematic ones past Z = 118."""
    if not 0 <= z <= MAX_Z:
        raise InputError(f"there is no element with Z = {z}")
    return _NAMES[z][0] if z < len(_NAMES) else _systematic(z)


def element_number(symbol_or_name: str) -> int:
    """Z for a symbol or an English name in any case. `n` is nitrogen, as in `n14`."""
    name = symbol_or_name.strip().lower()
    if name not in _NUMBERS:
        raise unknown("element", symbol_or_name, _NUMBERS)
    return _NUMBERS[name]


def nuclide_name(z: int, n: int) -> str:
    """The canonical name, such as `132Sn`."""
    return "n" if (z, n) == (0, 1) else f"{z + n}{element_symbol(z)}"


def parse_nuclide(text: str) -> tuple[int, int]:
    """Z and N for `132Sn`, `sn132`, `Sn-132`, `¹³²Sn`, `tin-132`, `Z=50,N=82`, `n` and the like."""
    shown = text.strip()
    # NFKC turns superscripts into digits; $, ^ and braces are LaTeX's.
    plain = re.sub(r"\\(?:text|mathrm|rm)|[${}^]", "", unicodedata.normalize("NFKC", shown))
    name = re.sub(r"(?<!\d)[\s_‐-―−-]+|[\s_‐-―−-]+(?![\d\s_‐-―−-])", "", plain[:80])
    if name in ("N", "P"):
        particle = "neutron" if name == "N" else "proton"
        raise InputError(
            f"{shown!r} is ambiguous: write {name.lower()} for the {particle},"
            f" or give the element a mass number, as in {'14N' if name == 'N' else '31P'}"
        )
    if name.lower() in _PARTICLES:
        return _PARTICLES[name.lower()]
    if numbered := _NUMBERED.fullmatch(name):
        z, count = int(numbered[1]), int(numbered[3])
        return _checked(shown, z, count + z if numbered[2] in "nN" else count)
    found = _MASS_FIRST.fullmatch(name) or _MASS_LAST.fullmatch(name)
    # 55mn is manganese, but 16mN is an isomer of nitrogen.
    if found and found["element"].lower() in _NUMBERS and not re.search(r"\dm[A-Z]", name):
        z = element_number(found["element"])
        if int(found.groupdict().get("z") or z) != z:
            raise InputError(f"{shown!r} contradicts itself: {element_symbol(z)} has Z = {z}")
        return _checked(shown, z, int(found["a"]))
    isomer = _ISOMER.fullmatch(name)
    if isomer and _names_element(isomer):
        raise InputError(f"{shown!r} is an isomer: only ground states are held")
    if found:
        raise InputError(f"{shown!r} is not a nuclide: {found['element']!r} is no element")
    if name.lower() in _NUMBERS:
        raise InputError(f"{shown!r} is an element: a nuclide has a mass number too, as in 132Sn")
    raise InputError(f"{shown!r} is not a nuclide: write one as 132Sn, Sn-132 or Z=50,N=82")


def _names_element(isomer: re.Match[str]) -> bool:
    letters = max(re.findall("[a-z]+", isomer[0].lower()), key=len)
    return any(part in _NUMBERS for part in (letters, letters[1:], letters[:-1]))


def _checked(shown: str, z: int, a: int) -> tuple[int, int]:
    if a < max(z, 1):
        raise InputError(f"{shown!r} is not a nuclide: its mass number is less than Z = {z}")
    if z > MAX_Z or a - z > MAX_N:
        raise InputError(f"{shown!r} is beyond the chart, which ends at Z = {MAX_Z}, N = {MAX_N}")
    return z, a - z
