"""An assessment of new masses for people to read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeAlias

import pandas as pd

from massbench.analysis.assessment import Assessment
from massbench.analysis.changes import NEAR
from massbench.errors import counted, unknown
from massbench.output.assessment_notes import by_model, mass_notes
from massbench.output.captioned import (
    TextColumn,
    captioned,
    json_with,
    measurement,
    nuclide_column,
    signed,
)
from massbench.output.record import run_of
from massbench.output.text import (
    Latex,
    check_format,
    escape,
    number,
    prose,
    records,
    require_whole,
    to_csv,
)

_Row: TypeAlias = Mapping[str, Any]
_LEADING = 5  # of the neighbours, by each measure
_MARKS = {True: "", False: "*", None: "?"}


class Unit(StrEnum):
    """The unit of the tables that people read. CSV and JSON are always in MeV."""

    MEV = "MeV"
    KEV = "keV"

    @classmethod
    def parse(cls, name: str) -> "Unit":
        """The unit of this name, in any case."""
        for unit in cls:
            if unit.lower() == str(name).lower():
                return unit
        raise unknown("unit", str(name), cls)


def format_assessment(
    assessment: Assessment, format: str = "table", *, unit: str = "MeV", width: int = 100
) -> str:
    """A result of `assess` as the text that the command prints.

    Parameters
    ----------
    assessment : Assessment
        What `assess` gave.
    format : {"table", "markdown", "latex", "csv", "json"}
        CSV has the table of masses alone. JSON has every column of every table.
    unit : {"MeV", "keV"}
        For all formats but CSV and JSON, which are in MeV.
    width : int
        The characters that a line of ``"table"`` may have.

    Returns
    -------
    str
    """
    require_whole(assessment, Assessment)
    tables = Tables(assessment, check_format(format), Unit.parse(unit), width)
    if tables.format == "csv":
        return to_csv(assessment.masses)
    if tables.format == "json":
        parts = ("predictions", "observables", "neighbours")
        return json_with(assessment.masses, **{part: getattr(assessment, part) for part in parts})
    return "\n\n".join([tables.masses(), tables.observables(), tables.neighbours()])


@dataclass(frozen=True)
class Tables:
    """The three tables of an assessment, each with its caption and notes."""

    assessment: Assessment
    format: str
    unit: Unit
    width: int = 100

    def masses(self) -> str:
        """The new masses, the previous ones and the predictions."""
        rows, data = records(self.assessment.masses), self.assessment.data.label
        previous = [self._value(row, "previous") for row in rows]
        groups = [
            [nuclide_column(rows, self.format)],
            [
                TextColumn(
                    "new", [self._with_error(r["mass_excess"], r["sigma"]) for r in rows], "New"
                ),
                TextColumn(data, previous),
                *self._shift(rows, "shift"),
                TextColumn("gain", [_factor(row["precision_gain"]) for row in rows], "Gain"),
            ],
            *(self._model(str(name), records(own)) for name, own in by_model(self.assessment)),
        ]
        caption = (
            f"Mass excesses of {run_of(self.assessment.masses)['file']} in {self.unit}, with one "
            "standard deviation (sigma) in the last digits."
        )
        key = (
            f"Shift: new less {data}; negative is more bound. Miss: new less predicted. In sigma: "
            "over both uncertainties in quadrature. Gain: the old uncertainty over the new."
        )
        if any("#" in cell for cell in previous):
            key += " #: an estimate."
        notes = [key, *mass_notes(self.assessment)]
        return captioned(caption, groups, notes, self.format, self.width)

    def observables(self) -> str:
        """The values that change, of those that now rest on measurements alone."""
        frame, run = self.assessment.observables, run_of(self.assessment.masses)
        rows = records(frame[~frame["after_estimated"]])
        notes = ["#: rests on an estimate. Uncertainties take the masses as independent."]
        if hidden := int(frame["after_estimated"].sum()):
            more = f"{counted(hidden, 'further value')} that change but still rest on an estimate."
            notes = [f"Not shown: {more}", *notes]
        if not rows:
            return self._line("No observable that rests on measured masses alone changes.")
        symbols = [run["observables"][row["observable"]] for row in rows]
        latex = self.format == "latex"
        names = [Latex(f"${s['latex']}$") if latex else s["label"] for s in symbols]
        columns = [
            TextColumn("quantity", names, "Quantity", right=False),
            nuclide_column(rows, self.format),
            TextColumn(run["data"], [self._value(row, "before") for row in rows]),
            TextColumn("now", [self._value(row, "after") for row in rows], "Now"),
            *self._shift(rows, "shift"),
        ]
        caption = f"Observables that the new masses change, in {self.unit}."
        return captioned(caption, [columns], [" ".join(notes)], self.format, self.width)

    def neighbours(self) -> str:
        """The predictions that move or tighten most."""
        frame = self.assessment.neighbours
        rows = records(leading_neighbours(frame))
        if not rows:
            return self._line("No prediction of an unmeasured neighbour changes.")
        tighter = [r["tightening"] for r in rows]
        columns = [
            nuclide_column(rows, self.format),
            TextColumn("before", [self._value(row, "before") for row in rows], "Before"),
            TextColumn("after", [self._value(row, "after") for row in rows], "After"),
            *self._shift(rows, "shift"),
            TextColumn(
                "tighter by", ["" if t is None else f"{t:z.0%}" for t in tighter], "Tighter by"
            ),
        ]
        caption = (
            f"Mass excesses that {rows[0]['model']} predicts, in {self.unit}, before and after it "
            f"is trained on the new masses: of {len(frame)} unmeasured nuclides within {NEAR} "
            "protons and neutrons, those that tighten or move most."
        )
        notes = []
        if any(ratio is not None for ratio in tighter):
            notes.append("In sigma: over the uncertainty before.")
        return captioned(caption, [columns], notes, self.format, self.width)

    def _model(self, name: str, rows: Sequence[_Row]) -> list[TextColumn]:
        values = [self._value(row, "predicted") for row in rows]
        marked = [v and v + _MARKS[row["blind"]] for v, row in zip(values, rows, strict=True)]
        title = run_of(self.assessment.masses)["titles"][name]
        return [
            TextColumn(name, marked, escape(title, "latex")),
            *self._shift(rows, "deviation", "miss"),
        ]

    def _shift(self, rows: Sequence[_Row], name: str, header: str = "shift") -> list[TextColumn]:
        def cell(shift: float | None) -> str:
            # Penning traps move a mass by a few keV, where the next digit counts.
            fine = shift is not None and abs(shift) < 0.01
            return signed(shift and shift * self._scale, 3 * (self.unit is Unit.MEV) + fine)

        ratios = [signed(row.get(f"{name}_in_sigma"), 1) for row in rows]
        return [
            TextColumn(header, [cell(row[name]) for row in rows], header.title()),
            TextColumn("in sigma", ratios, r"in $\sigma$"),
        ]

    def _value(self, row: _Row, name: str) -> str:
        mark = "#" if row.get(f"{name}_estimated") else ""
        return self._with_error(row[name], row[f"{name}_sigma"]) + mark

    def _with_error(self, value: float | None, sigma: float | None) -> str:
        return measurement(value, sigma, self._scale)

    @property
    def _scale(self) -> int:
        return 1000 if self.unit is Unit.KEV else 1

    def _line(self, text: str) -> str:
        return prose([text], self.format, self.width)


def leading_neighbours(frame: pd.DataFrame) -> pd.DataFrame:
    """Those that tighten most, and those that move most, in the frame's order."""
    moved = frame["shift"].abs().loc[lambda shift: shift > 0].nlargest(_LEADING)
    tightened = frame["tightening"].loc[lambda share: share > 0].nlargest(_LEADING)
    return frame.loc[moved.index.union(tightened.index)]


def _factor(value: float | None) -> str:
    return "" if value is None else number(value, 0 if value >= 10 else 1 if value >= 1 else 2)
