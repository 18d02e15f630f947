"""Real tables: the bundled ones in random forms, and others as their authors publish them."""

import random
from importlib.resources import files

import numpy as np
import pytest

from massbench import InputError
from massbench.data.reading import Layout, read_masses
from massbench.physics.energies import ATOMIC_MASS_UNIT, to_mass_excess
from massbench.physics.nuclides import element_symbol, nuclide_name

DATA = files("massbench_tables") / "data"


@pytest.fixture(scope="module")
def ame():
    return read_masses(DATA / "ame2020.txt", measurements=True).masses


@pytest.fixture(scope="module")
def hfb():
    return read_masses(DATA / "hfb26.txt").masses


def random_columns(rng, table, rows):
    z, n, binding = table.z[rows], table.n[rows], table.binding_energy[rows]
    excess, a = to_mass_excess(z, n, binding), z + n
    symbols = [element_symbol(each) for each in z]
    identity = rng.choice(
        [
            {"Z": z, "N": n},
            {"Z": z, "A": a},
            {"N": n, "Z": z, "A": a, "El": symbols},
            {"Element": symbols, "A": a},
            {"Nuclide": list(map(nuclide_name, z, n))},
            {"Isotope": [f"{symbol}-{mass}" for symbol, mass in zip(symbols, a, strict=True)]},
        ]
    )
    name, values = rng.choice(
        [
            (rng.choice(["M", "ME", "Mass excess", "mass_excess", "Mth"]), excess),
            (rng.choice(["BE", "Binding energy", "Ebind", "B"]), rng.choice([1, -1]) * binding),
            (rng.choice(["B/A", "BE/A", "binding_per_nucleon"]), binding / a),
            (rng.choice(["Atomic mass", "mass"]), a * ATOMIC_MASS_UNIT + excess),
        ]
    )
    units = [("MeV", 1), ("keV", 1e3)] + [("u", 1 / ATOMIC_MASS_UNIT)] * int(values.min() > 9000)
    unit, factor = rng.choice(units)
    name += rng.choice(["", f" ({unit})", f"[{unit}]", f"_{unit}"])
    form = rng.choice(["{:.10f}", "{:+.10f}", "{:.13E}"])
    cells = [form.format(value * factor).replace("E", rng.choice("ED")) for value in values]
    extras = {"Mexp": [f"{value + 1:.3f}" for value in excess], "beta2": ["0.21"] * len(rows)}
    return identity | {name: cells} | dict(rng.sample(sorted(extras.items()), rng.randrange(3)))


def random_file(rng, columns):
    separator = rng.choice([",", ", ", ";", "\t", " ", "   ", " | "])
    names = rng.sample(list(columns), len(columns))
    rows = [list(map(str, row)) for row in zip(*map(columns.get, names), strict=True)]
    if "," not in separator and rng.random() < 0.4:
        rows = [[cell.replace(".", ",") for cell in row] for row in rows]
    case = rng.choice([str, str.lower, str.upper])
    lines = [separator.join(row) for row in rows]
    lines.insert(rng.randrange(len(lines)), rng.choice(["", "  ", "# a comment", "-" * 20]))
    above = rng.choice([[], ["Table 2: Möller's masses, 2012"], ["Z  protons", "N  neutrons", ""]])
    header = rng.choice(["", "# "]) + separator.join(map(case, names))
    text = rng.choice(["\n", "\r\n", "\r"]).join([*above, header, *lines])
    return text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


@pytest.mark.parametrize("seed", range(10))
def test_random_tables_in_random_forms_read_back(tmp_path, hfb, seed):
    rng, path = random.Random(seed), tmp_path / "table"
    for _ in range(30):
        rows = rng.sample(range(len(hfb)), rng.choice([5, 20, 150]))
        path.write_bytes(random_file(rng, random_columns(rng, hfb, rows)))
        masses = read_masses(path).masses
        assert len(masses) == len(rows)
        expected = hfb.binding_energy[rows]
        assert masses.at(hfb.z[rows], hfb.n[rows]) == pytest.approx(expected, abs=1e-6)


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

    for z, n, excess in three_nuclei(ame, 100):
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


@pytest.mark.parametrize(
    ("year", "rows", "measured"),
    [(2003, 3179, 2149), (2012, 3353, 2353), (2016, 3436, 2408), (2020, 3558, 2457)],
)
def test_the_ame_layout_is_recognised(year, rows, measured):
    masses = read_masses(DATA / f"ame{year}.txt", measurements=True).masses
    assert (len(masses), len(masses.measured())) == (rows, measured)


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
