"""Every table scores what the catalogue of published tables says."""

import numpy as np
import pytest

import massbench
from massbench.data.catalogue import edition_entries
from massbench.data.store import is_intact, locate

# name: nuclei, rms on AME2020 and how many, rms on the paper's testing nuclei and how many
BUNDLED = {
    "bskg1": (7013, 0.741, 2457, 1.009, 71),
    "frdm12": (2457, 0.606, 2457, 0.786, 71),
    "unedf1": (2495, 1.991, 2438, 2.004, 67),
    "dd-pc1": (654, 2.017, 638, 3.130, 15),
    "ktuy": (7857, 0.718, 2421, 0.954, 61),
    "dz28": (9210, 0.428, 2457, 0.633, 71),
    "frdm95": (8979, 0.680, 2457, 0.881, 71),
    "hfb26": (9511, 0.578, 2457, 0.777, 71),
    "ws-rbf": (11000, 0.284, 2457, 0.585, 71),
    "ws3-rbf": (11000, 0.261, 2457, 0.561, 71),
}
DOWNLOADED = {
    "frdm12": (9318, 0.606, 2457, 0.786, 71),
    "hfb31": (9569, 0.587, 2457, 0.878, 71),
    "ktuy": (9436, 0.733, 2457, 1.074, 71),
    "rmf": (5437, 1.446, 1256, 1.713, 24),
    "unedf1": (8324, 1.991, 2438, 2.004, 67),
    "ws4": (10237, 0.295, 2457, 0.356, 71),
    "ws4-rbf": (10237, 0.189, 2457, 0.340, 71),
    "hfb24": (8392, 0.563, 2457, 0.736, 71),
    "hfb27": (10175, 0.518, 2457, 0.676, 71),
    "d1m": (8323, 0.810, 2456, 1.108, 70),
    "bskg3": (8485, 0.631, 2457, 0.789, 71),
    "bskg4": (7843, 0.633, 2457, 0.765, 71),
    "dd-pc1": (1761, 2.017, 638, 3.130, 15),
    "lzu": (12435, 0.517, 2457, 0.624, 71),
    "lzu-rbf": (12435, 0.176, 2457, 0.297, 71),
    "hfb21": (8387, 0.589, 2457, 0.796, 71),
    "hfb25": (9484, 0.550, 2457, 0.578, 71),
    "bskg2": (6718, 0.679, 2457, 1.042, 71),
    "unedf0": (8300, 1.425, 2428, 1.846, 67),
    "unedf2": (11305, 2.000, 2456, 1.986, 71),
    "sly4": (7264, 5.153, 2428, 6.461, 67),
    "skms": (8700, 7.025, 2399, 8.007, 64),
    "sv-min": (7924, 3.332, 2427, 3.834, 66),
    "dd-me2": (1700, 2.379, 638, 2.539, 15),
    "nl3s": (2004, 2.901, 638, 2.510, 15),
}


def scores(name):
    holding = locate(massbench.table_entries()[name])
    table = holding.masses()
    assert len(table) == holding.source.nuclei
    measured, known = (massbench.load_dataset(year).masses.measured() for year in (2020, 2016))
    errors = table.at(measured.z, measured.n) - measured.binding_energy
    found = [len(table)]
    for part in errors, errors[~known.holds(measured.z, measured.n)]:
        found += [round(np.sqrt(np.nanmean(part**2)), 3), np.isfinite(part).sum()]
    return tuple(found)


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_tables(name):
    assert scores(name) == BUNDLED[name]


@pytest.mark.parametrize("name", DOWNLOADED)
def test_downloaded_tables(name, downloads):
    assert scores(name) == DOWNLOADED[name]


def test_no_table_is_left_unscored():
    entries = massbench.table_entries().values()
    assert {entry.name for entry in entries if entry.bundled} == set(BUNDLED)
    assert {entry.name for entry in entries if entry.download} == set(DOWNLOADED)


@pytest.mark.parametrize("name", ["frdm12", "ktuy", "unedf1", "dd-pc1"])
def test_a_part_agrees_with_its_whole(name, downloads):
    from massbench.data.store import Holding

    entry = massbench.table_entries()[name]
    part, whole = Holding(entry, entry.bundled).masses(), locate(entry).masses()
    gap = np.abs(whole.at(part.z, part.n) - part.binding_energy).max()
    assert gap <= (0.0115 if name == "frdm12" else 1e-9)


@pytest.mark.parametrize(
    ("year", "rows", "measured"),
    [
        (1983, 2209, 1525),
        (1993, 2650, 1751),
        (1995, 2931, 1768),
        (2003, 3179, 2149),
        (2012, 3353, 2353),
        (2016, 3436, 2408),
        (2020, 3558, 2457),
    ],
)
def test_editions(year, rows, measured):
    masses = massbench.load_dataset(year).masses
    assert (len(masses), len(masses.measured())) == (rows, measured)
    assert is_intact(edition_entries()[f"ame{year}"].bundled)


@pytest.mark.parametrize(
    ("year", "count", "alphas"),
    [
        (1983, 194, 182),
        (1993, 186, 166),
        (1995, 199, 176),
        (2003, 83, 65),
        (2012, 110, 90),
        (2016, 118, 96),
        (2020, 110, 95),
    ],
)
def test_measured_differences(year, count, alphas):
    holding = locate(edition_entries()[f"ame{year}"])
    masses, found = holding.masses(), holding.differences()
    is_alpha = (found.z - found.partner_z == 2) & (found.n - found.partner_n == 2)
    assert (len(found), is_alpha.sum()) == (count, alphas)

    own, partner = masses.index(found.z, found.n), masses.index(found.partner_z, found.partner_n)
    assert masses.estimated[own].all()
    assert masses.estimated[partner].all()
    # The estimates obey the differences, to their rounding: 1 keV, or 10 keV in 1983.
    estimate = masses.binding_energy[own] - masses.binding_energy[partner]
    assert found.value == pytest.approx(estimate, abs=0.016 if year == 1983 else 0.0015)

    rows = np.arange(len(masses))
    design = (own[:, None] == rows).astype(float) - (partner[:, None] == rows)
    assert np.linalg.matrix_rank(design @ design.T) == count, "one follows from the others"


def test_the_heaviest_alpha_decay():
    found = locate(edition_entries()["ame2020"]).differences()
    (row,) = np.flatnonzero((found.z == 118) & (found.n == 176))
    assert 28.2957 - found.value[row] == pytest.approx(11.867, abs=0.001)
    assert found.sigma[row] == pytest.approx(0.031, abs=0.001)


def test_an_edition_without_reaction_tables_has_no_differences():
    assert len(locate(edition_entries()["ame2026"]).differences()) == 0
