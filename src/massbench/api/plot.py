"""Figures of models and measurements. Those of leaderboards are in `output.plots.boards`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np
from matplotlib.figure import Figure

from massbench.api.arguments import as_list
from massbench.api.predict import Models, parse_chain
from massbench.api.sources import DEFAULT_LEARNER, SourceOptions, mass_sources
from massbench.data.datasets import DataSpec, load_dataset
from massbench.discovery.choosing import find
from massbench.errors import InputError
from massbench.models.interfaces import Learner, Model
from massbench.output.plots import sources as parts
from massbench.output.plots.nuclide_chart import NuclideChart, NuclideValues
from massbench.output.plots.quantities import (
    ENERGIES,
    MASSES,
    MOST_CURVES,
    NUMBERS,
    OBSERVABLES,
    Quantity,
    Scale,
)
from massbench.output.plots.residuals import residual_chains, residual_charts, residual_scatter
from massbench.output.plots.series import Panel, Series, draw_series
from massbench.output.plots.style import literal
from massbench.physics.arrays import Floats
from massbench.predictions.source import MassSource
from massbench.progress import log

Learners = str | Learner | Sequence[str | Learner] | None
Limits = tuple[float, float] | None

MOST_CHAINS = 6


def plot_residuals(
    models: Models = None,
    learners: Learners = None,
    *,
    against: str | Sequence[str] | None = None,
    chains: str | Sequence[str] | None = None,
    new: DataSpec | None = None,
    limits: Limits = None,
    **options: Unpack[SourceOptions],
) -> Figure:
    """Measured less predicted masses: on the chart, `against` Z, N or A, or along `chains`.

    The measurements are those of `data`, which the models are trained on, or else those of `new`.
    """
    if sum(map(bool, (against, chains, limits))) > 1:
        raise InputError("give one of --against, --chain and --limits, which is for the chart")
    axes = list(dict.fromkeys(_named("axis", name, list(NUMBERS)) for name in as_list(against)))
    along = list(dict.fromkeys(map(parse_chain, as_list(chains))))
    if len(along) > MOST_CHAINS:
        raise InputError(f"a figure holds {MOST_CHAINS} chains at most, not {len(along)}")
    _check_limits(limits)
    later = None if new is None else load_dataset(new)
    sources = _sources(models, learners, options)
    data, train = sources[0].data, sources[0].train
    measured = parts.new_masses(data, later).measured() if later else train
    residuals = {source.name: parts.residuals(source, measured) for source in sources}
    for name, values in residuals.items():
        if np.isnan(values).all():
            lack = f"is new in {later.label}" if later else f"is measured in {data.label}"
            raise InputError(f"{name} has no nucleus with Z, N >= 8 that {lack}")

    notes = list(parts.source_notes(sources))
    if later:
        again = train.holds(measured.z, measured.n).sum()
        notes.append(f"Measurements: {len(measured)} of {later.label};")
        notes.append(f"{again or 'none'} of these nuclei are measured in {data.label}.")
    else:
        notes.append(f"Measurements: {data.label}, Z, N ≥ 8.")
        if any(map(parts.is_trained, sources)):
            notes.append("Residuals on training data show the fit, not the error of a prediction.")
    if along:
        return residual_chains(residuals, measured, along, notes)
    if axes:
        return residual_scatter(residuals, measured, axes, notes)
    return residual_charts(residuals, measured, train, data.label, notes, limits)


def plot_chart(
    observable: str = "s2n",
    models: Models = None,
    learners: Learners = None,
    *,
    reference: str | Model | None = None,
    limits: Limits = None,
    **options: Unpack[SourceOptions],
) -> Figure:
    """A column of `predict` on the chart, or its difference from a `reference` model's."""
    observable = _named("observable", observable, list(OBSERVABLES if not reference else ENERGIES))
    quantity = OBSERVABLES[observable]
    _check_limits(limits, positive=quantity.scale is Scale.LOG)
    sources = _sources(models, learners, options)
    base = _reference(reference, sources, options) if reference else None
    if base:
        quantity = Quantity(f"Difference in {_lower(ENERGIES[observable])} (MeV)", Scale.SIGNED)
    zero = parts.modelled(base, observable) if base else None

    charts = []
    for source in [s for s in sources if s is not base] or sources:
        own = parts.modelled(source, observable)
        values = own.values - (zero.at(own.z, own.n)[0] if zero else 0)
        if np.isnan(values).all():
            hint = ": use blend, or --learner gp" * (quantity.scale in (Scale.LOG, Scale.SHARE))
            shared = f" where {base.name} has" if base else ""
            raise InputError(f"{source.name} has no {observable}{shared}{hint}")
        title = source.name + (f" − {base.name}" if base else "")
        charts.append(NuclideValues(title, own.z, own.n, values))
    data = sources[0].data
    measured = data.masses.without_estimates()
    notes = parts.source_notes([*sources, *filter(None, [base])])
    chart = NuclideChart(charts, measured, data.label)
    chart.colour(quantity, limits)
    return chart.finish(notes)


