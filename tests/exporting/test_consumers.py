"""Exports, read back by the libraries of the codes that they are for."""

import subprocess
import sys

import pytest

import massbench

pytestmark = pytest.mark.slow


def test_wnutils_reads_the_xml_and_finds_it_valid(webnucleo, tmp_path, shaky):
    import wnutils.xml

    massbench.export("webnucleo", webnucleo, tmp_path / "new.xml", shaky)
    xml = wnutils.xml.Xml(str(tmp_path / "new.xml"))
    wnutils.xml.validate(str(tmp_path / "new.xml"))
    read = {
        name: (row["mass excess"], row["source"]) for name, row in xml.get_nuclide_data().items()
    }
    assert read == {
        "he4": (2.424916, "AME2020"),
        "al26g": (pytest.approx(-12.210, abs=5e-4), "AME2020"),
        "al26m": (pytest.approx(-11.982, abs=5e-4), "AME2020"),
        "sn150": (pytest.approx(27.42), "shaky <&> é"),
        "sn250": (1.5, "old"),
    }


@pytest.mark.parametrize("patched", [False, True])
def test_pynucastro_reads_the_table(tmp_path, patched):
    from pynucastro.nucdata import MassTable

    original = MassTable().filename if patched else None
    done = massbench.export("pynucastro", original, tmp_path / "new.txt", "dz28")
    written = done.nuclides.set_index(["A", "Z"]).mass_excess.to_dict()
    read = MassTable(tmp_path / "new.txt").mass_diff
    assert read == pytest.approx(written, abs=1e-6)
    assert (read[1, 0], read[132, 50]) == pytest.approx((8.071318, -76.5466), abs=1e-4)
    assert read.keys() == MassTable().mass_diff.keys() if patched else len(read) > 9000


def test_the_advice_for_pynucastro_takes_effect(tmp_path):
    massbench.export("pynucastro", out=tmp_path / "masses.txt", model="dz28")
    script = """
import pynucastro
pynucastro.nucdata.nucleus._mass_table = pynucastro.nucdata.MassTable("masses.txt")
print(pynucastro.Nucleus("sn150").dm)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert float(done.stdout) == pytest.approx(27.42)
