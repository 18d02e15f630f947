"""What the speed benchmark times, and against what. Large jobs have ten times the usual input."""

import shlex
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ONE_ROW = "--model ws4 --learner xgboost"
CONDITIONS = "--temperature 1.5 --density 1e24"
GP_FIT = """
import time, massbench as mb, massbench_plugins.gp as gp, scipy.linalg, scipy.optimize
train = mb.time_split("paper").folds[0].train
dz28 = mb.tabulate_model(mb.catalogue_model(mb.table_entries()["dz28"]), train)
data = mb.Residuals(train.z, train.n, train.binding_energy - dz28.at(train.z, train.n), train.sigma)
start = time.perf_counter()
gp.massbench_learners()[0].fit(data, mb.Context()).predict(train.z[:1], train.n[:1])
print("fit seconds", time.perf_counter() - start)
"""


def command(line: str) -> list[str]:
    return [sys.executable, "-m", "massbench", *shlex.split(line)]


def python(code: str) -> list[str]:
    return [sys.executable, "-c", code]


def api(call: str) -> list[str]:
    return python(f"import massbench; massbench.{call}")


def many_tables(count: int) -> list[str]:
    tables = " ".join(f"--table t{number}.csv" for number in range(count))
    return command(f"compare --model bw2 --learner none --learner xgboost {tables}")


BASELINES = {
    "import pandas": python("import pandas"),
    "empty typer --help": [*python("import typer; typer.run(lambda: None)"), "--help"],
    "plain XGBoost script": [
        sys.executable,
        f"{HERE}/baselines/plain_xgboost.py",
        "cache/tables/frdm12.dat",
    ],
    "scikit-learn GP": [sys.executable, f"{HERE}/baselines/sklearn_gp.py"],
    "scikit-learn GP, one thread": [sys.executable, f"{HERE}/baselines/sklearn_gp.py"],
    "gp fit, one thread": python(GP_FIT),
}
JOBS = {
    "--help": command("--help"),
    "list": command("list"),
    "fetch, all cached": command("fetch ws4 hfb31"),
    "cite": command("cite"),
    "compare": command("compare"),
    "compare, bw2 + xgboost": command("compare --model bw2 --learner xgboost"),
    "compare, bw2 + xgboost, 50 seeds": command("compare --model bw2 --learner xgboost --seeds 50"),
    "compare, 20 tables": many_tables(20),
    "compare, 200 tables": many_tables(200),
    "compare, 10,000 rows": command("compare --model bw2 --learner none --table rows10000.csv"),
    "compare, 100,000 rows": command("compare --model bw2 --learner none --table rows100000.csv"),
    "compare, cv of ws4": command("compare --split cv --model ws4"),
    "compare, with --by and --errors": command(
        "compare --learner none --learner rbf --by mass --by distance --errors out/errors.csv"
    ),
    "compare, 1995:2020": command("compare --benchmark rms --split 1995:2020"),
    "compare, random, 20 repeats": command(f"compare {ONE_ROW} --benchmark random"),
    "compare, random, 200 repeats": command(f"compare {ONE_ROW} --benchmark random:repeats=200"),
    "compare, rim, alpha, regularity": command(
        "compare --model ws4 --benchmark rim --benchmark alpha --benchmark regularity"
    ),
    "compare, gk and mlp": command("compare --model ws4 --learner gk --learner mlp --seeds 1"),
    "scorecard": command("scorecard t0.csv:edition=2012"),
    "scorecard --out": command("scorecard t0.csv:edition=2012 --out out/card"),
    "contributions": command("contributions --plot out/plot.png"),
    "paper": command("paper"),
    "paper --out": command("paper --out out"),
    "predict 132Sn": command("predict 132Sn"),
    "predict --all": command("predict --all --format csv"),
    "predict, 10,000 names": command("predict --file names10000.txt --format csv"),
    "predict, 100,000 names": command("predict --file names100000.txt --format csv"),
    "predict --best": command("predict --best --observable d2n --observable dvpn --format csv"),
    "driplines": command("driplines"),
    "rpath": command(f"rpath {CONDITIONS}"),
    "assess, 10 masses": command("assess new10.csv"),
    "assess, 100 masses": command("assess new100.csv"),
    "plan, 5 for one nuclide": command("plan --target 140Sn"),
    "plan, 5 for the r-process": command("plan --target rpath"),
    "plan, 50 for the r-process": command("plan --target rpath --count 50"),
    "sample, 100 of a chain": command("sample --chain Sn --count 100 --out out/samples.csv"),
    "sample, 100": command("sample --count 100 --out out/samples.csv"),
    "sample, 1000": command("sample --count 1000 --out out/samples.csv"),
    "export winvn": command("export winvn winvn --out out/winvn"),
    "export winvn, 100 samples": command("export winvn winvn --samples 100 --out out/set"),
    "export pynucastro": command("export pynucastro --out out/masses.txt"),
    "plot driplines": command("plot driplines --out out/plot.png"),
    "plot residuals": command("plot residuals --model ws4 --out out/plot.png"),
    "report": command("report --out out/report.html"),
    "check ws4": command("check ws4"),
    "API compare": api("compare()"),
    "API predict": api("predict('132Sn')"),
    "API sample, 1000": api("sample(1000)"),
    "API covariance, a chain": api("fit().covariance([(50, n) for n in range(50, 120)])"),
    "API covariance, ten chains": api(
        "fit().covariance([(z, n) for z in range(45, 55) for n in range(50, 120)])"
    ),
    "API assess": api("assess('new10.csv')"),
    "API plan": api("plan('140Sn')"),
    "API rpath": api("rpath(1.5, 1e24)"),
    "API scorecard": api("scorecard('dz28')"),
}
# (job, state, baseline, the greatest ratio aimed for)
TARGETS = [
    ("compare", "cold", "scikit-learn GP", 0.5),
    ("compare", "warm", "import pandas", 3),
    ("compare, bw2 + xgboost", "cold", "plain XGBoost script", 1),
    ("--help", "cold", "empty typer --help", 1.5),
    ("predict 132Sn", "warm", "import pandas", 3),
    ("report", "cold", "compare", 1.5),
    ("scorecard", "cold", "scikit-learn GP", 0.5),
    ("predict 132Sn", "cold", "scikit-learn GP", 0.04),
    ("sample, 100", "cold", "scikit-learn GP", 0.12),
    ("assess, 10 masses", "warm", "scikit-learn GP", 0.1),
    ("plan, 5 for the r-process", "warm", "scikit-learn GP", 0.1),
    ("rpath", "warm", "scikit-learn GP", 0.1),
    ("export winvn, 100 samples", "warm", "export winvn", 10),
    ("predict --all", "cold", "scikit-learn GP", 0.1),
    ("gp fit, one thread", "cold", "scikit-learn GP, one thread", 0.01),
]
