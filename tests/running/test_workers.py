import os
import subprocess
import sys
import threading

import pandas as pd
import pytest

import massbench

PLUGIN = """
import os
import massbench

def line(z, n, slope=8.0):
    return slope * (z + n)

@massbench.hookimpl
def massbench_models():
    crash = massbench.Model("crash", lambda train, context: os._exit(9))
    return [massbench.formula("line", line), crash]
"""


@pytest.fixture
def own(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    table = massbench.predict(models="dz28")[["Z", "N", "mass_excess"]]
    return {"plugins": tmp_path / "mine.py", "tables": table, "cache": False, "seeds": 2}


@pytest.mark.slow
def test_results_do_not_depend_on_the_workers(own):
    learners = ["none", "xgboost", "krr"]
    here, there = (massbench.compare("line", learners, "rms", jobs=j, **own) for j in (1, 2))
    assert set(here.status) == {"ok"}
    pd.testing.assert_frame_equal(here, there, check_exact=True)


def test_a_worker_that_dies_fails_its_own_rows_only(own):
    board = massbench.compare(["bw2", "crash", "line", "hfb26"], "none", "rms", **own)
    assert board.model[board.status != "ok"].tolist() == ["crash"]
    assert "ended its process with status 9" in board.note[board.status != "ok"].item()


def test_a_model_that_cannot_be_sent_runs_here():
    lock = threading.Lock()

    def fit(train, context):
        with lock:
            return lambda z, n: 8.0 * (z + n)

    board = massbench.compare([massbench.Model("locked", fit), "bw2"], "none", "rms", jobs=2)
    assert board.status.tolist() == ["ok", "ok"]


def test_a_model_that_a_worker_cannot_rebuild_runs_here(tmp_path):
    cached = "import functools\n@functools.cache\ndef unit():\n    return 1.0\n"
    (tmp_path / "mine.py").write_text(cached + PLUGIN.replace("slope * ", "slope * unit() * "))
    board = massbench.compare("line", "none", "rms", plugins=tmp_path / "mine.py")
    assert board.status.tolist() == ["ok"]


@pytest.mark.slow
def test_two_runs_at_once_share_a_cache(fresh_cache):
    command = [sys.executable, "-m", "massbench", "compare", "--learner", "none", "--model", "bw2"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (run.communicate(timeout=120)[0] for run in runs)
    assert [run.returncode for run in runs] == [0, 0]
    assert first == second


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.slow
def test_a_kill_keeps_finished_rows_and_leaves_no_worker(fresh_cache, tmp_path):
    killer = """
import time

def kill_the_run():
    while not massbench.cache_info().results[0]:
        time.sleep(0.05)
    os.kill(os.getppid(), 9)
    time.sleep(300)
"""
    (tmp_path / "mine.py").write_text(PLUGIN.replace("os._exit(9)", "kill_the_run()") + killer)
    command = [sys.executable, "-m", "massbench", "compare", "--plugin", tmp_path / "mine.py"]
    command += ["--learner", "none", "--benchmark", "rms", "--model", "bw2", "--model", "crash"]
    # The pipes close only when every worker has gone.
    assert subprocess.run(command, capture_output=True, timeout=100).returncode == 1
    assert massbench.cache_info().results[0] == 1


@pytest.mark.slow
def test_a_dask_cluster_runs_users_tables_and_plugins(own):
    import dask
    from distributed import LocalCluster

    def where(train, context):
        return lambda z, n: 8.0 * (z + n) + os.getpid() / 1e6

    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    options |= {"scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}, "host": "127.0.0.1"}
    models = ["line", "hfb26", massbench.Model("where", where)]
    here = massbench.compare(models, "none", "rms", jobs=1, **own)
    once = dask.config.set({"distributed.scheduler.allowed-failures": 0})
    with once, LocalCluster(**options) as cluster:
        own["scheduler"] = cluster.scheduler_address
        there = massbench.compare(models, "none", "rms", **own)
        crashed = massbench.compare(["bw2", "crash"], "none", "rms", **own)
    assert set(there.status) == {"ok"}
    assert crashed.set_index("model").status.to_dict() == {
        "bw2": "ok",
        "crash": "failed",
        "table": "ok",
    }
    here, there = (board.set_index("model").rms_test for board in (here, there))
    assert here.pop("where") != there.pop("where")
    assert here.to_dict() == there.to_dict()
