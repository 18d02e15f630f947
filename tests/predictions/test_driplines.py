import numpy as np
import pandas as pd

import massbench


def test_lines_that_experiment_knows():
    lines = massbench.driplines(["O", "F"], "ame2020").set_index(["element", "line"]).nuclide
    assert lines["O"][["1n", "2n"]].tolist() == ["24O", "24O"]
    assert lines["F", "1p"] == "17F"


def test_each_line_is_a_change_of_sign():
    lines = massbench.driplines(model="hfb26").dropna(subset="N")
    chart = massbench.predict(models="hfb26").set_index(["Z", "N"])
    assert len(lines) > 300
    for line, (name, step) in {"1n": ("sn", 1), "2n": ("s2n", 2), "1p": ("sp", -1)}.items():
        z, n = lines[lines.line == line][["Z", "N"]].to_numpy(int).T
        assert (chart[name][list(zip(z, n, strict=True))] > 0).all()
        assert (chart[name][list(zip(z, n + step, strict=True))] <= 0).all()


def test_a_tables_edge_is_not_a_drip_line(cli):
    lines = massbench.driplines("Sn", "frdm12").set_index("line")
    assert pd.isna(lines.N["2n"])
    assert "ends before this line" in lines.note["2n"]
    assert "ends before this line" in cli("driplines Sn --model frdm12").out


def test_a_gap_is_not_stepped_over():
    table = massbench.predict(models="hfb26").query("N != 96")[["Z", "N", "mass_excess"]]
    assert "gap" in massbench.driplines("Sn", tables=table).set_index("line").note["2n"]


def test_a_table_of_even_nuclei_has_two_nucleon_lines_only():
    table = massbench.predict(models="hfb26").query("N % 2 == 0 and Z % 2 == 0")
    lines = massbench.driplines("Sn", tables=table[["Z", "N", "mass_excess"]])
    assert lines.line[lines.N.notna()].tolist() == ["2n", "2p"]


def test_uncertain_lines_have_a_range():
    lines = massbench.driplines().dropna(subset=["N_low", "N_high"])
    assert ((lines.N_low <= lines.N) & (lines.N_high >= lines.N)).all()
    assert np.any(lines.N_high - lines.N_low > 4)
    assert lines.p_positive.between(0.5, 1).all()
