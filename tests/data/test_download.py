"""Downloads, against a server on loopback that misbehaves on request."""

import hashlib
import socket
import subprocess
import sys
import threading
import time
from dataclasses import replace
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

import massbench
from massbench.api.fetch import fetch_for_run
from massbench.data import catalogue, download
from massbench.data.store import source_path

BODY = source_path(massbench.table_entries()["hfb26"].bundled).read_bytes()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        script = self.server.script
        action = script.pop(0) if len(script) > 1 else script[0]
        if self.path != "/made.dat":
            action = 404
        if isinstance(action, tuple):
            self.send_response(action[0])
            self.send_header("Retry-After", action[1])
            return self.end_headers()
        if isinstance(action, int):
            return self.send_error(action)
        if action == "silent":
            return self.server.done.wait(5)
        if action == "drop":
            return None
        if action == "together":
            self.server.barrier.wait(60)
        body = {"wrong": BODY[::-1], "long": BODY * 3}.get(action, BODY)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:1000] if action in ("cut", "stall") else body)
        return self.server.done.wait(5) if action == "stall" else None

    def do_CONNECT(self):
        self.send_error(407)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch, fresh_cache):
    """Serves the table `made`: a bundled table's bytes under another name."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.script, server.asked, server.done = ["good"], [], threading.Event()
    server.handle_error = lambda *arguments: None
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    server.url = f"http://127.0.0.1:{server.server_port}"
    entry = massbench.table_entries()["hfb26"]
    source = replace(entry.bundled, file="made.dat", urls=[f"{server.url}/gone"], size=len(BODY))
    server.entry = replace(entry, name="made", bundled=None, download=source)
    monkeypatch.setitem(catalogue._manifest()["tables"], "made", server.entry)
    monkeypatch.setenv("MASSBENCH_MIRROR", server.url)
    monkeypatch.setattr(download, "PAUSE", 0)
    monkeypatch.setattr(download, "READ_TIMEOUT", 0.3)
    yield server
    server.done.set()
    server.shutdown()
    server.server_close()


def cached(folder):
    return [path.name for path in folder.glob("tables/*")]


def test_a_download_is_kept_and_not_asked_for_again(server, fresh_cache, cli):
    assert cli("fetch made").status == 0
    assert (fresh_cache / "tables" / "made.dat").read_bytes() == BODY
    assert massbench.fetch("made").status.item() == "cached"
    assert server.asked == ["/made.dat"]


@pytest.mark.parametrize(
    ("fault", "cause", "requests"),
    [
        ("cut", "cut off", 3),
        ("stall", "stalled", 3),
        ("drop", "dropped", 3),
        ("wrong", "wrong bytes", 3),
        ("long", "more than", 1),
        ("silent", "no answer", 1),
        (404, "404", 1),
        (500, "500", 3),
    ],
)
def test_a_bad_download_never_reaches_the_cache(server, fresh_cache, cli, fault, cause, requests):
    server.script = [fault]
    result = cli("fetch made")
    assert (result.status, len(server.asked), cached(fresh_cache)) == (1, requests, [])
    assert cause in result.err


def test_a_passing_fault_is_retried(server):
    server.script = [500, "cut", "good"]
    assert massbench.fetch("made").status.item() == "downloaded"


@pytest.mark.parametrize(
    ("status", "header", "seconds"),
    [(429, "7", 7), (503, lambda: formatdate(time.time() + 40, usegmt=True), 40), (503, "soon", 0)],
)
def test_retry_after_is_honoured(server, status, header, seconds):
    server.script = [(status, header() if callable(header) else header), "good"]
    waits = []
    stop = SimpleNamespace(wait=waits.append)
    assert download._download(server.entry.download, lambda size: None, stop) is None
    assert waits == pytest.approx([0, seconds], abs=6 if callable(header) else 0)


def test_a_long_wait_is_reported_and_not_sat_out(server):
    server.script = [(429, "3600")]
    assert "try again in 60 min" in massbench.fetch("made").note.item()
    assert len(server.asked) == 1


@pytest.mark.parametrize(
    ("scheme", "listens"), [("http", False), ("https", False), ("https", True)]
)
def test_a_proxy_that_fails_is_named(server, monkeypatch, cli, scheme, listens):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        proxy = f"127.0.0.1:{server.server_port if listens else deaf.getsockname()[1]}"
        for name in "no_proxy", "NO_PROXY":
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv(f"{scheme}_proxy", f"http://me:secret@{proxy}")
        monkeypatch.setenv("MASSBENCH_MIRROR", server.url.replace("http", scheme))
        result = cli("fetch made")
    assert result.status == 1
    assert f"the proxy {proxy} is down or refuses: check {scheme.upper()}_PROXY" in result.err
    assert "secret" not in result.err


@pytest.mark.parametrize(
    ("components", "data", "files"),
    [
        (["xgboost:n_estimators=2026", "2026", "mine:note=ws4"], [], []),
        ([], ["2020:runs/2026/ws4.csv:sigma=2026", "2020+ame2026.csv", Path("2026")], []),
        ([], ["2020:2026"], ["/mass.mas26"]),
        ([], ["AME2026+new.csv", 2026], ["/mass.mas26"]),
        (["WS4", "blend:members=dz28+d1m", None], [None], ["/d1m.dat", "/ws4.dat"]),
        (["lzu", "lzu-rbf"], [], ["/lzu.txt"]),
    ],
)
def test_a_run_fetches_what_it_names_and_no_more(server, components, data, files):
    fetch_for_run(components, data)
    assert sorted(server.asked) == files


def test_fetch_goes_on_past_a_failure(server, fresh_cache, cli):
    assert cli("fetch ws4 made").status == 1
    assert cached(fresh_cache) == ["made.dat"]


def test_the_second_address_is_tried_without_a_mirror(server, monkeypatch):
    server.entry.download.urls.append(f"{server.url}/made.dat")
    monkeypatch.delenv("MASSBENCH_MIRROR")
    assert massbench.fetch("made").status.item() == "downloaded"
    assert server.asked == ["/gone", "/made.dat"]


def test_a_damaged_file_is_noticed_and_replaced(server, fresh_cache, cli):
    massbench.fetch("made")
    (fresh_cache / "tables" / "made.dat").write_bytes(BODY.replace(b"-2.54", b"-2.55"))
    command = "compare --model made --learner none --benchmark rms"
    result = cli(command)
    assert result.status == 1
    assert "damaged: massbench fetch made" in result.err
    assert cli(f"{command} --fetch").status == 0


def test_two_processes_at_once(server, fresh_cache):
    server.script, server.barrier = ["together"], threading.Barrier(2)
    code = f"""
