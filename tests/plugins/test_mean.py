import numpy as np
import pytest

import massbench

BUNDLED = ["bskg1", "dz28", "frdm95", "hfb26", "ws-rbf", "ws3-rbf"]


def rms_of_mean(names, split):
    test = massbench.time_split(split).test
    models = [massbench.catalogue_model(massbench.table_entries()[name]) for name in names]
    values = [massbench.tabulate_model(model, test).at(test.z, test.n) for model in models]
    return np.sqrt(np.mean((np.nanmean(values, axis=0) - test.binding_energy) ** 2))


@pytest.mark.parametrize(
    ("spec", "split", "members"),
    [
        ("mean", "paper", BUNDLED),
        ("mean", "1995:2020", ["dz28", "frdm95"]),
        ("mean:members=dz28+hfb26", "paper", ["dz28", "hfb26"]),
    ],
)
def test_it_averages_the_tables_that_the_split_allows(spec, split, members):
    row = massbench.compare(spec, "none", "rms", split=split).iloc[0]
    assert row.rms_test == pytest.approx(rms_of_mean(members, split))
    assert row["rank"] == 1


def test_downloads_join_it_but_for_the_functionals_and_those_that_have_seen_the_test(downloads):
    row = massbench.compare("mean", "none", "rms").iloc[0]
    assert (row.n_test, round(row.rms_test, 3)) == (71, 0.444)


@pytest.mark.slow
def test_fetch_gets_its_members(shared, fresh_cache, monkeypatch):
    monkeypatch.setenv("MASSBENCH_MIRROR", str(shared / "tables"))
    row = massbench.compare("mean", "none", "rms", fetch=True).iloc[0]
    assert round(row.rms_test, 3) == 0.444
