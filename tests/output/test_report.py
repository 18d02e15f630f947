"""What the report holds. test_report_page.py tries it in a browser."""

import json
import os
import re
import threading

import numpy as np
import pytest

import massbench
from massbench.output.report.folders import without_folders

PLUGIN = """
import massbench

def fail(train, context):
    raise OSError(f"cannot read {__file__}")

def fail_on_all_data(train, context):
    assert len(train) < 2457, "too many"
    return lambda z, n: 8.0 * (z + n)

@massbench.hookimpl
def massbench_models():
    return [massbench.Model("broken", fail), massbench.Model("fussy", fail_on_all_data)]

@massbench.hookimpl
def massbench_observables():
    return [massbench.Observable("odd", lambda z, n: 1 / 0)]
"""
QUICK = "--learner none --benchmark rms --jobs 1"


def content(path):
    return json.loads(re.search('json">(.*?)</script>', path.read_text("utf-8"))[1])


def test_a_failing_plugin_costs_only_its_own_part_and_no_folder_is_shown(cli, tmp_path):
    folder = tmp_path / "my own (x), too" / "run7"
    folder.mkdir(parents=True)
    (folder / "mine.py").write_text(PLUGIN)
    (folder / "new.csv").write_text("nuclide,mass_excess,sigma\n137Sn,-50.2,0.12\n")
    done = cli(
        f"report --out r.html --model bw2 --model broken --model fussy {QUICK}",
        *("--plugin", folder / "mine.py", "--split", f"2016:{folder / 'new.csv'}"),
    )
    assert (done.status, done.out) == (1, "")
    page = content(tmp_path / "r.html")
    assert [row[1][0] for row in page["boards"][0]["rows"]] == ["bw2", "fussy"]
    assert [chart["name"] for chart in page["charts"]] == ["bw2"]
    broken, observable, chart = page["problems"]
    assert broken == "broken with none: OSError: cannot read mine.py (mine.py, line 5)"
    assert observable.startswith("observable odd must give")
    assert chart == "chart of fussy: AssertionError: too many (mine.py, line 8)"
    assert page["settings"]["split"] == "2016:new.csv"
    assert "new.csv, not trained on" in [points["name"] for points in page["measurements"]]
    assert not re.search(f"{tmp_path.name}|my own|run7/", (tmp_path / "r.html").read_text("utf-8"))


@pytest.mark.parametrize("name", ["b (x)", "it's", 'say "a"', "a:b", "ü ñ", "a  b", "2020+"])
def test_any_folder_is_cut_from_a_path(tmp_path, monkeypatch, name):
    (tmp_path / name / "run7").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    for folder in (tmp_path / name / "run7", f"{name}/run7", f"./{name}/../{name}"):
        text = f"{folder}/a.csv:{folder}/b.csv:unit=keV"
        assert without_folders({"split": [text]}) == {"split": ["a.csv:b.csv:unit=keV"]}


def test_what_is_no_path_is_kept():
    for text in ("doi:10.1088/1674-1137/ae25cd", "https://doi.org/10.1/a", "Z / A", "</b> 1/2"):
        assert without_folders(text) == text
    assert without_folders(r"{<}/b\emph{x}, a /b\emph{x}") == r"{<}/b\emph{x}, a /b\emph{x}"


def test_a_folder_that_is_not_here_is_cut_too(tmp_path):
    assert without_folders(f"2020+{tmp_path}/gone/a.csv+{tmp_path}/b.csv") == "2020+a.csv+b.csv"
    text = r"no '/no/such place/a.csv', ~/none/b.py or C:\Users\me\c.dat"
    assert without_folders(text) == "no 'a.csv', b.py or c.dat"


def test_a_table_is_read_once_so_that_it_may_be_a_pipe(cli, tmp_path):
    text = massbench.predict(models="hfb26")[["Z", "N", "mass_excess"]].to_csv(index=False)
    read, write = os.pipe()

    def feed():
        with os.fdopen(write, "w") as pipe:
            pipe.write(text)

    threading.Thread(target=feed, daemon=True).start()
    done = cli(f"report --out r.html --model bw2 --table mine=/dev/fd/{read} {QUICK}")
    os.close(read)
    assert done.status == 0, done.err
    assert [chart["name"] for chart in content(tmp_path / "r.html")["charts"]] == ["mine", "bw2"]


@pytest.mark.slow
def test_error_bars_go_to_leaders_and_named_models_unless_all_are_asked_for(tmp_path):
    class Correlated:
        def predict(self, z, n):
            return 0.0 * z

        def sigma(self, z, n):
            return 1.0 + 0 * z

        def covariance(self, z1, n1, z2, n2):
            return np.where((z1 == z2) & (n1 == n2), 1.0, 0.5)

    def with_errors(models=None, **options):
        learner = massbench.Learner("even", lambda data, context: Correlated())
        path = tmp_path / "r.html"
        massbench.report(path, models, learner, "rms", jobs=1, force=True, **options)
        charts = content(path)["charts"]
        assert all(chart["errorsLeftOut"] == (not chart["sigmas"]) for chart in charts)
        return [chart["model"] for chart in charts], {c["model"] for c in charts if c["sigmas"]}

    models, given = with_errors()
    assert {*models[:2], "dd-pc1"} <= given
    assert "bw2" in set(models) - given
    assert with_errors(all_errors=True)[1] == set(models)
    assert with_errors([*models[:2], "bw2"])[1] == {*models[:2], "bw2"}


def test_the_path_and_keywords_are_checked_before_anything_is_computed(cli, tmp_path):
    (tmp_path / "mine.html").write_text("mine")
    for out, said in (("mine.html", "--force"), ("r.pdf", "must end in .html")):
        done = cli(f"report --model nothing --out {out}")
        assert done.status == 2
        assert said in done.err
    assert (tmp_path / "mine.html").read_text() == "mine"
    with pytest.raises(massbench.InputError, match="the nearest is 'seeds'"):
        massbench.report(tmp_path / "r.html", seed=3)


def test_data_that_only_the_chart_uses_is_not_called_idle(cli):
    done = cli(f"report --out r.html --model dz28 --data 1983 {QUICK}")
    assert (done.status, "no effect" in done.err) == (0, False)
