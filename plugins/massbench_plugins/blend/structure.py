"""What the members say about one another, as layers of the blend's kernel."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.ndimage import gaussian_filter

from massbench import Bools, Floats, Ints, Masses
from massbench_plugins import bw2
from massbench_plugins.gp.chart import LAYERS, N, Z, mass
from massbench_plugins.gp.kernel import Field, Layer, Term


def blurred(chart: Masses, values: Floats, width: float) -> Floats:
    """Each column's Gaussian average over the nuclides around."""
    grid = np.zeros((chart.z.max() + 1, chart.n.max() + 1, 1 + values.shape[1]))
    grid[chart.z, chart.n] = np.c_[np.ones(len(chart)), values]
    sums = gaussian_filter(grid, (width, width, 0), mode="constant")[chart.z, chart.n]
    return np.asarray(sums[:, 1:] / sums[:, :1])


def with_mirror_symmetry(chart: Masses, values: Floats) -> Floats:
    """Give each Z > N nucleus the fine structure of its mirror.

    Mirror nuclei differ by little but a smooth Coulomb energy, where the tables add noise to it.
    """
    mirror = chart.index(chart.n, chart.z)
    paired = mirror >= 0
    pairs = chart.where(paired)
    if not len(pairs):
        return values
    coulomb = (pairs.z - pairs.n)[:, None] * np.power.outer(pairs.z + pairs.n, [2 / 3, 0, -1 / 3])
    difference = values[paired] - values[mirror[paired]]
    difference -= coulomb @ np.linalg.lstsq(coulomb, difference)[0]
    noise = np.zeros_like(values)
    noise[paired] = difference - blurred(pairs, difference, 2)
    return values - noise * (chart.z > chart.n)[:, None]


def layers(chart: Masses, values: Floats, trained: Bools) -> dict[str, Layer]:
    """The layers of `gp`, and those that weigh the members and scale their mean's structure."""

    def field(columns: Floats) -> Field:
        return partial(_look_up, chart, columns)

    def weights(columns: Floats) -> Layer:
        everywhere, nearby = Term(0.1, {}), Term(0.2, {Z: 10, N: 10})
        return Layer((everywhere, nearby), (mass,), loadings=field(columns))

    mean = values.mean(axis=1, keepdims=True)
    deviations = values - mean
    scatter = blurred(chart, (deviations - blurred(chart, deviations, 1)) ** 2, 2).mean(axis=1)
    discord = np.log(scatter / 0.1**2 + 0.1) / 2

    liquid_drop = bw2.terms(chart.z, chart.n)[:, :-2]
    structure = mean - liquid_drop @ np.linalg.lstsq(liquid_drop[trained], mean[trained])[0]
    shells = blurred(chart, structure, 1)
    shell_energy = np.tanh(shells[:, 0] / 4)

    local, regional = LAYERS["local"], LAYERS["regional"]
    return LAYERS | {
        "local": replace(local, covariates=(*local.covariates, field(shell_energy))),
        "regional": replace(regional, covariates=(*regional.covariates, field(discord))),
        # A member's finer detail is mostly noise, which the plain mean averages out.
        "weights": weights(blurred(chart, deviations, 2)),
        "fine structure": weights(structure - shells),
    }


def _look_up(chart: Masses, columns: Floats, z: Ints, n: Ints) -> Floats:
    return columns[chart.index(z, n)]
