import pytest

from massbench import InputError
from massbench.physics.masses import MAX_Z
from massbench.physics.nuclides import element_number, element_symbol, nuclide_name, parse_nuclide

NAMES = {
    (28, 28): ["ni56", "56Ni", "Ni-56", "NI56", "56ni", " 56 Ni ", "Ni_56", "⁵⁶Ni", "Ni–56"],
    (50, 82): ["tin-132", "Tin 132", "$^{132}$Sn", r"^{132}\mathrm{Sn}", "50-Sn-132", "Sn132g"],
    (82, 126): ["Z=82,N=126", "z82 a208"],
    (0, 1): ["n", "neutron", "1n", "n1"],
    (7, 7): ["n14", "14N"],
    (1, 0): ["p", "proton", "1H"],
    (15, 16): ["p31", "31p"],
    (1, 1): ["d", "2H"],
    (2, 2): ["α", "alpha"],
    (25, 30): ["55mn", "55MN"],
    (12, 12): ["24mg"],
    (120, 184): ["304Ubn", "ubn-304"],
}


@pytest.mark.parametrize(("nuclide", "names"), NAMES.items())
def test_spellings(nuclide, names):
    assert [parse_nuclide(name) for name in names] == [nuclide] * len(names)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((name, "isomer") for name in ("Tc99m", "99mTc", "Tc-99m", "178m2Hf", "Al26*", "99Tcm")),
        ("53mN", "isomer"),
        ("N", "ambiguous"),
        ("P", "ambiguous"),
        ("Sn", "mass number"),
        ("Sn32", "less than Z"),
        ("132Xx", "no element"),
        ("51-Sn-132", "contradicts"),
        ("Sn999", "beyond the chart"),
        ("1 32Sn", "not a nuclide"),
        ("50 82", "not a nuclide"),
        ("", "not a nuclide"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_nuclide(text)


def test_every_name_reads_back_in_any_case():
    for z in range(1, MAX_Z + 1):
        name = nuclide_name(z, z + 1)
        assert {parse_nuclide(form) for form in (name, name.lower(), name.upper())} == {(z, z + 1)}


def test_canonical_names():
    assert [nuclide_name(*each) for each in ((50, 82), (0, 1), (1, 0))] == ["132Sn", "n", "1H"]


def test_elements():
    symbols = [element_symbol(z) for z in (0, 7, 50, 82, 92, 118, 119, 126)]
    assert symbols == ["n", "N", "Sn", "Pb", "U", "Og", "Uue", "Ubh"]
    assert [element_number(name) for name in ("n", "SN", "Lead", "aluminum")] == [7, 50, 82, 13]
    with pytest.raises(InputError, match="nickel"):
        element_number("nickle")
