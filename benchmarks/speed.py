"""Time every command and the main API calls as whole processes, beside what users would write.

    python benchmarks/speed.py [WORD ...]

Words pick the jobs whose names hold them. It needs scikit-learn, a POSIX system, and the
downloads, which it fetches into a cache of its own. Cold runs start with no cached results.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from jobs import BASELINES, HERE, JOBS, TARGETS, python
from tabulate import tabulate

REPEATS, QUICK = 3, 2.0  # runs shorter than QUICK seconds are repeated, for their median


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
    runs = [run_once(name, arguments, cold)]
    print(f"{name}, {'cold' if cold else 'warm'}: {runs[0].seconds:.2f} s", file=sys.stderr)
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
        against = (baseline, state if baseline in JOBS else "cold")
        if (job, state) in timings and against in timings:
            ratio = timings[job, state].seconds / timings[against].seconds
            verdicts.append([f"{job}, {state}", baseline, ratio, limit])
    print()
    print(tabulate(verdicts, ["Job", "Against", "Ratio", "Target"], "pipe", floatfmt=".3g"))


if __name__ == "__main__":
    if Path(mirror := os.environ.get("MASSBENCH_MIRROR") or "unset").is_dir():
        os.environ["MASSBENCH_MIRROR"] = str(Path(mirror).resolve())
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["MASSBENCH_CACHE"] = str(Path(scratch, "cache"))
        main(sys.argv[1:])
