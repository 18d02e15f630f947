"""Time every command and the main API calls as whole processes, beside what users would write.

    python benchmarks/speed.py [WORD ...]

Words pick the jobs whose names hold them. It needs scikit-learn, a POSIX system, and the
downloads, which it fetches into a cache of its own. Cold runs start with no cached results.
"""

import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from tabulate import tabulate

HERE = Path(__file__).resolve().parent
REPEATS, QUICK = 5, 3.0  # runs shorter than QUICK seconds are repeated, for their median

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
    "paper": command("paper"),
    "paper --out": command("paper --out out"),
    "predict 132Sn": command("predict 132Sn"),
    "predict --all": command("predict --all --format csv"),
    "predict, 10,000 names": command("predict --file names10000.txt --format csv"),
    "predict, 100,000 names": command("predict --file names100000.txt --format csv"),
    "driplines": command("driplines"),
    "sample, 100": command("sample --count 100 --out out/samples.csv"),
    "sample, 1000": command("sample --count 1000 --out out/samples.csv"),
    "export winvn": command("export winvn winvn --out out/winvn"),
    "plot residuals": command("plot residuals --model ws4 --out out/plot.png"),
    "report": command("report --out out/report.html"),
    "check ws4": command("check ws4"),
    "API compare": api("compare()"),
    "API predict": api("predict('132Sn')"),
    "API sample, 1000": api("sample(1000)"),
}
# (job, state, baseline, the greatest ratio aimed for)
TARGETS = [
    ("compare", "cold", "scikit-learn GP", 0.5),
    ("compare", "warm", "import pandas", 3),
    ("compare, bw2 + xgboost", "cold", "plain XGBoost script", 1),
    ("--help", "cold", "empty typer --help", 1.5),
    ("predict 132Sn", "warm", "import pandas", 3),
    ("predict --all", "cold", "scikit-learn GP", 0.1),
    ("gp fit, one thread", "cold", "scikit-learn GP, one thread", 0.01),
]


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    """The peak of its largest process."""


def run_once(name: str, arguments: list[str], cold: bool) -> Timing:
    for folder in ["out", *(["cache/results"] if cold else [])]:
        shutil.rmtree(folder, ignore_errors=True)
    threads = {"OPENBLAS_NUM_THREADS": "1"} if name.endswith("one thread") else {}
    with Path("stdout").open("w") as out, Path("stderr").open("w") as err:
        start = time.perf_counter()
        process = subprocess.Popen(arguments, stdout=out, stderr=err, env=os.environ | threads)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit(f"{name} failed:\n{Path('stderr').read_text()}")
    if "GP" in name or "gp fit" in name:  # the fit alone, without start-up and reading
        seconds = float(Path("stdout").read_text().split("fit seconds")[1])
    return Timing(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def measure(name: str, arguments: list[str], cold: bool) -> Timing:
    print(name, "cold" if cold else "warm", file=sys.stderr)
    runs = [run_once(name, arguments, cold)]
    if runs[0].seconds < QUICK:
        runs += [run_once(name, arguments, cold) for _ in range(REPEATS - 1)]
    return Timing(statistics.median(r.seconds for r in runs), max(r.megabytes for r in runs))


def main(words: list[str]) -> None:
    # In a process of its own: a child's peak memory starts from its parent's.
    prepare = f"import sys, pathlib; sys.path.append({str(HERE)!r}); import workloads, massbench"
    prepare += "; massbench.fetch(list(massbench.table_entries()))"
    subprocess.run(python(f"{prepare}; workloads.write_inputs(pathlib.Path())"), check=True)

    timings: dict[tuple[str, str], Timing] = {}
    rows = []
    for name, arguments in (BASELINES | JOBS).items():
        if words and not any(word in name for word in words):
            continue
        states = ("cold", "warm") if name in JOBS else ("cold",)
        own = [measure(name, arguments, state == "cold") for state in states]
        timings |= {(name, state): timing for state, timing in zip(states, own, strict=True)}
        warm = own[1].seconds if name in JOBS else None
        rows.append([name, own[0].seconds, warm, round(max(timing.megabytes for timing in own))])
    print(tabulate(rows, ["Job", "Cold (s)", "Warm (s)", "Peak (MB)"], "pipe", floatfmt=".2f"))

    verdicts = []
    for job, state, baseline, limit in TARGETS:
        if (job, state) in timings and (baseline, "cold") in timings:
            ratio = timings[job, state].seconds / timings[baseline, "cold"].seconds
            verdicts.append(
                [f"{job}, {state}", baseline, ratio, limit, "met" if ratio <= limit else "missed"]
            )
    print()
    print(tabulate(verdicts, ["Job", "Against", "Ratio", "Target", ""], "pipe", floatfmt=".3g"))


if __name__ == "__main__":
    if Path(mirror := os.environ.get("MASSBENCH_MIRROR") or "unset").is_dir():
        os.environ["MASSBENCH_MIRROR"] = str(Path(mirror).resolve())
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["MASSBENCH_CACHE"] = str(Path(scratch, "cache"))
        main(sys.argv[1:])
