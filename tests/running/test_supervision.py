"""The program itself, with plugins that behave as wrapped Fortran or C does."""

import json
import os
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")

PLUGIN = """
import atexit, ctypes, os, subprocess, time
import massbench

os.write(1, b"banner\\n")
atexit.register(print, "goodbye")

def chatty(data, context):
    subprocess.run(["echo", "iteration 1"], check=True)
    ctypes.CDLL(None).printf(b"held in C's buffer until the process ends\\n")
    return lambda z, n: 0.0 * z

def stops(data, context):
    os._exit(0 * len(massbench.MAGIC_NUMBERS))

def crashes(data, context):
    os.abort()

def huge(data, context):
    return lambda z, n: 1e200 + 0.0 * z

def sleeps(data, context):
    print("asleep", flush=True)
    time.sleep(100)

@massbench.hookimpl
def massbench_learners():
    return [massbench.Learner(fit.__name__, fit) for fit in (chatty, stops, crashes, huge, sleeps)]
"""
PREDICT = "predict 132Sn --model dz28 --plugin wrapped.py --learner"


@pytest.fixture
def start(tmp_path):
    (tmp_path / "wrapped.py").write_text(PLUGIN)

    def start(line, stdout=subprocess.PIPE, **environment):
        command = [sys.executable, "-m", "massbench", *line.split()]
        streams = {"stdout": stdout, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen(
            command, cwd=tmp_path, env=os.environ | environment, process_group=0, **streams
        )

    return start


def finish(process):
    out, err = process.communicate(timeout=90)
    return process.returncode, out, err


def test_nothing_that_a_plugin_prints_reaches_the_results(start):
    status, out, err = finish(start(f"{PREDICT} chatty --format json"))
    assert (status, json.loads(out)["rows"][0]["nuclide"]) == (0, "132Sn")
    assert all(noise in err for noise in ("banner", "iteration 1", "C's buffer", "goodbye"))


@pytest.mark.parametrize(
    ("learner", "cause"), [("stops", "ended its process with status 0"), ("crashes", "crashed")]
)
def test_a_plugin_that_ends_the_command_is_named(start, learner, cause):
    status, out, err = finish(start(f"{PREDICT} {learner}"))
    assert (status, out) == (1, "")
    assert f"error: {learner} {cause}" in err


def test_a_plugin_that_ends_at_import_is_named(start, tmp_path):
    (tmp_path / "early.py").write_text("import os; os._exit(0)")
    status, _, err = finish(start("check early.py"))
    assert (status, "error: plugin early.py ended its process" in err) == (1, True)


@pytest.mark.slow
def test_in_a_comparison_each_fault_costs_one_row(start):
    learners = " ".join(f"--learner {name}" for name in ("chatty", "stops", "huge"))
    line = f"compare --model dz28 --benchmark rms --plugin wrapped.py {learners} --format json"
    status, out, err = finish(start(line))
    statuses = {row["learner"]: row["status"] for row in json.loads(out)["rows"]}
    assert (status, statuses) == (1, {"chatty": "ok", "stops": "failed", "huge": "failed"})
    assert "ended its process with status 0" in err


@pytest.mark.slow
def test_check_reports_it_as_a_broken_rule(start):
    status, out, _ = finish(start("check stops --plugin wrapped.py --format json"))
    (row,) = json.loads(out)["rows"]
    assert (status, row["check"], row["status"]) == (1, "process", "failed")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("send", "number", "expected"),
    [
        (os.killpg, signal.SIGINT, 130),
        (os.kill, signal.SIGTERM, -15),
        (os.kill, 9, -9),
    ],
)
def test_a_signal_ends_both_processes_without_blame(start, send, number, expected):
    process = start(f"{PREDICT} sleeps")
    assert "asleep\n" in iter(process.stderr.readline, "")
    send(process.pid, number)
    status, _, err = finish(process)  # the pipes close only when both have gone
    assert (status, "error" in err.lower() or "Traceback" in err) == (expected, False)


@pytest.mark.parametrize("closed", [0, 1, 2])
def test_a_closed_standard_stream_is_no_crash(closed):
    command = [sys.executable, "-m", "massbench", "--version"]
    assert subprocess.run(command, preexec_fn=lambda: os.close(closed)).returncode == 0


def test_dev_stdout_is_the_real_one_and_is_utf8_in_any_locale(start, tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    with (tmp_path / "log").open("a") as log:
        finish(start("export pynucastro --model dz28 --out /dev/stdout", log, **ascii_only))
    assert (tmp_path / "log").read_text().startswith("earlier\n# Atomic mass excesses")
    (tmp_path / "named.py").write_text(PLUGIN.replace("fit.__name__", "fit.__name__ + chr(945)"))
    assert "chattyα" in finish(start("list --plugin named.py", **ascii_only))[1]
