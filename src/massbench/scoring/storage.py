"""Whole boards in the result cache, so that a repeated run neither reads nor ranks each row."""

import json
from dataclasses import replace

import numpy as np

from massbench.running import cache
from massbench.scoring.board import Row, RowErrors, Summary
from massbench.scoring.columns import STANDARD, observable_metrics
from massbench.scoring.notes import Status
from massbench.scoring.scores import Scorer


def identity(scorer: Scorer) -> str | None:
    """All but the rows that a board depends on; None if it runs a plugin's scores."""
    trial, work = scorer.trial, scorer.work
    ours = {*STANDARD, *(metric.name for o in work.asked for metric in observable_metrics(o))}
    if not ours.issuperset(scorer.columns):
        return None
    return repr(
        (
            (work.identity, trial.cases.checksum, list(trial.curve)),
            (trial.min_coverage, trial.has_truth, trial.known_as),
            trial.by_distance or trial.distance is not None,
            trial.truth and trial.truth.family,
            trial.estimates and (trial.estimates.label, trial.estimates.masses.checksum),
            [grouping.name for grouping in scorer.groupings],
        )
    )


def store(key: str | None, rows: list[Row], summary: Summary) -> None:
    """Keep a board, unless a row failed, which may not happen again."""
    errors = [row.errors for row in rows if row.errors]
    if not key or not errors or any(row.status is Status.FAILED for row in rows):
        return
    text = json.dumps({"rows": [row.record() for row in rows], "summary": summary.record()})
    width = errors[0].error.shape[1]
    offered = [np.isfinite(e.sigma).any() for e in errors]
    sigma = [e.sigma for e, has in zip(errors, offered, strict=True) if has]
    arrays = {
        "text": np.frombuffer(text.encode(), np.uint8),
        "error": np.concatenate([e.error for e in errors]),
        "sigma": np.concatenate([np.empty((0, width)), *sigma]),
        "has_sigma": np.array(offered),
        "scored": np.array([e.scored for e in errors]),
    }
    cache.store(key, arrays)


def load(key: str | None, scorer: Scorer) -> tuple[list[Row], Summary] | None:
    """The stored board, if there is one."""
    if not key or (arrays := cache.load(key)) is None:
        return None
    document = json.loads(arrays["text"].tobytes())
    rows = [Row.from_record(record, scorer.columns) for record in document["rows"]]
    scored_rows = [i for i, row in enumerate(rows) if row.status is Status.OK]
    errors, sigmas = arrays["error"], arrays["sigma"]
    for i, has_sigma, scored in zip(
        scored_rows, arrays["has_sigma"], arrays["scored"], strict=True
    ):
        seeds = rows[i].scores["seeds"]
        error, errors = errors[:seeds], errors[seeds:]
        sigma = np.broadcast_to(np.nan, error.shape)
        if has_sigma:
            sigma, sigmas = sigmas[:seeds], sigmas[seeds:]
        rows[i] = replace(rows[i], errors=RowErrors(scorer.trial.cases, error, sigma, scored))
    return rows, Summary.from_record(document["summary"])
