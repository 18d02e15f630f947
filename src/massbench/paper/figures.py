"""The paper's eight figures. Where one shows single nuclei, XGBoost is that of seed 0."""

from collections.abc import Callable, Iterable

import numpy as np
from matplotlib.figure import Figure

from massbench.output.plots.canvas import Canvas
from massbench.output.plots.distance import DISTANCE, add_steps, frame_steps
from massbench.output.plots.nuclide_chart import NuclideChart, NuclideValues
from massbench.output.plots.quantities import ColourScale, Quantity
from massbench.output.plots.residuals import residual_chains, residual_charts, residual_scatter
from massbench.output.plots.style import COLOURS
from massbench.output.summary import grouped
from massbench.paper.bars import Bar, draw_bars
from massbench.paper.numbers import central
from massbench.paper.study import TABLES, Study
from massbench.physics.arrays import Bools, Floats
from massbench.predictions.selection import Chain, Constant
from massbench.scoring.statistics import rms

_FETCH = "To get what is missing: massbench fetch."


def _residuals(study: Study) -> dict[str, Floats]:
    return {"BW2": study.bw2, "XGBoost": study.xgboost[0]}


def _trained(study: Study) -> str:
    size = study.learning.sum()
    return f"Measurements: {study.edition}. Trained on its {size} learning nuclei; XGBoost: seed 0."


def _chart(study: Study) -> Figure:
    measured = study.measured
    return residual_charts(_residuals(study), measured, measured, study.edition, [_trained(study)])


def _scatter(study: Study) -> Figure:
    residuals = {name: values[study.learning] for name, values in _residuals(study).items()}
    return residual_scatter(
        residuals, study.measured.where(study.learning), "ZN", [_trained(study)]
    )


def _chains(constant: Constant) -> Callable[[Study], Figure]:
    chains = [Chain(constant, 50), Chain(constant, 82)]
    return lambda study: residual_chains(
        _residuals(study), study.measured, chains, [_trained(study)]
    )


def _bars(study: Study, names: Iterable[str], sets: dict[str, Bools]) -> Figure:
    tables = [study.tables[name] for name in names]
    errors = {table.title: table.errors[None] for table in tables}
    errors |= {"BW2": study.bw2[None], "XGBoost": study.xgboost}

    def bar(values: Floats, chosen: Bools) -> Bar:
        chosen = chosen & np.isfinite(values[0])
        return (rms(values[:, chosen]), int(chosen.sum())) if chosen.any() else None

    groups = {name: [bar(e, chosen) for e in errors.values()] for name, chosen in sets.items()}
    notes = [f"Against {study.edition}, each on the n nuclei that it covers."]
    notes.append(f"XGBoost: the mean of {len(study.xgboost)} seeds.")
    notes += grouped((table.title, "; ".join(table.caveats)) for table in tables if table.caveats)
    notes += [_FETCH for table in tables if table.model.partial or not table.model.available]
    return draw_bars(list(errors), groups, notes)


def _all_models(study: Study) -> Figure:
    return _bars(study, TABLES, {"learning and testing sets": np.ones_like(study.learning)})


def _sets(study: Study) -> Figure:
    sets = {"learning set": study.learning, "testing set": ~study.learning}
    return _bars(study, ("rmf", "unedf1"), sets)


def _starred(study: Study) -> list[str]:
    lacks = [f"Here {caveat}. {_FETCH}" for caveat in study.truth_caveats]
    return [*lacks, f"*: trained on {study.truth_title} at the nuclei measured in {study.edition}."]


def _extrapolation(study: Study) -> Figure:
    errors = {"XGBoost*": study.xgboost_star[0], "BW2*": study.bw2_star}
    charts = [NuclideValues(name, study.truth.z, study.truth.n, e) for name, e in errors.items()]
    quantity = Quantity(f"{study.truth_title} − predicted mass (MeV)", ColourScale.SIGNED)
    notes = [*_starred(study), "XGBoost*: seed 0."]
    chart = NuclideChart(charts, study.measured, study.edition)
    chart.colour(quantity)
    return chart.finish(notes)


def _distance(study: Study) -> Figure:
    steps, bw2, xgboost = study.rms_by_distance()
    canvas = Canvas([3.3])
    (axes,) = canvas.axes
    curves = {"BW2*": bw2, "XGBoost*": xgboost.mean(axis=0)}
    legend = {
        name: add_steps(axes, name, dict(zip(steps.tolist(), values.tolist(), strict=True)), index)
        for index, (name, values) in enumerate(curves.items())
    }
    axes.fill_between(steps, *central(xgboost), color=COLOURS[1], alpha=0.25, linewidth=0)
    frame_steps(axes)
    axes.set_ylim(bottom=0)
    canvas.label(axes, DISTANCE, "Rms deviation (MeV)", f"Against {study.truth_title}")
    test = study.far.test
    notes = [*_starred(study), f"{len(test)} nuclei with {test.z.min()} ≤ Z ≤ {test.z.max()}."]
    notes.append(f"XGBoost*: the mean and central 95% of {len(xgboost)} seeds.")
    return canvas.finish(notes, legend)


FIGURES: dict[str, Callable[[Study], Figure]] = {
    "fig1-residual-charts": _chart,
    "fig2-residuals-against-z-and-n": _scatter,
    "fig3-isotopes": _chains(Constant.Z),
    "fig4-isotones": _chains(Constant.N),
    "fig5-rms": _all_models,
    "fig6-learning-and-testing": _sets,
    "fig7-extrapolation-charts": _extrapolation,
    "fig8-distance": _distance,
}
