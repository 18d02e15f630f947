"""What the paper states, beside what we find."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from massbench.output.record import with_run
from massbench.paper.study import STAND_IN, Study, Table
from massbench.paper.text import NO_FIGURE, NOT_REPRODUCED, NOT_TESTED, REPRODUCED
from massbench.physics.arrays import Floats
from massbench.scoring.statistics import rms, rms_by_seed

Row = dict[str, Any]

COEFFICIENTS = (
    *("16.4881", "-25.5527", "-0.7612", "-32.6042", "11.0820", "1.7035"),
    *("-61.3448", "61.3608", "13.3012", "-2.0069", "0.1566"),
)
ABOVE_ONE_MEV = ("rmf", "unedf1")
CLOSE = 2.0  # MeV

_TEXT, _NUMBER = "object", "float64"
_COLUMNS = {
    "quantity": _TEXT,
    "paper": _NUMBER,
    "paper_decimals": "Int64",
    "paper_words": _TEXT,
    **dict.fromkeys(("ours", "spread", "low", "high", "seed_0"), _NUMBER),
    "n": "Int64",
    **dict.fromkeys(("verdict", "note"), _TEXT),
}


def comparison(study: Study) -> pd.DataFrame:
    """The rows, with the record of the run."""
    rows = [*_fits(study), *_tables(study), *_extrapolation(study)]
    frame = pd.DataFrame(
        {
            name: pd.Series([row.get(name) for row in rows], dtype=dtype)
            for name, dtype in _COLUMNS.items()
        }
    )
    models = [table.model for table in study.tables.values()]
    wanting = {m.name: m.remedy for m in models if m.partial or not m.available}
    return with_run(frame, study.record | {"downloads": wanting})


def central(values: Floats) -> tuple[Floats, Floats]:
    """The ends of the central 95% of the seeds, which run along the first axis."""
    low, high = np.quantile(values, [0.025, 0.975], axis=0)
    return low, high


def exact(quantity: str, stated: str, ours: float, n: int | None = None) -> Row:
    """Reproduced if ours rounds to every digit that the paper prints."""
    row = _stated(quantity, stated) | {"ours": ours, "n": n}
    return row | _verdict(f"{ours:.{row['paper_decimals']}f}" == stated)


def seeded(quantity: str, stated: str, values: Floats, n: int | None = None) -> Row:
    """Reproduced if the paper's figure lies within the central 95% of the seeds."""
    row = _summary(quantity, stated, values, n)
    row |= _verdict(row["low"] <= row["paper"] <= row["high"])
    if row["verdict"] != REPRODUCED:
        side = "below" if row["paper"] < row["low"] else "above"
        beyond = values <= row["paper"] if side == "below" else values >= row["paper"]
        row["note"] = f"the paper's figure is {side} the central 95%; "
        row["note"] += f"{beyond.sum()} of {len(values)} seeds reach it"
    return row


def _stated(quantity: str, text: str) -> Row:
    if text[0].isalpha():
        return {"quantity": quantity, "paper_words": text}
    decimals = len(text.partition(".")[2])
    return {"quantity": quantity, "paper": float(text), "paper_decimals": decimals}


def _summary(quantity: str, stated: str, values: Floats, n: int | None) -> Row:
    low, high = map(float, central(values))
    figures = {"ours": values.mean(), "spread": values.std(ddof=1), "low": low, "high": high}
    return _stated(quantity, stated) | figures | {"seed_0": values[0], "n": n}


def _verdict(holds: bool) -> Row:
    return {"verdict": REPRODUCED if holds else NOT_REPRODUCED}


def _fits(study: Study) -> Iterator[Row]:
    learning, bw2, xgboost = study.learning, study.bw2, study.xgboost
    for i, (stated, ours) in enumerate(zip(COEFFICIENTS, study.coefficients, strict=True), 1):
        yield exact(f"BW2 p{i}", stated, ours)
    size, rest = int(learning.sum()), int((~learning).sum())
    yield exact("learning nuclei", "2386", size)
    yield exact("testing nuclei", "71", rest)
    yield exact("BW2 rms, learning", "1.621", rms(bw2[learning]), size)
    yield exact("BW2 rms, testing", "1.804", rms(bw2[~learning]), rest)
    yield exact("BW2 within 2 MeV", "1945", int((abs(bw2[learning]) <= CLOSE).sum()), size)
    yield seeded("XGBoost rms, all", "0.498", rms_by_seed(xgboost), size + rest)
    yield seeded("XGBoost rms, learning", "0.480", rms_by_seed(xgboost[:, learning]), size)
    yield seeded("XGBoost rms, testing", "0.908", rms_by_seed(xgboost[:, ~learning]), rest)
    close = (abs(xgboost[:, learning]) <= CLOSE).sum(axis=1)
    yield seeded("XGBoost within 2 MeV", "2382", close.astype(np.float64), size)


def _tables(study: Study) -> Iterator[Row]:
    for name, table in study.tables.items():
        known = np.isfinite(table.errors)
        stated = "above 1" if name in ABOVE_ONE_MEV else "about 0.5"
        row: Row = {**_stated(f"{table.title} rms", stated), "verdict": NOT_TESTED}
        if known.any():
            row |= {"ours": rms(table.errors[known]), "n": int(known.sum())}
            if name != STAND_IN:
                row |= _verdict(row["ours"] > 1) if stated == "above 1" else {"verdict": NO_FIGURE}
        yield row | {"note": "; ".join(table.caveats) or None}

    def beaten(table: Table) -> Floats:
        known = np.isfinite(table.errors)
        return np.asarray(rms_by_seed(study.xgboost[:, known]) < rms(table.errors[known]), float)

    papers = [table for name, table in study.tables.items() if name != STAND_IN]
    counts = np.sum([beaten(table) for table in papers if table.model.available], axis=0)
    row = seeded("tables behind XGBoost", str(len(papers)), counts)
    row["note"] = "of the five besides RMF, each on its own nuclei, most of which XGBoost learned"
    if lacking := [table.title for table in papers if not table.model.available]:
        row |= {"verdict": NOT_TESTED, "note": f"{row['note']}; lacks {', '.join(lacking)}"}
    yield row


def _extrapolation(study: Study) -> Iterator[Row]:
    _, bw2, xgboost = study.rms_by_distance()
    size, lower = len(study.far.test), (xgboost < bw2).sum(axis=1)
    steps = seeded("steps XGBoost* < BW2*", "30", lower.astype(np.float64), size)
    steps["note"] = f"below at every step with {(lower == len(bw2)).sum()} of {len(lower)} seeds"
    gap = _summary("BW2* less XGBoost* rms", "about 1", (bw2 - xgboost).mean(axis=1), size)
    gap |= _verdict(round(gap["low"]) == round(gap["high"]) == 1)
    gap["note"] = "the mean over the steps, held to agree if its central 95% rounds to 1"
    for row in (steps, gap):
        if caveats := study.truth_caveats:
            row |= {"verdict": NOT_TESTED, "note": "; ".join(caveats)}
        yield row
