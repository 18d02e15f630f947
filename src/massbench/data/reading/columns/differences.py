"""Which columns hold measured separation energies and Q values, in a file with no masses."""

from dataclasses import dataclass

import numpy as np

from massbench.data.reading.columns.masses import best_fit, is_ours, possible_masses
from massbench.data.reading.columns.nuclides import Identity, options
from massbench.data.reading.layout import QUANTITIES
from massbench.data.reading.notation.units import MEV
from massbench.data.reading.sheets.sheet import Sheet
from massbench.physics.observables import DIFFERENCES, Observable

_LARGEST = 70
"""No separation energy or Q value is as many MeV as this."""


@dataclass(frozen=True)
class DifferenceColumn:
    """A column, the observable that it holds, and its unit."""

    column: int
    observable: Observable
    unit: str


def find_differences(sample: Sheet, identities: list[Identity]) -> list[DifferenceColumn]:
    """The columns of differences. Beside masses there are none, since they would count twice."""
    source, layout = sample.source, sample.source.layout
    stated = sample.stated("difference")
    if (stated is not None or layout.observable) and not source.measurements:
        raise source.error("a model's table holds masses: differences are read as measurements")
    if not source.measurements or layout.columns.keys() & QUANTITIES:
        return []
    columns = _named(sample, identities) if stated is None else [stated]
    if not columns and layout.observable:
        numeric = [c for c in sample.having("", "mass", "other") if sample.is_numeric(c)]
        ways = [
            {"difference": sample.option(c)} for c in numeric if c not in identities[0].values()
        ]
        raise source.error(f"name the column of {layout.observable}: {source.choices(ways[:3])}")
    if columns and len(identities) > 1:
        orders = source.choices(options(sample, identity) for identity in identities)
        raise source.error(f"say which columns name the nuclides: {orders}")
    found = [_described(sample, column) for column in columns]
    if len({each.observable.name for each in found}) < len(found):
        ways = [{"difference": sample.option(column)} for column in columns]
        raise source.error(
            f"several columns hold the same difference: choose {source.choices(ways)}"
        )
    return found


def _named(sample: Sheet, identities: list[Identity]) -> list[int]:
    named = [c for c in sample.having("difference") if sample.meaning(c).origin != "model"]
    named = [column for column in named if sample.is_numeric(column)]
    if sample.source.layout.observable:
        return [c for c in named if sample.source.layout.observable in sample.meaning(c).quantities]
    ours = [column for column in named if is_ours(sample.meaning(column))]
    free = possible_masses(sample, identities[0]) if named else []
    masses = [fit for column in free if (fit := best_fit(sample, identities, column))]
    if ours and masses and all(sample.meaning(fit.column).origin == "evaluation" for fit in masses):
        ways = [{"difference": sample.option(ours[0])}, masses[0].options(sample)]
        raise sample.source.error(
            f"{sample.title(ours[0])} or {sample.title(masses[0].column)} could be the"
            f" measurements: choose {sample.source.choices(ways)}"
        )
    return (
        [] if any(sample.meaning(fit.column).origin != "model" for fit in masses) else ours or named
    )


def _described(sample: Sheet, column: int) -> DifferenceColumn:
    source, said = sample.source, sample.meaning(column)
    name = source.layout.observable or next((q for q in said.quantities if q in DIFFERENCES), None)
    if name is None:
        raise source.error(
            f"say which of {', '.join(DIFFERENCES)} is in {sample.title(column)},"
            f" as in {source.typed(observable=next(iter(DIFFERENCES)))}"
        )
    size = np.nan_to_num(np.abs(sample.numbers(column).values)).max()
    unit = source.layout.unit or said.unit or ("keV" if size > _LARGEST else "MeV")
    largest = size * MEV[unit]
    if source.layout.guard != "off" and not _LARGEST / 1000 < largest < _LARGEST:
        other = "keV" if size > _LARGEST else "MeV"
        raise source.error(
            f"read in {unit}, {sample.title(column)} reaches {largest:g} MeV: if it is in {other},"
            f" use {source.typed(unit=other)}; if not, {source.typed(guard='off')}"
        )
    return DifferenceColumn(column, DIFFERENCES[name], unit)