def plot_chain(
    chain: str,
    models: Models = None,
    learners: Learners = None,
    *,
    observable: str = "mass_excess",
    reference: str | Model | None = None,
    new: DataSpec | None = None,
    span: Limits = None,
    **options: Unpack[SourceOptions],
) -> Figure:
    """Models, with their 1σ bands, and measurements along `Sn`, `Z=50`, `N=82` or `A=132`.

    Masses are drawn less those of `reference`: the first model by default, or "none". `new`
    measurements are drawn but not trained on. `span` is the first and last N or Z.
    """
    along, observable = parse_chain(chain), _named("observable", observable, list(ENERGIES))
    _check_limits(span, name="span")
    later = None if new is None else load_dataset(new)
    sources = _sources(models, learners, options)
    base = sources[0] if reference is None and observable in MASSES else None
    if reference is not None and str(reference).lower() != "none":
        base = _reference(reference, sources, options)

    z, n = parts.chain_nuclides(along)
    by, where = parts.chain_axis(along), f"{along[0]} = {along[1]}"
    x = parts.numbers(z, n)[by]
    inside = (x >= span[0]) & (x <= span[1]) if span else np.ones(len(x), bool)
    where += f" and {by} from {span[0]:g} to {span[1]:g}" if span else ""
    curves = [Series(s.name, "curve", x, *parts.modelled(s, observable).at(z, n)) for s in sources]
    points = list(parts.data_series(sources[0].data, later, observable, along))
    zero = parts.modelled(base, observable).at(z, n)[0] if base else np.zeros(len(x))

    def has(values: Floats) -> bool:
        return bool(np.isfinite(values[inside]).any())

    lacking = [curve.name for curve in curves if not has(curve.y)]
    if len(lacking) == len(curves):
        raise InputError(f"{', '.join(lacking)} has no {observable} with {where}")
    if base and not any(has(curve.y - zero) for curve in curves):
        raise InputError(f"{base.name} has no {observable} with {where}: name another --reference")
    gaps = [f"{', '.join(lacking)}: no value with {where}."] if lacking else []
    if later and not any(has(s.y) for s in points if s.kind in ("new", "remeasured")):
        gaps.append(f"{later.label} has no new {observable} with {where}.")
    hidden = [s.name for s in (*curves, *points) if has(np.where(np.isnan(zero), s.y, np.nan))]
    if base and hidden:
        gaps.append(f"Not drawn where {base.name} has no value: {'; '.join(hidden)}.")
    for gap in gaps:
        log.warning("%s", gap)

    notes = [*parts.source_notes([*sources, *filter(None, [base])]), *gaps]
    notes.append(
        "Bands and error bars are 1σ" + (", each of its own values alone." if base else ".")
    )
    if observable not in MASSES:
        notes.append("A measured difference has its two masses' errors in quadrature.")
        if later:
            notes.append(f"A new one may take its other mass from {sources[0].data.label}.")
    series = [replace(s, y=np.where(inside, s.y - zero, np.nan)) for s in (*curves, *points)]
    quantity = ENERGIES[observable] + (f" − {literal(base.name)}" if base else "")
    return draw_series([Panel(parts.chain_title(along), by, series)], f"{quantity} (MeV)", notes)


def _sources(models: Models, learners: Learners, options: SourceOptions) -> list[MassSource]:
    """Each model with each learner, and a model that takes no learner once."""
    found: dict[str, MassSource] = {}
    for learner in as_list(learners) or [options.get("learner", DEFAULT_LEARNER)]:
        found |= {s.name: s for s in mass_sources(models, **options | {"learner": learner})}
    if len(found) > MOST_CURVES:
        raise InputError(f"a figure holds {MOST_CURVES} models at most, not {len(found)}")
    return list(found.values())


def _reference(spec: str | Model, drawn: list[MassSource], options: SourceOptions) -> MassSource:
    """One of the sources that are drawn, by its name, or else a model with no learner."""
    for source in drawn:
        if isinstance(spec, str) and source.name.replace(" ", "") == spec.replace(" ", ""):
            return source
    return mass_sources(spec, **options | {"learner": DEFAULT_LEARNER})[0]


def _named(kind: str, name: str, choices: Sequence[str]) -> str:
    return find(kind, name, {choice: choice for choice in choices})


def _lower(text: str) -> str:
    return text if text.startswith("$") else text.lower()


def _check_limits(limits: Limits, positive: bool = False, name: str = "limits") -> None:
    if limits and not (np.isfinite(limits).all() and limits[0] < limits[1]):
        raise InputError(f"{name} must be two numbers, the lower first, not {limits}")
    if limits and positive and limits[0] <= 0:
        raise InputError(f"{name} of a logarithmic scale must be above zero, not {limits}")
