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
}


def scores(names):
    board = massbench.compare(list(names), "none", "rms")
    holdings = {name: locate(massbench.table_entries()[name]) for name in names}
    assert all(len(h.masses()) == h.source.nuclei for h in holdings.values())
    return {
        row.model: (
            len(holdings[row.model].masses()),
            round(row.rms_all, 3),
            row.n_train + row.n_test,
            round(row.rms_test, 3),
            row.n_test,
        )
        for row in board.itertuples()
    }


def test_bundled_tables():
    assert scores(BUNDLED) == BUNDLED


def test_downloaded_tables(downloads):
    assert scores(DOWNLOADED) == DOWNLOADED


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
    [(2003, 3179, 2149), (2012, 3353, 2353), (2016, 3436, 2408), (2020, 3558, 2457)],
)
def test_editions(year, rows, measured):
    masses = massbench.load_dataset(year).masses
    assert (len(masses), len(masses.measured())) == (rows, measured)
    assert is_intact(edition_entries()[f"ame{year}"].bundled)
