"""The formats whose files hold more than masses: TALYS's and winvn."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import massbench

TIN = range(130, 142)


@pytest.fixture
def talys(cli):
    lines = [
        f"{50:4}{a:4}{a - 0.05:12.6f}{-46.5:12.6f}  0.1000 -0.0200{'':20} 0.5 1"
        for a in (*TIN, 250)
    ]
    Path("mass").mkdir()
    Path("mass/Sn.mass").write_bytes("\r\n".join(lines).encode())
    Path("mass/C.mass").write_text(f"{6:4}{12:4}{12:12.6f}{1:12.6f}\n")
    return Path("mass")


def winvn(records, names=None, tag=" ame11extrap"):
    names = names or [name for name, *_ in [*records, records[-1]]]
    lines = ["", "010015020", *(f"{name:>5}" for name in names)]
    for name, z, n, excess in records:
        lines += [f"{name:>5}{z + n:12.3f}{z:4}{n:4}{0:6.1f}{excess:10.3f}{tag}", *["  1.0E+0"] * 3]
    Path("winvn").write_text("\n".join(lines) + "\n")


def masses(path):
    return [line[31:] for line in Path(path).read_text().splitlines() if len(line) > 40]


def outside(path, start, stop):
    return [line[:start] + line[stop:] for line in path.read_bytes().splitlines(keepends=True)]


def test_talys_gets_measured_then_model_masses_and_nothing_else_changes(cli, talys):
    before = (talys / "Sn.mass").read_bytes()
    result = cli("export talys mass --out new --model dz28 --seams seams.csv")
    assert "Replaced 13 masses (7 measured, 6 from the model); left 1" in result.out
    assert f"'massdir {Path('new').absolute()}' and 'expmass n'" in result.err
    assert (talys / "Sn.mass").read_bytes() == before
    assert outside(Path("new/Sn.mass"), 8, 32) == outside(talys / "Sn.mass", 8, 32)

    tin = massbench.predict([f"{a}Sn" for a in TIN], "dz28")
    read = pd.read_fwf("new/Sn.mass", colspecs=[(8, 20), (20, 32)], names=["mass", "excess"])
    expected = tin.measured_mass_excess.fillna(tin.mass_excess)
    np.testing.assert_allclose(read.excess, [*expected, -46.5], atol=1e-6)
    np.testing.assert_allclose(read.mass[:-1], tin.A + expected / 931.49410242, atol=1e-6)
    ((edge, neighbour, step),) = pd.read_csv("seams.csv")[["nuclide", "neighbour", "step"]].values
    assert (edge, neighbour) == ("135Sn", "136Sn")
    assert step == pytest.approx((tin.measured_mass_excess - tin.mass_excess)[5])


def test_talys_never_gets_the_zero_that_it_reads_as_missing(talys):
    massbench.export("talys", talys, "new", "dz28")
    assert 0 < abs(float(Path("new/C.mass").read_text()[20:32])) <= 1e-6


def test_model_only(talys):
    done = massbench.export("talys", talys, "new", "dz28", measured=False)
    assert done.nuclides.source.tolist() == ["measured", *["model"] * 12, "original"]


def test_no_model_is_taken_below_oxygen(cli):
    winvn([("he4", 2, 2, 1.0), ("ne12", 10, 2, 1.0), ("o16", 8, 8, 1.0)])
    table = massbench.Masses([2, 10, 8], [2, 2, 8], [18.0, 5.0, 127.0])
    predictor = SimpleNamespace(predict=table.at, nuclides=lambda: (table.z, table.n))
    model = massbench.Model("mine", lambda train, context: predictor)
    massbench.export("winvn", "winvn", "new", model, measured=False)
    assert masses("new") == ["     2.425  meas", "     1.000 ame11extrap", "    -4.118 model"]


@pytest.mark.parametrize("names", [None, ["sn132", "sn150"], ["sn150", "sn150"]])
@pytest.mark.parametrize("tag", ["  frdm", " ame11extrap", ""])
def test_records_are_found_by_shape_and_get_a_tag_that_xnet_heeds(cli, names, tag):
    winvn([("sn132", 50, 82, 1.0), ("sn150", 50, 100, 1.0)], names, tag)
    result = cli("export winvn winvn --out new --model dz28")
    assert masses("new") == ["   -76.547  meas", "    27.420 model"]
    assert "'use_detailed_balance = yes' and 'use_detailed_balance_q_reac = no'" in result.err


def test_nothing_is_overwritten_unasked_and_the_original_never(cli, talys):
    command = "export talys mass --model dz28 --out"
    Path("link").symlink_to("mass")
    assert [cli(f"{command} {out} --force").status for out in ("mass", "link")] == [2, 2]
    assert [cli(f"{command} new {more}").status for more in ("", "", "--force")] == [0, 2, 0]


def test_a_bad_line_is_named_and_nothing_is_written(cli, talys):
    (talys / "Te.mass").write_text("\n  52 130  oops\n")
    result = cli("export talys mass --model dz28 --out new")
    assert result.status == 2
    assert "Te.mass, line 2" in result.err
    assert not Path("new").exists()


def test_an_isomer_keeps_its_excitation(cli):
    winvn([("al-6", 13, 13, -12.0), ("al*6", 13, 13, -11.772), ("sn150", 50, 100, 1.0)])
    massbench.export("winvn", "winvn", "new", "dz28")
    written = [float(line[31:41]) for line in Path("new").read_text().splitlines()[6::4]]
    assert written == [-12.210, -11.982, 27.42]
    assert outside(Path("new"), 31, 99) == outside(Path("winvn"), 31, 99)


@pytest.mark.parametrize(("lost", "message"), [(4, "the record of sn150"), (2, "cut off")])
def test_a_cut_off_winvn_is_refused(cli, lost, message):
    winvn([("sn132", 50, 82, 1.0), ("sn150", 50, 100, 1.0)])
    Path("winvn").write_text("".join(Path("winvn").read_text().splitlines(True)[:-lost]))
    assert message in cli("export winvn winvn --out new --model dz28").err


def test_a_set_for_talys_has_a_folder_for_each_sample(talys, shaky):
    done = massbench.export("talys", talys, "set", shaky, samples=2)
    names = [f"set/sample_{i}/{symbol}.mass" for i in (1, 2) for symbol in ("C", "Sn")]
    assert done.files == list(map(Path, names))
    assert done.files[1].read_bytes() != done.files[3].read_bytes()


@pytest.mark.parametrize(("name", "records"), [("winvne_v2.0.dat", 7852), ("bbn_winvne.dat", 34)])
def test_winnets_own_files(shared, tmp_path, name, records):
    original, new = shared / "formats" / name, tmp_path / "new"
    done = massbench.export("winvn", original, new, "hfb26")
    assert len(done.nuclides) == records
    table = massbench.fit("hfb26").best().predict().set_index(["Z", "N"]).mass_excess.to_dict()
    changed = 0
    for old, line in zip(*(path.read_text().splitlines() for path in (original, new)), strict=True):
        nuclide = line[:5].strip() and len(line) < 60 and line[17:25].strip()
        if nuclide and (key := (int(line[17:21]), int(line[21:25]))) in table:
            assert line[:31] == old[:31]
            assert float(line[31:41]) == pytest.approx(table[key], abs=5.1e-4)
            assert line[41:] in ("  meas", " model")
            changed += 1
        else:
            assert line == old
    assert changed == (done.nuclides.source != "original").sum() > 0.9 * records
