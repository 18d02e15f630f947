import json
import logging
import os
import shlex
from dataclasses import dataclass
from pathlib import Path

import pytest

import massbench
from massbench.cli import main

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def empty_mirror(tmp_path_factory):
    return tmp_path_factory.mktemp("mirror")


@pytest.fixture(scope="session", autouse=True)
def session_cache(tmp_path_factory, empty_mirror):
    """No test reaches the user's cache or an outside host. Results are shared between tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MASSBENCH_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("MASSBENCH_MIRROR", str(empty_mirror))
        patch.setenv("COLUMNS", "100")
        yield


@pytest.fixture(autouse=True)
def own_logger(monkeypatch):
    """The CLI takes over the logger, which would hide later tests' messages from `caplog`."""
    log = logging.getLogger("massbench")
    monkeypatch.setattr(log, "handlers", [])
    monkeypatch.setattr(log, "propagate", True)
    log.setLevel(logging.NOTSET)


@pytest.fixture
def fresh_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MASSBENCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's data files, beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("needs the published tables in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def full_cache(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("full-cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MASSBENCH_CACHE", str(folder))
        patch.setenv("MASSBENCH_MIRROR", str(shared / "tables"))
        assert set(massbench.fetch(list(massbench.table_entries())).status) == {
            "bundled",
            "downloaded",
        }
    return folder


@pytest.fixture
def downloads(full_cache, monkeypatch):
    """A cache with every model's table downloaded."""
    monkeypatch.setenv("MASSBENCH_CACHE", str(full_cache))
    return full_cache


@dataclass
class Finished:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(line, *more):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([*shlex.split(line), *map(str, more)])
        return Finished(stop.value.code, *capsys.readouterr())

    return run


def pytest_sessionfinish(session):
    """Where CI has the shared folder, a skip for the want of it is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if reporter and os.environ.get("MASSBENCH_NO_SKIPS"):
        reasons = [str(report.longrepr) for report in reporter.stats.get("skipped", [])]
        if any(SHARED.is_dir() or "../shared" not in reason for reason in reasons):
            reporter.write_line("a test was skipped that should have run", red=True)
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
