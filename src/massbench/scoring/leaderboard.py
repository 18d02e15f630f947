"""Fair ranks: rows are compared only on nuclei that all of them cover."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from massbench.physics.arrays import Bools
from massbench.scoring import statistics as stats
from massbench.scoring.eligibility import Entrant
from massbench.scoring.outcome import Outcome
from massbench.scoring.scores import covered, own_scores, shown_scores
from massbench.scoring.trial import Trial

SIGNIFICANCE = 0.05
COPY = 0.05  # MeV: only the truth itself, rounded, extrapolates this well


@dataclass(frozen=True)
class Board:
    """A trial's rows, best first, and what is said of the trial as a whole."""

    rows: list[dict[str, Any]]
    summary: dict[str, Any]


def rank(
    trial: Trial,
    entrants: Sequence[Entrant],
    outcomes: Sequence[Outcome | str | None],
    common: bool,
) -> Board:
    """Score and rank. An outcome is None for a row that was not run, and text for a failure."""
    test = trial.test
    results = {i: o for i, o in enumerate(outcomes) if isinstance(o, dict) and covered(o).any()}
    cover = {i: covered(outcome) for i, outcome in results.items()}
    enough = [i for i in results if common or cover[i].mean() >= trial.min_coverage]
    allowed = [i for i in enough if not entrants[i].standing.bar]
    copies = [
        i for i in allowed if trial.truth and stats.rms(results[i]["error"][:, cover[i]]) < COPY
    ]
    eligible = [i for i in allowed if i not in copies]
    shared = np.ones(len(test), bool)
    for i in enough if common else eligible:
        shared &= cover[i]
    resampler = stats.Resampler(test.z if trial.by_element else np.arange(len(test)))

    rows: list[dict[str, Any]] = []
    for i, (entrant, outcome) in enumerate(zip(entrants, outcomes, strict=True)):
        status, notes, figures = entrant.status, list(entrant.notes), {}
        if i in results:
            scored = shared if shared.any() and cover[i][shared].all() else cover[i]
            figures = own_scores(results[i], trial)
            figures |= shown_scores(results[i], trial, scored, resampler)
            if i not in enough:
                notes.insert(0, f"covers {cover[i].sum()} of {len(test)} test nuclei")
            elif i in copies:
                notes.insert(0, "a copy of the truth")
            elif not shared.any():
                notes.insert(0, "the chosen rows share no test nucleus")
        elif isinstance(outcome, str):
            status, notes = "failed", [outcome]
        elif outcome is not None:
            status, notes = "skipped", ["covers no test nucleus"]
        names = {"model": entrant.model.name, "learner": entrant.learner.name}
        verdict = {"status": status, "note": "; ".join(notes) or None, "rank": None}
        rows.append(names | verdict | {"seen_test": entrant.standing.seen} | figures)

    order = sorted(eligible if shared.any() else [], key=lambda i: rows[i]["rms_scored"])
    figures_in_order = [rows[i]["rms_scored"] for i in order]
    for i in order:
        errors, leaders = (results[j]["error"][:, shared] for j in (i, order[0]))
        p_value = None if i == order[0] else resampler.p_value(errors, leaders, shared)
        rows[i] |= {
            "rank": figures_in_order.index(rows[i]["rms_scored"]) + 1,
            "n_ranked": rows[i]["n_scored"],
            "rms_ranked": rows[i]["rms_scored"],
            "p_value": p_value,
            "tied_with_leader": p_value is None or p_value >= SIGNIFICANCE,
        }
    summary = {
        "n_test": len(test),
        "n_ranked": int(shared.sum()) if order else None,
        "rms_experimental": stats.rms(test.sigma[shared]) if order else stats.rms(test.sigma),
        "reference": _reference(trial, shared, results[order[0]]) if order else None,
    }
    rows.sort(key=lambda row: (row["rank"] or np.inf, row.get("rms_scored", np.inf)))
    return Board(rows, summary)


def _reference(trial: Trial, shared: Bools, leader: Outcome) -> dict[str, Any] | None:
    """The evaluators' own forecast, with the leader's figure on the same nuclei."""
    if trial.estimates is None:
        return None
    test = trial.test
    errors = trial.estimates.masses.at(test.z, test.n) - test.binding_energy
    both = shared & np.isfinite(errors)
    if not both.any():
        return None
    return {
        "name": trial.estimates.label,
        "n": int(both.sum()),
        "rms": stats.rms(errors[both]),
        "mean_error": float(errors[both].mean()),
        "rms_leader": stats.rms(leader["error"][:, both]),
    }
