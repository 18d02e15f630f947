import os
import subprocess
import sys
from pathlib import Path

import pytest

MASSBENCH = [sys.executable, "-m", "massbench"]


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("compare --model frdm21", "'frdm12'"),
        ("compare --learner xgbost", "'xgboost'"),
        ("compare --benchmark dist", "'distance'"),
        ("compare --truth hfb62", "'hfb26'"),
        ("compare --truth blend", "frdm12"),
        ("compare --format cvs", "'csv'"),
        ("compare --split 2020:2016", "2016:2020"),
        ("compare --split 2020:2020", "2016:2020"),
        ("compare --split 2015:2020", "nearest is 2016"),
        ("compare --split 2012-2016", "2012:2016"),
        ("compare --split papr", "paper"),
        ("compare --split 2020:absent.csv", "absent.csv"),
        ("compare --learner xgboost:max_dept=3", "'max_depth'"),
        ("compare --learner xgboost:max_depth=deep", "default is 5"),
        ("compare --learner xgboost:max_depth=2.5", "whole number"),
        ("compare --learner xgboost:subsample=2", "nearest valid value is 1"),
        ("compare --learner xgboost:max_depth", "key=value"),
        ("compare --learner none:x=1", "there are none"),
        ("compare --learner sklearn.linear_model.Rigde", "'Ridge'"),
        ("compare --learner sklearn.linear_model.Ridge:alhpa=1", "'alpha'"),
        ("compare --learner sklearn.linear_model.Ridge:alpha=-1", "alpha"),
        ("compare --learner sklearn.linear_model.Ridge:features=parity", "parity_"),
        ("compare --model blend:members=dz28+hfb62", "'hfb26'"),
        ("compare --seeds 0", "nearest valid value is 1"),
        ("compare --seeds many", "--seeds"),
        ("compare --modle bw2", "--model"),
        ("compare --jobs 0", "nearest valid value is 1"),
        ("compare --split cv --folds 1", "nearest valid value is 2"),
        ("compare --max-uncertainty -1", "nearest valid"),
        ("compare --side left", "neutron"),
        ("compare --table absent.dat", "absent.dat"),
        ("compare --table absent.dat:editon=2016", "'edition'"),
        ("compare --plugin absent.py", "absent.py"),
        ("compare --split 2003:2012 --split=2012:2016", "takes one --split"),
        ("predict 132Sn --learner gp --learner none", "takes one --learner"),
        ("plot chain Sn --new a --new b --out x.png", "takes one --new"),
        ("comapre", "compare"),
        ("fetch hfb13", "'hfb31'"),
        ("predict", "--all"),
        ("predict Tc99m", "ground state"),
        ("predict 132Sn --learner gp", "takes no learner"),
        ("predict --chain 132Sn", "N=82"),
        ("sample --model dz28", "--learner gp"),
        ("sample --count 100000", "3000"),
        ("export talis x --out y", "'talys'"),
        ("new model bw2", "taken"),
        ("new model ../x", "'x'"),
        ("new modle x", "'model'"),
    ],
)
def test_wrong_usage_gets_one_line_and_status_2(cli, command, advice):
    result = cli(command)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert advice in result.err


def test_an_unavailable_model_fails_only_if_it_was_named(cli):
    assert cli("compare --learner xgboost:n_estimators=1 --benchmark rms --seeds 1").status == 0
    result = cli("compare --learner none --model hfb31 --model bw2")
    assert result.status == 1
    assert "1.804" in result.out
    assert result.err.count("massbench fetch hfb31") == 1


def test_bibtex_is_for_what_the_run_used(cli):
    command = "compare --model dz28 --learner none --benchmark distance --bibtex run.bib"
    assert [cli(command).status for _ in range(2)] == [0, 2]
    keys = [line[9:-1] for line in Path("run.bib").read_text("utf-8").splitlines() if "@" in line]
    assert keys == ["dz28", "frdm95", "ame2020"]
    assert "author = {Duflo, J. and Zuker, A. P.}" in cli("cite blend").out


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "massbench", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "typer" in imports
    assert not [name for name in ("numpy", "pandas", "matplotlib") if name in imports]


def test_a_pipe_that_closes_early_is_quiet():
    command = [*MASSBENCH, "predict", "--all", "--model", "dz28", "--format", "csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"nuclide,")
        process.stdout.close()
        assert process.stderr.read() == b""


def test_an_ascii_locale():
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    output = subprocess.run([*MASSBENCH, "list"], env=ascii_only, capture_output=True, check=True)
    assert b"frdm12" in output.stdout
