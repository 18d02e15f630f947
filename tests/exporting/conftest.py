from types import SimpleNamespace

import numpy as np
import pytest

import massbench


@pytest.fixture(scope="session")
def shaky():
    """DZ28 for tin, with one error of 0.5 MeV that all its masses share."""
    table = massbench.predict(models="dz28", chain="Sn")
    masses = massbench.Masses(table.Z, table.N, table.binding_energy)
    predictor = SimpleNamespace(
        predict=masses.at,
        nuclides=lambda: (masses.z, masses.n),
        sigma=lambda z, n: np.full(len(z), 0.5),
        covariance=lambda z, *_: np.full(len(z), 0.25),
    )
    return massbench.Model("shaky <&> é", lambda train, context: predictor)


@pytest.fixture
def webnucleo(tmp_path):
    """A made-up file with a comment, a nuclide that has two states, and ones with no source."""
    rest = "<spin>0</spin><partf_table><point><t9>1</t9><log10_partf>0</log10_partf></point>"
    rest += "</partf_table>"
    text = f"""<?xml version="1.0" encoding="ISO-8859-1"?>
<nuclear_data>
  <!-- é <nuclide><z>1</z><a>1</a><mass_excess>0</mass_excess></nuclide> -->
  <nuclide><z>2</z><a>4</a><source/><mass_excess> 1 </mass_excess>{rest}</nuclide>
  <nuclide><z>13</z><a>26</a><states>
    <state id="g"><source>old</source><mass_excess>-12.0</mass_excess>{rest}</state>
    <state id="m"><source>old</source><mass_excess>-11.772</mass_excess>{rest}</state>
  </states></nuclide>
  <nuclide>
    <z>50</z> <a>150</a>
    <mass_excess>1.0e+00</mass_excess>{rest}
  </nuclide>
  <nuclide><z>50</z><a>250</a><source>old</source><mass_excess>1.50</mass_excess>{rest}</nuclide>
</nuclear_data>
"""
    (tmp_path / "nuclides.xml").write_bytes(text.encode("latin-1"))
    return tmp_path / "nuclides.xml"
