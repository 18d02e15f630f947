"""Measurements as journals print them."""

import pytest

from massbench import InputError
from massbench.data.reading import read_masses
from massbench.physics.energies import to_mass_excess


@pytest.fixture
def read(tmp_path):
    def read(header, row):
        (tmp_path / "new.csv").write_text(f"nuclide,{header}\n136Sn,{row}\n", "utf-8")
        return read_masses(tmp_path / "new.csv", measurements=True)

    return read


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("ME (keV),+/-", "-56320,50"),
        ("T1/2 (ms),err,ME (keV),err", "345,15,-56320,50"),
        ("ME (keV),err,S2n (keV),err", "-56320,50,5900,200"),
        ("ME (keV),ME stat. unc. (keV),ME total unc. (keV)", "-56320,30,50"),
        ("ME (keV),uncertainty (%),dME", "-56320,0.09,50"),
        ("ME (keV)", "-56320(30)(40)"),
        ("state,Ex (keV),ME (keV)", "gs,0,-56320(50)"),
        *((f"ME ({u}),err", "-60.462004,0.0536772") for u in ("mmu", "mu", "10^-3 u", "mDa")),
        *((f"ME ({u}),err", "-60462.004,53.6772") for u in ("1e-6 u", r"$\mu$u", "micro u")),
    ],
)
def test_the_same_mass_and_uncertainty(read, header, row):
    masses = read(header, row).masses
    excess = to_mass_excess(masses.z, masses.n, masses.binding_energy)
    assert (excess[0], masses.sigma[0]) == pytest.approx((-56.320, 0.05), abs=1e-5)


@pytest.mark.parametrize(
    ("header", "row", "cause"),
    [
        ("ME (keV),S2n (keV),err", "-56320,5900,200", "may not be one standard deviation"),
        ("ME (keV),uncertainty (%)", "-56320,0.04", "may not be one standard deviation"),
        ("ME (keV),2 sigma (keV)", "-56320,100", "may not be one standard deviation"),
        ("state,ME (keV)", "isomer,-56320", "excited state"),
        ("Ex (keV),ME (keV)", "250,-56320", "excited state"),
    ],
)
def test_doubtful_columns_are_refused(read, header, row, cause):
    with pytest.raises(InputError, match=cause):
        read(header, row)


def test_a_column_that_was_passed_over_is_named(read):
    assert "not read: 'B (MeV)'" in read("ME (keV),B (MeV)", "-56320,1114.9").summary
