"""Real tables: the bundled ones, and others as their authors publish them."""

import random
from importlib.resources import files

import numpy as np
import pytest

import massbench
from massbench import InputError
from massbench.data.reading import Layout, read_masses
from massbench.physics.energies import to_mass_excess

DATA = files("massbench_tables") / "data"


@pytest.fixture(scope="module")
def ame():
    return read_masses(DATA / "ame2020.txt", measurements=True).masses


def three_nuclei(ame, count):
    """Neighbours from all over the chart, every other set light or of nearly no mass excess."""
    rng, measured = random.Random(0), ame.measured()
    excess = to_mass_excess(measured.z, measured.n, measured.binding_energy)
    hard = np.flatnonzero((measured.z < 12) | (np.abs(excess) < 3)).tolist()
    for index in range(count):
        start = min(rng.choice(hard if index % 2 else range(len(measured))), len(measured) - 3)
        yield tuple(column[start : start + 3] for column in (measured.z, measured.n, excess))


def test_three_nuclei_are_read_rightly_or_refused(tmp_path, ame):
    def read(header, *columns):
        rows = (" ".join(map(str, row)) for row in zip(*columns, strict=True))
        (tmp_path / "f").write_text("\n".join([header, *rows]))
        masses = read_masses(tmp_path / "f").masses
        return masses.at(z, n) == pytest.approx(ame.at(z, n))

    for z, n, excess in three_nuclei(ame, 30):
        assert read("Z N ME", z, n, excess)
        assert read("Z N ME", z, n, excess * 1000)
        for wrong in [
            ("Z N ME(keV)", z, n, excess),
            ("Z N ME(MeV)", z, n, excess * 1000),
            ("Z N ME", z, z + n, excess),
            ("Z A ME", z + n, z, excess),
            ("Z A ME", z, n, excess),
            ("Z N BE", z, n, excess),
        ]:
            with pytest.raises(InputError):
                read(*wrong)


@pytest.mark.parametrize("year", [1983, 1993, 1995, 2003, 2012, 2016, 2020])
def test_an_edition_is_recognised_as_a_users_own_file(year):
    own = massbench.load_dataset(DATA / f"ame{year}.txt").masses
    edition = massbench.load_dataset(year).masses
    assert own.binding_energy.tolist() == edition.binding_energy.tolist()
    assert own.estimated.tolist() == edition.estimated.tolist()


def test_ame_values(ame):
    z, n = np.array([0, 1, 82, 118]), np.array([1, 0, 126, 177])
    assert ame.at(z, n)[:3] == pytest.approx([0, 0, 1636.4302], abs=1e-4)
    assert ame.sigma[ame.index(z, n)][2:] == pytest.approx([0.001148, 0.655])
    assert ame.estimated[ame.index(z, n)].tolist() == [False, False, False, True]


def test_ame_rows_are_read_whatever_the_header_says(tmp_path):
    new, old = ((DATA / f"ame{year}.txt").read_text().splitlines() for year in (2020, 2016))
    expected = read_masses(DATA / "ame2016.txt", measurements=True).masses
    for lines in (new[:36] + old[39:], old[39:]):
        (tmp_path / "f").write_text("\r\n".join(lines))
        assert read_masses(tmp_path / "f", measurements=True).masses.checksum == expected.checksum


def test_a_damaged_ame_file_is_refused(tmp_path):
    lines = (DATA / "ame2020.txt").read_text().splitlines()
    for number, damaged in (
        (37, lines[36].replace("8071", "8O71")),
        (1000, lines[999][:35]),
        (1000, lines[999][3:]),
    ):
        (tmp_path / "f").write_text("\n".join([*lines[: number - 1], damaged, *lines[number:]]))
        with pytest.raises(InputError, match=f"line {number}:"):
            read_masses(tmp_path / "f", measurements=True)


def test_an_ame_file_is_not_a_model():
    with pytest.raises(InputError, match="holds measurements"):
        read_masses(DATA / "ame2020.txt")


def test_ripl_layout(tmp_path):
    (tmp_path / "f").write_text(
        "#  Z   A s fl     Mexp      Err       Mth\n"
        "   8  16 O  2    -4.737     0.000\n"
        "  28  56 Ni 1   -53.900     0.400   -53.000\n"
        "  50 132 Sn 0                       -76.000\n"
    )
    model = read_masses(tmp_path / "f").masses
    assert to_mass_excess(model.z, model.n, model.binding_energy) == pytest.approx([-53, -76])
    measured = read_masses(tmp_path / "f", measurements=True).masses
    assert (measured.sigma.tolist(), measured.estimated.tolist()) == ([0, 0.4], [False, True])


@pytest.mark.parametrize(
    ("name", "options", "nuclei", "rms", "scored"),
    [
        ("inputs/ws4-authors.txt", "", 10237, 0.295, 2457),
        ("inputs/unedf1-massexplorer.dat", "", 8324, 1.991, 2438),
        ("inputs/bskg2-authors.txt", "", 6718, 0.679, 2457),
        ("inputs/frdm2012-no-header.dat", "z=1,n=2,mass_excess=15", 9318, 0.606, 2457),
        ("tables/rmf.txt", "binding_energy=Ebrot_cal", 5437, 1.446, 1256),
        ("tables/hfb24.dat", "", 8392, 0.563, 2457),
        ("tables/d1m.dat", "", 8323, 0.810, 2456),
    ],
)
def test_authors_tables(shared, ame, name, options, nuclei, rms, scored):
    masses, measured = read_masses(shared / name, Layout.parse(options)).masses, ame.measured()
    errors = masses.at(measured.z, measured.n) - measured.binding_energy
    assert (len(masses), np.isfinite(errors).sum()) == (nuclei, scored)
    assert np.sqrt(np.nanmean(errors**2)) == pytest.approx(rms, abs=5e-4)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("inputs/frdm2012-no-header.dat", "no header.*z=1,n=2,a=3,mass_excess=15"),
        ("tables/rmf.txt", "'Eb_cal', 'Ebrot_cal'.*rmf.txt:binding_energy=Ebrot_cal"),
    ],
)
def test_ambiguous_authors_tables(shared, name, cause):
    with pytest.raises(InputError, match=cause):
        read_masses(shared / name)


@pytest.mark.parametrize(
    "name", ["livechart-ground-states.csv", "ame2020-rounded.txt", "nudat-wallet-cards.csv"]
)
def test_downloaded_measurements_hold_the_71_new_nuclei(shared, name):
    measured = massbench.load_dataset(shared / "inputs" / name).masses.measured()
    new = measured.where(
        ~massbench.load_dataset(2016).masses.measured().holds(measured.z, measured.n)
    )
    errors = (
        massbench.table(str(DATA / "dz28.txt")).fit.masses.at(new.z, new.n) - new.binding_energy
    )
    assert (len(measured), len(new)) == (2457, 71)
    assert np.sqrt(np.mean(errors**2)) == pytest.approx(0.633, abs=1e-3)
    assert (measured.sigma > 0).all()
