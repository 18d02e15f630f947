"""What the members say about one another, as layers of the blend's kernel."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from massbench import Floats, Masses
from massbench_plugins.gp.correlations import N, Z
from massbench_plugins.gp.drift import Region
from massbench_plugins.gp.fields import blurred, smoothed, tabulated
from massbench_plugins.gp.kernel import Layer, Term
from massbench_plugins.gp.layers import mass

REACH = 12
"""So many nucleons outside the measured region, the weights learned there count for half."""


def with_weights(
    chart: Masses, values: Floats, layers: dict[str, Layer], region: Region
) -> dict[str, Layer]:
    """Add the layers that weigh the members, and let their scatter widen the regional one."""
    deviations = values - values.mean(axis=1, keepdims=True)
    scatter = blurred(chart, (deviations - blurred(chart, deviations, 1)) ** 2, 2).mean(axis=1)
    discord = tabulated(chart, np.log(scatter / 0.1**2 + 0.1) / 2)
    # Far out the members differ by many MeV, and weights that vary there would roughen the masses.
    near = 1 / (1 + (region.distance(chart.z, chart.n)[:, None] / REACH) ** 2)

    def weights(term: Term, width: float) -> Layer:
        loadings = tabulated(chart, near * smoothed(chart, deviations, width))
        return Layer((term,), {mass: 0}, loadings=loadings)

    regional = layers["regional"]
    return layers | {
        "regional": replace(regional, covariates={**regional.covariates, discord: 0}),
        # A member's finest detail is mostly noise, which the plain mean averages out.
        "local weights": weights(Term(0.2, {Z: 10, N: 10}), 1.25),
        "overall weights": weights(Term(0.1, {}), 4),
    }
