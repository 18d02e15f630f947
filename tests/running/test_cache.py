import logging
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import massbench
from massbench.running import cache

pytestmark = pytest.mark.usefixtures("fresh_cache")


@pytest.fixture
def computed(caplog, monkeypatch):
    """Compare, and give the board with the number of rows that were computed."""
    monkeypatch.setattr(logging.getLogger("massbench"), "propagate", True)
    caplog.set_level(logging.INFO, "massbench")

    def run(models=("bw2", "dz28"), learners="none", **options):
        caplog.clear()
        board = massbench.compare(models, learners, "rms", jobs=1, **options)
        counts = [int(m.split()[1]) for m in caplog.messages if m.startswith("computing")]
        return board, sum(counts)

    return run


def test_cached_and_fresh_results_are_identical(computed):
    learners = ["none", "xgboost"]
    (fresh, cold), (cached, warm) = computed(learners=learners), computed(learners=learners)
    assert (cold, warm, computed(learners=learners, cache=False)[1]) == (4, 0, 4)
    pd.testing.assert_frame_equal(fresh, cached, check_exact=True)


def test_arrays_come_back_as_they_went_in():
    arrays = {
        "flag": np.array(True),
        "strided": np.arange(12.0).reshape(3, 4).T,
        "none": np.empty((0, 2), np.int64),
        "text": np.array(["¹³²Sn\n", ""]),
    }
    cache.store("key", arrays)
    loaded = cache.load("key")
    assert list(loaded) == list(arrays)
    for name, array in arrays.items():
        np.testing.assert_array_equal(loaded[name], array, strict=True)


def test_each_input_is_in_the_key(computed, monkeypatch):
    computed("bw2", "xgboost", seeds=1)
    assert computed("bw2", "xgboost", seeds=2)[1] == 1
    assert computed("bw2", "xgboost:max_depth=2", seeds=1)[1] == 1
    assert computed("bw2", "xgboost", seeds=1, split="2016:2020")[1] == 1
    assert computed("bw2", "xgboost", seeds=1, max_uncertainty=0.1)[1] == 1
    for part in ("source", "xgboost"):
        monkeypatch.setitem(cache.versions(), part, "another")
        assert computed("bw2", "xgboost", seeds=1)[1] == 1


def test_an_edited_table_costs_only_its_rows_and_those_it_is_a_member_of(computed):
    table = massbench.predict(models="dz28")[["Z", "N", "mass_excess"]]

    def first(train, context, members="mine"):
        return context.models[members].fit(train, context)

    user = massbench.Model("user", first, combines=True, fingerprint="1")
    assert computed(["bw2", user], tables={"mine": table})[1] == 3
    edited = table.assign(mass_excess=table.mass_excess + 0.1)
    board, count = computed(["bw2", user], tables={"mine": edited})
    assert count == 2
    assert board.rms_test[0] == board.rms_test[1]


def test_other_peoples_code_is_cached_only_by_its_own_fingerprint(computed):
    model = massbench.formula("line", lambda z, n, slope=8.0: slope * (z + n))
    assert [computed(model)[1] for _ in range(2)] == [1, 1]
    assert [computed(replace(model, fingerprint=mark))[1] for mark in "aab"] == [1, 0, 1]


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_entry_is_recomputed(computed, seed):
    good, _ = computed("bw2")
    for _, size, path in cache.entries():
        content, where = bytearray(path.read_bytes()), np.random.default_rng(seed).integers(size)
        content[where] ^= 1
        path.write_bytes(content[:where] if seed % 2 else content)
    board, count = computed("bw2")
    assert count == 1
    pd.testing.assert_frame_equal(board, good)


def test_a_cache_that_cannot_be_made_breaks_nothing(computed, fresh_cache):
    fresh_cache.write_text("a file where the folder should be")
    assert computed()[0].status.tolist() == ["ok", "ok"]


def test_a_full_disk_breaks_nothing_and_leaves_nothing(computed, monkeypatch):
    def full():
        yield b"a part"
        raise OSError(28, "No space left on device")

    write = cache.write_atomically
    monkeypatch.setattr(cache, "write_atomically", lambda path, content: write(path, full()))
    assert computed()[0].status.tolist() == ["ok", "ok"]
    assert cache.entries() == []


def test_an_interrupt_loses_only_the_row_under_way(computed):
    def interrupt(train, context):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        computed(["bw2", "dz28", massbench.Model("stop", interrupt)])
    assert computed()[1] == 0


def test_the_size_is_bounded_and_clearing_spares_downloads(computed, monkeypatch, fresh_cache, cli):
    computed("ws-rbf")
    limit = 2 * sum(size for _, size, _ in cache.entries())
    monkeypatch.setattr(cache, "SIZE_LIMIT", limit)
    computed(["dz28", "hfb26", "frdm95"])
    assert 0 < massbench.cache_info().megabytes[0] <= limit / 1e6
    (fresh_cache / "tables").mkdir()
    (fresh_cache / "tables" / "kept").touch()
    assert cli("cache --clear").status == 0
    assert [path.name for path in fresh_cache.rglob("*") if path.is_file()] == ["kept"]
