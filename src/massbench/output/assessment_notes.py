"""What a reader of an assessment must be told: above all, which predictions are not blind."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from massbench.analysis.assessment import Assessment
from massbench.errors import listed


def blindness(assessment: Assessment) -> Iterator[str]:
    """What each model knew of the nuclides that it predicts."""
    for name, rows in by_model(assessment):
        rows = rows.dropna(subset="predicted")
        if len(held_out := rows[rows["held_out"]]):
            yield f"To predict {_names(held_out)}, {name} was trained without the file's nuclides."
        if len(seen := rows[rows["fitted_tables"] != ""]):
            tables = list(dict.fromkeys(" ".join(seen["fitted_tables"]).split()))
            part = name if tables == [name] else f"tables within {name} ({', '.join(tables)})"
            yield f"* Not blind: an earlier measurement of {_names(seen)} was known to {part}."
        if len(unsure := rows[rows["blind"].isna()]):
            yield f"? Perhaps not blind: it is not known whether {name} had {_names(unsure)}."


def mass_notes(assessment: Assessment) -> Iterator[str]:
    """The notes under the table of masses."""
    masses, data = assessment.masses, assessment.data.label
    if len(derived := masses[masses["from_difference"]]):
        yield f"From a measured difference and a known mass: {_names(derived)}."
    if len(kept := masses[~masses["adopted"]]):
        yield f"{data} is as good or better for {_names(kept)}, so nothing changes there."
    yield from blindness(assessment)
    for name, rows in by_model(assessment):
        if len(missing := rows[rows["predicted"].isna()]):
            yield f"{name} has no mass for {_names(missing)}."


def by_model(assessment: Assessment) -> Iterator[tuple[Any, pd.DataFrame]]:
    """Each model's name and predictions, in the order that they were asked for."""
    return iter(assessment.predictions.groupby("model", sort=False))


def _names(rows: pd.DataFrame) -> str:
    return listed(rows["nuclide"].tolist())
