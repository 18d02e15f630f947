"""Outputs never cost the user an input, and go wherever a shell's would."""

import inspect
import os
import re
import stat
import threading
from pathlib import Path

import pytest

import massbench
from massbench import InputError
from massbench.files import note_input, one_run, reserve, reserve_folder

posix = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data.csv").write_text("precious")


@posix
@pytest.mark.parametrize("alias", ["data.csv", "soft", "hard", "here/data.csv", "new/../data.csv"])
@pytest.mark.parametrize("read_first", [True, False])
def test_an_input_is_safe_by_any_name_and_in_either_order(alias, read_first):
    Path("soft").symlink_to("data.csv")
    Path("hard").hardlink_to("data.csv")
    Path("here").symlink_to(".")
    steps = [lambda: note_input("data.csv"), lambda: reserve(alias, force=True)]
    first, second = steps if read_first else reversed(steps)
    with one_run():
        first()
        with pytest.raises(InputError, match="is an input of this run"), one_run():
            second()


@pytest.mark.parametrize(
    "line",
    [
        "compare --model bw2 --learner none --benchmark rms --table mine.csv --bibtex mine.csv",
        "predict 132Sn --model dz28 --plugin mine.py --bibtex mine.py",
        "predict --model dz28 --file list.txt --bibtex list.txt",
        "export pynucastro --table mine.csv --out new --seams mine.csv",
        "export pynucastro --model dz28 --data 2020+new.csv --out new.csv",
    ],
)
def test_no_command_overwrites_its_input(cli, line):
    table = cli("predict --model dz28 --chain Sn --format csv").out
    plugin = "import massbench\nmassbench_models = massbench.hookimpl(lambda: [])"
    inputs = {"mine.csv": table, "mine.py": plugin, "list.txt": "132Sn"}
    inputs["new.csv"] = "nuclide,mass excess (MeV),uncertainty (MeV)\n136Sn,-56.2,0.02"
    for name, text in inputs.items():
        Path(name).write_text(text)
    done = cli(f"{line} --force")
    assert (done.status, "is an input of this run" in done.err) == (2, True)
    assert {name: Path(name).read_text() for name in inputs} == inputs


def test_every_call_that_reads_and_writes_is_one_run():
    calls = [getattr(massbench, name) for name in massbench.__all__]
    writers = [
        f for f in filter(inspect.isfunction, calls) if "force" in inspect.signature(f).parameters
    ]
    unguarded = [f.__name__ for f in writers if not re.match(r"@one_run", inspect.getsource(f))]
    assert unguarded == ["save_figure"]  # which reads nothing


def test_a_later_run_may_overwrite_what_an_earlier_one_read():
    with one_run():
        note_input("data.csv")
    with one_run():
        reserve("data.csv", force=True).write("⁴He")
    assert Path("data.csv").read_bytes() == "⁴He".encode()


@pytest.mark.parametrize(("one", "other"), [("a", "./a"), ("a", "a/b"), ("a/b", "a")])
def test_two_outputs_do_not_share_a_name(one, other):
    with one_run():
        reserve(one, force=True)
        with pytest.raises(InputError, match="two outputs"):
            reserve(other, force=True)


@pytest.mark.parametrize(
    ("out", "message"),
    [
        ("data.csv", "add --force"),
        ("new/../data.csv", "add --force"),
        (".", "is a folder"),
        ("data.csv/x", "cannot write"),
    ],
)
def test_a_bad_place_is_refused_at_once(out, message):
    with one_run(), pytest.raises(InputError, match=message):
        reserve(out, force=False)


def test_a_folder_is_refused_whole():
    with one_run(), pytest.raises(InputError, match=r"data\.csv exists"):
        reserve_folder(".", ["first.txt", "data.csv"], force=False)
    assert [path.name for path in Path().iterdir()] == ["data.csv"]


@posix
def test_a_link_is_written_through_and_a_files_mode_is_kept():
    Path("data.csv").chmod(0o600)
    for link, target in {"link": "data.csv", "dangling": "made.csv"}.items():
        Path(link).symlink_to(target)
        with one_run():
            reserve(link, force=True).write("new")
        assert (Path(link).is_symlink(), Path(target).read_text()) == (True, "new")
    assert stat.S_IMODE(Path("data.csv").stat().st_mode) == 0o600


@posix
def test_a_pipe_is_written_into_without_force_or_a_suffix():
    os.mkfifo("pipe")
    received = []
    reader = threading.Thread(target=lambda: received.append(Path("pipe").read_text()), daemon=True)
    reader.start()
    with one_run():
        reserve("pipe", False, [".csv"]).write(["a", "b"])
    reader.join()
    assert (received, Path("pipe").is_fifo()) == (["ab"], True)
