import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import massbench

CLASSIC = "rpath --temperature 1.5 --density 1e24"


@pytest.fixture(scope="module")
def path():
    return massbench.rpath(1.5, 1e24, "hfb26")


def test_the_path_lies_where_sn_falls_through_the_threshold(path):
    threshold = path.attrs["run"]["separation_energy"]
    assert threshold == pytest.approx(3.077, abs=5e-4)
    on, past = (massbench.predict(path.assign(N=path.N + k), "hfb26").sn for k in (0, 1))
    assert len(path) > 90
    assert (on > threshold).all()
    assert (past < threshold).all()


def test_the_shares_are_those_of_sahas_equation(path):
    tin = massbench.predict(chain="Sn", model="hfb26")
    kt, hbar_c, neutron = 1.5 * 0.08617333, 197.32698e-13, 939.56542
    ratio = 1e24 / 2 * (2 * np.pi * hbar_c**2 / (neutron * kt)) ** 1.5 * np.exp(tin.sn[1:] / kt)
    logarithm = np.log(ratio).cumsum()
    abundance = np.exp(logarithm - logarithm.max())
    shares = (abundance / abundance.sum()).set_axis(tin.nuclide[1:])
    row = path.set_index("Z").loc[50]
    assert row.nuclide == shares.idxmax()
    assert row.share == pytest.approx(shares.max(), abs=0.02)
    assert row.populated.split() == shares.index[shares > 0.1].tolist()


def test_the_classic_waiting_points(path):
    waiting = set(path.nuclide[path.waiting_point])
    assert {"78Ni", "128Pd", "129Ag", "195Tm"} <= waiting
    assert "N = 82: " in massbench.format_rpath(path)


def test_denser_or_cooler_matter_moves_the_path_outwards(path):
    for conditions in ((1.5, 1e26), (1.2, 1e24)):
        other = massbench.rpath(*conditions, "hfb26")
        steps = (other.set_index("Z").N - path.set_index("Z").N).dropna()
        assert steps.min() >= 0
        assert steps.mean() > 1


def test_the_range_is_that_of_the_samples(smooth, drawn):
    path = massbench.rpath(1.5, 1e24, smooth, elements=["Kr", "Zr"]).set_index("Z")
    for z, energy in drawn(smooth, [36, 40], seed=1).groupby("Z"):
        chain, row = energy.loc[z], path.loc[z]
        peaks = chain.sub(3.077 * chain.index.to_numpy(), axis=0).idxmax()
        assert row.N_low < row.N_high
        assert max((peaks < row.N_low).mean(), (peaks > row.N_high).mean()) < 0.04
        assert min((peaks <= row.N_low).mean(), (peaks >= row.N_high).mean()) > 0.013
        assert row.p_peak == pytest.approx((peaks == row.N).mean(), abs=0.05)


@pytest.mark.parametrize("rows", ["N <= 82", "N <= 83", "N != 84", "N >= 82"])
def test_the_end_of_a_table_is_no_peak(rows):
    chart = massbench.predict(models="hfb26").query(f"Z == 28 or (Z == 46 and {rows})")
    path = massbench.rpath(1.5, 1e24, tables=chart[["Z", "N", "mass_excess"]])
    assert path.Z.tolist() == [28]
    assert path.attrs["run"]["beyond_table"] == [46]
    assert "does not reach the path of Pd" in massbench.format_rpath(path)


def test_measured_masses_can_take_the_models_place():
    path = massbench.rpath(1.5, 1e24, "dz28", elements="Sn", best=True)
    assert path.s2n[0] == pytest.approx(massbench.predict(path, "ame2020").s2n[0])


def test_the_command_in_each_format(cli):
    rows = pd.read_csv(io.StringIO(cli(f"{CLASSIC} --model hfb26 --format csv").out))
    assert list(rows)[:4] == ["Z", "N", "N_low", "N_high"]
    assert rows.Z.is_unique
    assert rows.N_low.isna().all()
    assert cli(f"{CLASSIC} Pd --model hfb26 --format json").json["rows"][0]["nuclide"] == "128Pd"
    marks = {"table": "\n---", "markdown": "|", "latex": r"\begin{tabular}"}
    for format, mark in marks.items():
        text = cli(f"{CLASSIC} Pd --model hfb26 --format {format}").out
        assert mark in text
        assert "leaves out beta" in " ".join(text.split())


def test_the_chart(cli, smooth):
    path, axes = massbench.rpath(1.5, 1e24, smooth, elements=[40, 48]), Figure().subplots()
    assert massbench.plot_rpath(path, ax=axes) is axes.figure
    assert axes.lines[0].get_xydata().tolist() == path[["N", "Z"]].to_numpy().tolist()
    assert [bar.get_width() for bar in axes.patches] == (path.N_high - path.N_low + 1).tolist()
    assert cli(f"{CLASSIC} --model hfb26 --plot path.svg").status == 0
    assert "<svg" in Path("path.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--temperature 1.5 --density -1e24", "density must be"),
        ("--temperature 1.5 --density 24", "as in 1e24"),
        ("--temperature 1.5 --density nan", "density must be"),
        ("--temperature 0 --density 1e24", "temperature must be"),
        ("--temperature 1.5e9 --density 1e24", "GK"),
        ("--temperature 0.1 --density 1e33", "beyond the drip line"),
        ("--temperature 10 --density 1e10 --model dz28", "does not reach the path"),
        ("--temperature 1.5 --density 1e24 Xx", "unknown element"),
        ("--temperature 1.5 --density 1e24 He --model dz28", "no isotope with Z = 2"),
        ("--temperature 1.5 --density 1e24 --plot path.txt", ".png"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, cause):
    result = cli(f"rpath {arguments}")
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err
