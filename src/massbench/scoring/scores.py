"""The figures of one row."""

from typing import Any

import numpy as np

from massbench.physics.arrays import Bools, Floats, Ints
from massbench.scoring import statistics as stats
from massbench.scoring.outcome import PARAMETER, SCORED_DIFFERENCES, Outcome
from massbench.scoring.trial import Trial


def covered(outcome: Outcome) -> Bools:
    """The test nuclei that a row predicts with every seed."""
    return np.asarray(np.isfinite(outcome["error"]).all(axis=0))


def own_scores(outcome: Outcome, trial: Trial) -> dict[str, Any]:
    """Scores on all the nuclei that the row covers."""
    own = covered(outcome)
    errors, sigma = outcome["error"][:, own], _total_sigma(outcome, trial, own)
    train = outcome["train"]
    row: dict[str, Any] = {
        "seeds": len(errors),
        "n_train": round(train[0, 0] / len(trial.folds)),
        "n_test": errors.shape[1],
        "rms_train": _pooled(train),
        "rms_test": stats.rms(errors),
    }
    if len(trial.folds) == 1:
        tested = np.column_stack([np.full(len(errors), own.sum()), (errors**2).sum(axis=1)])
        row["rms_all"] = _pooled(train + tested)
    for name in SCORED_DIFFERENCES:
        row |= {f"n_{name}": int(outcome[name][0, 0]), f"rms_{name}": _pooled(outcome[name])}
    fitted = {
        k.removeprefix(PARAMETER): v.item() for k, v in outcome.items() if k.startswith(PARAMETER)
    }
    row["parameters"] = fitted or None
    if "loo" in outcome:
        row["rms_loo"] = stats.rms(outcome["loo"][:, own])
    if sigma is not None:
        row["coverage_68"] = float(stats.inside(errors, sigma, stats.Z_68).mean())
        row["coverage_95"] = float(stats.inside(errors, sigma, stats.Z_95).mean())
    if trial.distances is not None:
        row["by_distance"] = _by_distance(trial.distances[own], errors, sigma)
    for name, score in trial.scores.items():
        row[name] = float(np.mean([score(trial.test.where(own), e.copy()) for e in errors]))
    return row


def shown_scores(
    outcome: Outcome, trial: Trial, scored: Bools, resampler: stats.Resampler
) -> dict[str, Any]:
    """Scores on the `scored` nuclei: those of the ranking, where the row covers them."""
    errors, sigma = outcome["error"][:, scored], _total_sigma(outcome, trial, scored)
    low, high = resampler.interval(errors, scored) or (None, None)
    row = {
        "n_scored": errors.shape[1],
        "rms_scored": stats.rms(errors),
        "rms_spread": float(stats.rms_by_seed(errors).std(ddof=1)) if len(errors) > 1 else None,
        "rms_low": low,
        "rms_high": high,
        "mean_error": float(errors.mean()),
        "model_error": stats.model_error(errors, trial.test.sigma[scored]),
    }
    if sigma is not None:
        row["chi2"] = stats.reduced_chi2(errors, sigma)
        row["interval_score"] = stats.interval_score(errors, sigma)
    return row


def _total_sigma(outcome: Outcome, trial: Trial, nuclei: Bools) -> Floats | None:
    if "sigma" not in outcome or np.isnan(outcome["sigma"][:, nuclei]).any():
        return None
    total: Floats = np.hypot(outcome["sigma"][:, nuclei], trial.test.sigma[nuclei])
    return total


def _pooled(tallies: Floats) -> float | None:
    counts, squares = tallies.T
    return float(np.sqrt(squares / counts).mean()) if counts.all() else None


def _by_distance(distances: Ints, errors: Floats, sigma: Floats | None) -> list[dict[str, Any]]:
    steps, step, counts = np.unique(distances, return_inverse=True, return_counts=True)

    def means(values: Floats | Bools) -> Floats:
        return np.array([np.bincount(step, row) / counts for row in values])

    rms = np.sqrt(means(errors**2)).mean(axis=0).tolist()
    coverage = [None] * len(steps)
    if sigma is not None:
        coverage = means(stats.inside(errors, sigma, stats.Z_95)).mean(axis=0).tolist()
    columns = zip(steps.tolist(), counts.tolist(), rms, coverage, strict=True)
    return [dict(zip(("distance", "n", "rms", "coverage_95"), c, strict=True)) for c in columns]