from massbench.data.catalogue import DataFile
from massbench.data.download import download_all
source = DataFile("made.dat", "", {server.entry.download.sha256!r}, urls=["x"], size=10**6)
assert download_all([source]) == [None]
"""
    processes = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(2)]
    assert [process.wait(90) for process in processes] == [0, 0]
    assert cached(fresh_cache) == ["made.dat"]
    assert (fresh_cache / "tables" / "made.dat").read_bytes() == BODY


def test_with_no_network_compare_says_so_once_and_runs(cli, monkeypatch, fresh_cache):
    with socket.socket() as ours:  # bound but not listening, so it refuses
        ours.bind(("127.0.0.1", 0))
        monkeypatch.setenv(
            "MASSBENCH_MIRROR", f"http://me:secret@127.0.0.1:{ours.getsockname()[1]}"
        )
        result = cli("compare --fetch --model bw2 --model ktuy --learner none")
        fetched = cli("fetch")
    assert (result.status, fetched.status) == (0, 1)
    assert result.err.count("no network") == 1
    assert "DISTANCE" in result.out
    assert "secret" not in result.err + fetched.err


def test_compare_does_not_touch_the_network_unasked(server, cli):
    assert cli("compare --learner none --model bw2 --model made").status == 1
    assert server.asked == []


def test_ame2026_in_its_own_layout(fresh_cache, tmp_path, monkeypatch, cli):
    """AME2020's header and AME2016's widths, with some of AME2020's estimates made measurements."""
    assert "massbench fetch ame2026" in cli("compare --split 2020:2026 --benchmark rms").err
    old = catalogue.edition_entries()["ame2020"]
    lines, promoted = source_path(old.bundled).read_text().splitlines(), 0
    for i, line in enumerate(lines[36:], 36):
        excess, sigma = line[28:].split()[:2]
        if "#" in excess and 40 <= int(line[9:14]) < 45:
            excess, sigma = excess.replace("#", ".0"), sigma.replace("#", ".0")
            promoted += 1
        if "#" not in excess:
            excess, sigma = f"{float(excess):.3f}", f"{float(sigma):.3f}"
        lines[i] = f"{line[:28]}{excess:>13}{sigma:>11}{'8000.000':>11}{'0.000':>9} B-"
    content = "\n".join(lines).encode()
    (tmp_path / "mass.mas26").write_bytes(content)
    new = catalogue.edition_entries()["ame2026"]
    source = replace(new.download, sha256=hashlib.sha256(content).hexdigest())
    monkeypatch.setitem(catalogue._manifest()["editions"], "ame2026", replace(new, download=source))
    monkeypatch.setenv("MASSBENCH_MIRROR", str(tmp_path))

    command = "compare --model dz28 --learner none --benchmark rms --format json --split"
    result = cli(f"{command} 2020:2026 --fetch").json
    (row,) = result["rows"]
    assert (row["n_train"], row["n_test"], row["rank"]) == (2457, promoted, 1)
    assert result["run"]["benchmarks"]["rms"]["reference"]["rms"] == pytest.approx(0, abs=1e-9)
    assert cli(f"{command} 2020:mass.mas26").json["rows"][0]["rms_test"] == row["rms_test"]
    assert (
        cli("predict 132Sn --model bw2 --data 2026 --format json").json["run"]["data"] == "AME2026"
    )
