import numpy as np
import pandas as pd
import pytest

import massbench
from massbench.predictions.fitting import FEW


def test_lines_that_experiment_knows():
    lines = massbench.driplines(["O", "F"], "ame2020").set_index(["element", "line"]).nuclide
    assert lines["O"][["1n", "2n"]].tolist() == ["24O", "24O"]
    assert lines["F", "1p"] == "17F"


def test_each_line_is_a_change_of_sign():
    lines = massbench.driplines(model="hfb26").dropna(subset="N").query("N > 8")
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


def test_neon_has_its_proton_lines_from_measurement():
    lines = massbench.driplines("Ne", "dz28").set_index("line")
    assert lines.nuclide[["1p", "2p"]].tolist() == ["17Ne", "17Ne"]
    assert lines.N_low.isna().all()


def last_bound(separation, start, step):
    """For each draw, the last N from `start` on before the energy stops being positive."""
    walked = separation.loc[start::step]
    unbound = (walked <= 0).to_numpy()
    last = walked.index.to_numpy()[unbound.argmax(axis=0) - 1]
    return np.where(unbound.any(axis=0), last, np.sign(step) * np.inf)


def assert_ranges_agree(model, energy):
    lines = massbench.driplines("Ni", model).set_index("line")
    own = energy.loc[28]
    drawn = {
        "1n": last_bound(own.diff(1), 34, 1),
        "2n": last_bound(own.diff(2), 34, 2),
        "1p": last_bound((own - energy.loc[27]).dropna(), 34, -1),
        "2p": last_bound((own - energy.loc[26]).dropna(), 34, -1),
    }
    for name, n in drawn.items():
        low = lines.N_low.astype(float).fillna(-np.inf)[name]
        high = lines.N_high.astype(float).fillna(np.inf)[name]
        # No more than 2.5% lie beyond each end, and a narrower range would leave more out.
        assert max(np.mean(n < low), np.mean(n > high)) < 0.04, name
        assert min(np.mean(n <= low), np.mean(n >= high)) > 0.013, name
        if pd.notna(lines.N[name]):
            assert lines.p_line[name] == pytest.approx(np.mean(n == lines.N[name]), abs=0.05)
    assert lines.N_high["1n"] > lines.N_low["1n"]


def test_the_ranges_are_those_of_the_samples(smooth, drawn):
    assert_ranges_agree(smooth, drawn(smooth, [26, 27, 28], seed=1))


def test_an_elements_lines_do_not_depend_on_the_others_asked_for(smooth):
    alone, among = (massbench.driplines(asked, smooth) for asked in ("Ni", ["Ca", "Ni"]))
    assert alone.to_csv(index=False) == among[4:].to_csv(index=False)


@pytest.mark.slow
def test_the_ranges_of_blend_are_those_of_its_own_samples(drawn):
    energy = drawn("blend", range(16, 38), seed=1)
    assert len(energy) > FEW
    assert_ranges_agree("blend", energy)
    own, stated = energy.loc[28], massbench.predict(chain="Ni").p_neutron_bound
    bound = ((own.diff(1) > 0) & (own.diff(2) > 0)).mean(axis=1)
    np.testing.assert_allclose(bound[2:], stated[2:], atol=0.05)
