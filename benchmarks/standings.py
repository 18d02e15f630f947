"""Run the command of docs/standings.md, and write its leading rows into that page.

    massbench fetch
    python benchmarks/standings.py [OPTION OF COMPARE]...

Options take the place of the page's own, for a quick trial. The page always shows those that ran.
"""

import datetime
import shlex
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path

import massbench
from massbench.api.scorecard_choices import TESTS
from massbench.output.frames import boards_of
from massbench.output.record import run_of
from massbench.output.scorecard.sentences import guided_mark
from massbench.output.summary import place
from massbench.output.text import grid, number
from massbench.scoring.board import NO_LEARNER, Board, Row

PAGE = Path(__file__).parents[1] / "docs" / "standings.md"
MARK = "<!-- benchmarks/standings.py writes the rest of this page. -->\n"
TOP = 4

LEARNERS = ("none", "gp", "rbf", "krr", "krr-oe", "gk", "xgboost")
BENCHMARKS = (
    *("rms", "rms:split=2012:2016", "rms:split=2003:2012", "rms:split=1995:2020"),
    *("alpha", "rim", "cv", "random:repeats=3,curve=false", "distance", "regularity"),
)
OPTIONS = [
    *(word for name in LEARNERS for word in ("--learner", name)),
    *(word for name in BENCHMARKS for word in ("--benchmark", name)),
    *("--seeds", "3"),
]


def leading_rows(board: Board) -> list[Row]:
    """The first few, with the blend, the mean, and the best published table and method."""
    ranked = [row for row in board.rows if row.rank]
    tables = massbench.table_entries()
    kinds = [
        [row for row in ranked if row.model in tables and row.learner == NO_LEARNER],
        [row for row in ranked if row.learner not in (NO_LEARNER, "gp")],
        *([row for row in ranked if row.model == name] for name in ("blend", "mean")),
    ]
    kept = {row.name for row in (*ranked[:TOP], *(rows[0] for rows in kinds if rows))}
    return [row for row in ranked if row.name in kept]


def section(board: Board) -> Iterator[str]:
    """A test's title, what it does, and its table."""
    plain = board.benchmark.removesuffix(",curve=false")
    yield f"## {TESTS.get(plain, (plain,))[0]}"
    ranked, size = sum(bool(row.rank) for row in board.rows), board.summary.n_ranked
    about = f"`{board.benchmark}`: {board.heading}. {ranked} rows are ranked on {size} values."
    yield textwrap.fill(about, 100, break_on_hyphens=False)
    lines = [
        [
            place(row),
            row.name + guided_mark(row),
            number(row.rms),
            "-".join(number(end, 3) for end in row.interval or ()),
            number(row.scores["coverage_95"], 2),
        ]
        for row in leading_rows(board)
    ]
    headers = ["#", "Row", "rms (MeV)", "95% interval", "Inside 95% bars"]
    yield grid(headers, lines, [True, False, True, True, True], "markdown")


def main(options: list[str]) -> None:
    """Rewrite the page below its mark."""
    with tempfile.NamedTemporaryFile(suffix=".json") as result:
        command = [sys.executable, "-m", "massbench", "compare", *options, "--format", "json"]
        subprocess.run(command, stdout=result, check=True)
        frame = massbench.load_result(result.name)
    if lacking := [*run_of(frame)["unavailable"], *run_of(frame)["partial"]]:
        sys.exit(f"not downloaded: {', '.join(lacking)}. Run: massbench fetch")

    typed = shlex.join(["massbench", "compare", *options]).replace(" ", "~").replace("~--", " --")
    lines = textwrap.wrap(typed, 94, subsequent_indent="  ", break_on_hyphens=False)
    shown = " \\\n".join(lines).replace("~", " ")
    blocks = [
        f"These are the results of massbench {run_of(frame)['versions']['massbench']} on "
        f"{datetime.date.today()}, with every table downloaded:",
        f"```console\n{shown}\n```",
        *(block for board in boards_of(frame) for block in section(board)),
    ]
    head, _, _ = PAGE.read_text("utf-8").partition(MARK)
    PAGE.write_text(f"{head}{MARK}\n" + "\n\n".join(blocks) + "\n", "utf-8")


if __name__ == "__main__":
    main(sys.argv[1:] or OPTIONS)
