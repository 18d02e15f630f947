"""A faulty plugin is reported with its cause, and everything else still runs."""

from pathlib import Path

import pytest

import massbench

HEAD = "import numpy as np\nimport massbench\n"
COMPARE = "compare --learner none --benchmark rms --jobs 1 --format json --plugin mine.py"


def model(body, name="mine"):
    return f"""{HEAD}
def fit(train, context):
    {body}

@massbench.hookimpl
def massbench_models():
    return [massbench.Model({name!r}, fit)]
"""


FAULTS = {
    "import": ("import no_such_library", "no_such_library"),
    "syntax": ("def broken(:", "SyntaxError"),
    "exits on import": ("raise SystemExit(0)", "SystemExit"),
    "no hook": (HEAD, "no hook"),
    "misspelt": (model("pass").replace("_models", "_modles"), "nearest is 'massbench_models'"),
    "undecorated": (model("pass").replace("@massbench.hookimpl", ""), "lacks the decorator"),
    "hook argument": (model("pass").replace("_models()", "_models(x)"), "'x'"),
    "no return": (model("pass").replace("return [", "["), "returned nothing"),
    "wrong type": (model("pass").replace("massbench.Model", ""), "massbench.Model belongs"),
    "used name": (model("return train.at", "BW2"), "'BW2' is taken"),
    "edition's name": (model("return train.at", "ame2020"), "is taken"),
    "raises": (model("raise KeyError('oops')"), "KeyError: 'oops' (mine.py, line 5)"),
    "negative": (model("return lambda z, n: -8.0 * (z + n)"), "positive and in MeV"),
    "keV": (model("return lambda z, n: 8000.0 * (z + n)"), "positive and in MeV"),
    "exits": (model("raise SystemExit(3)"), "SystemExit"),
    "no predictor": (model("pass"), "fit returned NoneType"),
    "column": (model("return lambda z, n: np.ones((len(z), 1))"), "shape"),
    "scalar": (model("return lambda z, n: 1.0"), "shape"),
    "infinite": (model("return lambda z, n: z * np.inf"), "infinities"),
    "complex": (model("return lambda z, n: z * 1j"), "real numbers"),
    "writes": (model("train.binding_energy[:] = 0"), "read-only"),
}


@pytest.mark.parametrize(("source", "cause"), FAULTS.values(), ids=FAULTS)
def test_a_fault_costs_only_its_own_rows(cli, source, cause):
    Path("mine.py").write_text(source)
    result = cli(COMPARE.replace("--learner", "--model bw2 --model dz28 --learner"))
    if result.status == 0:  # it loaded, so its fault shows when it is run
        result = cli(f"{COMPARE} --model bw2 --model dz28 --model mine")
    assert result.status == 1
    assert cause in result.err
    scores = {row["model"]: row["rms_test"] for row in result.json["rows"] if row["rank"]}
    assert scores == pytest.approx({"bw2": 1.8035, "dz28": 0.633}, abs=5e-4)


def test_no_plugin_can_alter_what_another_sees(cli):
    vandal = """object.__setattr__(train, "binding_energy", train.binding_energy * 0)
    print("chatter")
    def predict(z, n):
        z += 1
        return 8.0 * (z + n)
    return predict"""
    Path("mine.py").write_text(model(vandal))
    result = cli(f"{COMPARE} --model mine --model bw2 --no-cache")
    assert result.json["rows"][0]["rms_test"] == pytest.approx(1.8035, abs=1e-4)
    assert "chatter" in result.err


def test_list_shows_a_broken_plugin(cli):
    Path("mine.py").write_text("1 / 0")
    result = cli("list --plugin mine.py")
    assert result.status == 1
    assert "mine.py: ZeroDivisionError" in result.out


def test_an_edit_is_seen_at_once(cli):
    means = []
    for value in (1, 2):
        Path("mine.py").write_text(model(f"return lambda z, n: 8.0 * (z + n) + {value}"))
        means.append(cli(f"{COMPARE} --model mine").json["rows"][0]["mean_error"])
    assert means[1] - means[0] == pytest.approx(1)


def test_a_benchmark_is_a_plugin_too(tmp_path):
    (tmp_path / "tin.py").write_text(f"""{HEAD}
def pose(settings):
    masses = massbench.load_dataset().masses.measured()
    split = massbench.Split(masses.where(masses.z != 50), masses.where(masses.z == 50))
    worst = lambda test, errors: np.abs(errors).max()
    return massbench.Trial("tin held out", (split,), scores={{"worst": worst}})

@massbench.hookimpl
def massbench_benchmarks():
    return [massbench.Benchmark("tin", pose), massbench.Benchmark("bad", lambda settings: 1 / 0)]
""")
    board = massbench.compare("bw2", "none", ["tin", "bad"], plugins=tmp_path / "tin.py")
    assert board.status.tolist() == ["ok", "failed"]
    assert board.worst[0] > board.rms_test[0] > 1
    assert "worst" in massbench.format_leaderboard(board, "markdown")
