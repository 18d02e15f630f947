"""The leaderboards and the record of the run, as the page's scripts take them."""

from typing import Any

import pandas as pd

from massbench.output.leaderboard import Row, benchmark_scores, place
from massbench.output.text import number, records
from massbench.output.verdict import missing_tables, remarks, row_name, verdict

# column: (header, decimals, meaning)
_FIGURES = {
    "n_scored": ("n", 0, "the test nuclei that the rms is of"),
    "rms_scored": ("rms", 3, "on those nuclei; it gives the rank"),
    "rms_spread": ("±", 3, "its spread over seeds"),
    "rms_low": ("95% low", 3, "the lower end of its bootstrap interval"),
    "rms_high": ("95% high", 3, "the upper end"),
    "mean_error": ("mean", 3, "predicted less true binding energy"),
    "chi2": ("χ²", 2, "mean squared error in units of the error bars"),
    "n_test": ("own n", 0, "all the test nuclei that the row covers, which later columns are of"),
    "rms_test": ("own rms", 3, "on those"),
    "rms_loo": ("LOO", 3, "leave-one-out rms"),
    "coverage_68": ("in 68%", 2, "share inside the row's 68% error bars"),
    "coverage_95": ("in 95%", 2, "the same for 95%"),
    "rms_sn": ("Sn", 3, "rms of one-neutron separation energies"),
    "rms_s2n": ("S2n", 3, "of two-neutron ones"),
    "rms_qalpha": ("Qα", 3, "of alpha-decay energies"),
    "rms_train": ("train", 3, "rms on its training nuclei"),
}
_SETTINGS = ("split", "truth", "seeds", "common", "max_uncertainty")


def board_content(board: pd.DataFrame) -> dict[str, Any]:
    """Each benchmark's sentences, table and curves; then what the run rests on."""
    run, rows = board.attrs["run"], records(board)
    own = {name: (name, 3, "") for name in benchmark_scores(board)}
    return {
        "boards": [
            _board(name, about, [row for row in rows if row["benchmark"] == name], _FIGURES | own)
            for name, about in run["benchmarks"].items()
        ],
        "problems": run["problems"],
        "caveats": list(missing_tables(run)),
        "settings": {key: str(run[key]) for key in _SETTINGS if run[key] is not None},
        **{key: run[key] for key in ("versions", "checksums", "references", "bibtex")},
    }


def _board(
    name: str, about: dict[str, Any], rows: list[Row], figures: dict[str, tuple[str, int, str]]
) -> dict[str, Any]:
    scored = [row for row in rows if row["status"] == "ok"]
    used = {key: f for key, f in figures.items() if any(row[key] is not None for row in scored)}
    if all(row["n_test"] == row["n_scored"] for row in scored):
        used = {key: f for key, f in used.items() if key not in ("n_test", "rms_test")}
    meanings = "; ".join(f"{header}: {meaning}" for header, _, meaning in used.values() if meaning)
    return {
        "name": name,
        "opening": [f"{about['heading']}.", *about["notes"], *verdict(scored, about)],
        "closing": list(remarks(rows, {})),
        "key": f"=: cannot be told from the leader; -: not ranked; {meanings}.",
        "headers": ["rank", "model", "learner", *(header for header, _, _ in used.values())],
        # A cell is its text and the value that it sorts by.
        "rows": [
            [[place(row), row["rank"]], [row["model"]] * 2, [row["learner"]] * 2]
            + [[number(row[key], digits), row[key]] for key, (_, digits, _) in used.items()]
            for row in scored
        ],
        "curves": [
            {"name": row_name(row), "n": row["n_test"], "ranked": bool(row["rank"]), "steps": steps}
            for row in scored
            if (steps := row["by_distance"])
        ],
    }
