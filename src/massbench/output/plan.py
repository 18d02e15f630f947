"""A plan of measurements for people to read."""

from collections.abc import Iterator

from massbench.analysis.planning import Plan
from massbench.errors import counted
from massbench.output.captioned import TextColumn, captioned, json_with, measurement, nuclide_column
from massbench.output.record import run_of
from massbench.output.text import check_format, number, records, require_whole, to_csv

_FEW = 6  # so many quantities of a target are listed one by one
_LITTLE = 0.0005  # a share that is shown as 0.0%


def format_plan(plan: Plan, format: str = "table", *, width: int = 100) -> str:
    """A result of `plan` as the text that the command prints.

    Parameters
    ----------
    plan : Plan
        What `plan` gave.
    format : {"table", "markdown", "latex", "csv", "json"}
        CSV has the chosen nuclides alone. JSON also has every target and candidate.
    width : int
        The characters that a line of ``"table"`` may have.

    Returns
    -------
    str
    """
    require_whole(plan, Plan)
    format = check_format(format)
    if format == "csv":
        # As objects they keep every digit. Nine decimals of a MeV² would round many to zero.
        return to_csv(plan.measurements.astype({"gain": object, "gain_alone": object}))
    if format == "json":
        return json_with(plan.measurements, targets=plan.targets, candidates=plan.candidates)
    rows, variance = records(plan.measurements), (plan.targets["sigma"] ** 2).mean()
    columns = [
        nuclide_column(rows, format),
        TextColumn("distance", [number(row["distance"], 0) for row in rows], "Distance"),
        TextColumn(
            "predicted", [measurement(r["mass_excess"], r["sigma"]) for r in rows], "Predicted"
        ),
        TextColumn("known to", [number(row["measured_sigma"]) for row in rows], "Known to"),
        TextColumn("alone", [f"{row['gain_alone'] / variance:.1%}" for row in rows], "Alone"),
        TextColumn("in turn", [f"{row['share']:.1%}" for row in rows], "In turn"),
        TextColumn(
            "target sigma", [_sigma(row["target_sigma"]) for row in rows], r"Target $\sigma$"
        ),
    ]
    return captioned(plan_heading(plan), [columns], _notes(plan), format, width)


def plan_heading(plan: Plan) -> str:
    """What is measured, for what, and what it brings."""
    run, last = run_of(plan.measurements), plan.measurements.iloc[-1]
    size = f"rms sigma over {len(plan.targets)} values" if len(plan.targets) > 1 else "sigma"
    return (
        f"Target: {run['target']}. With {counted(len(plan.measurements), 'mass', 'masses')} "
        f"measured to {run['precision']:g} MeV, its {size} falls from "
        f"{_sigma(last['target_sigma_before'])} to {_sigma(last['target_sigma'])} MeV."
    )


def _notes(plan: Plan) -> Iterator[str]:
    run = run_of(plan.measurements)
    if 1 < len(plan.targets) <= _FEW:
        each = (
            f"{run['observables'][row['observable']]} of {row['nuclide']} from "
            f"{_sigma(row['sigma'])} to {_sigma(row['sigma_after'])}"
            for row in records(plan.targets)
        )
        yield f"One by one: {'; '.join(each)}."
    if (idle := plan.measurements["share"] < _LITTLE).any():
        yield (
            f"From {plan.measurements['nuclide'][idle].iloc[0]} on they add next to nothing. For "
            "other ways to the target, limit the candidates."
        )
    elif len(plan.measurements) < min(run["count"], len(plan.candidates)):
        yield "No further candidate would add anything."
    yield (
        f"Chosen among {counted(len(plan.candidates), 'candidate')}: {run['candidates']}. "
        f"Uncertainties are those of {run['model']}, trained on {run['data']}."
    )
    key = (
        "Alone, in turn: the share of the target's variance that a measurement removes by itself, "
        "and after those above it. Distance: neutrons from a measured isotope. Predicted: the mass "
        "excess in MeV, with its sigma in the last digits."
    )
    if plan.measurements["measured_sigma"].notna().any():
        key += " Known to: the sigma of its present measurement."
    yield key


def _sigma(value: float) -> str:
    return number(value, 3 + (value < 0.01))
