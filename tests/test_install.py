"""massbench and new plugins, installed by pip into a real virtual environment, with no network."""

import json
import os
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    folder = tmp_path_factory.mktemp("a folder with spaces")
    paths = sysconfig.get_paths("venv", {"base": folder / "env", "platbase": folder / "env"})
    venv.create(folder / "env")
    # The libraries, and pip itself, are borrowed from the environment that runs the tests.
    Path(paths["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))

    def run(*arguments):
        command = [Path(paths["scripts"], "python"), *arguments]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, env=os.environ)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def install(*what):
        run("-m", "pip", "install", "--no-index", "--no-build-isolation", *what)

    run.install, run.folder = install, folder
    install("--no-deps", "--ignore-installed", f"git+{ROOT.as_uri()}")
    return run


def test_an_install_from_git_prints_both_leaderboards(run):
    assert str(run.folder) in run("-c", "import massbench_tables as t; print(t.__file__)")
    output = run("-m", "massbench", "compare", "--learner", "none")
    assert "RMS, split paper" in output
    assert "DISTANCE, truth frdm95" in output


def test_new_plugins_install_and_are_ranked(run):
    run("-m", "massbench", "new", "model", "My-Drop")
    run("-m", "massbench", "new", "learner", "smooth")
    run.install("./My-Drop", "./smooth")

    listed = json.loads(run("-m", "massbench", "list", "--format", "json"))["rows"]
    assert {row["name"]: row["provider"] for row in listed}["My-Drop"] == "massbench-My-Drop"
    options = ["--model", "My-Drop", "--learner", "none", "--learner", "smooth", "--format", "json"]
    rows = json.loads(run("-m", "massbench", "compare", "--benchmark", "rms", *options))["rows"]
    assert [(row["rank"], row["learner"]) for row in rows] == [(1, "smooth"), (2, "none")]
    assert "4 passed" in run("-m", "pytest", "My-Drop", "smooth")
    assert f"massbench @ git+{ROOT.as_uri()}@" in (run.folder / "smooth" / "tox.ini").read_text()
