"""Isospin symmetry, which nuclei obey more closely than the tables do."""

from __future__ import annotations

import numpy as np

from massbench import Floats, Masses
from massbench_plugins.gp.fields import blurred
from massbench_plugins.gp.structure import coulomb_terms, shell_correction

FIRST_ANALOGUE = 17
"""From this Z on, the ground state of an odd-odd N = Z nucleus has T = 1, or lies near one."""

COULOMB_PAIRING = 0.05
"""In MeV: paired protons lie closer together, and so repel each other more than an odd one."""

COULOMB_CURVATURE = 0.8
"""In MeV: the coefficient c of the isobaric multiplet mass equation is about this over A^⅓."""


def with_mirror_symmetry(chart: Masses, values: Floats) -> Floats:
    """Give each Z > N nucleus the fine structure of its mirror.

    Mirror nuclei differ by little but a Coulomb energy, which is smooth apart from a slight
    staggering. The tables add noise to it.
    """
    mirror = chart.index(chart.n, chart.z)
    paired = mirror >= 0
    pairs = chart.where(paired)
    if not len(pairs):
        return values
    coulomb = coulomb_terms(pairs)
    difference = values[paired] - values[mirror[paired]]
    difference -= coulomb @ np.linalg.lstsq(coulomb, difference)[0]
    noise = np.zeros_like(values)
    noise[paired] = difference - blurred(pairs, difference, 2)
    staggering = COULOMB_PAIRING * (chart.z % 2 - chart.n % 2)
    return values + (staggering[:, None] - noise) * (chart.z > chart.n)[:, None]


def with_analogue_states(chart: Masses, values: Floats) -> Floats:
    """Put each odd-odd N = Z nucleus in an isospin triplet with its two even-even isobars."""
    return _from_isobars(chart, values, COULOMB_CURVATURE / np.cbrt(chart.z + chart.n)[:, None])


def analogue_shell_correction(model: Masses) -> Floats:
    """The shell correction of a model with analogue states, which share that of their isobars.

    The usual pairing and Wigner terms fail for them, and what those leave would pass for noise.
    """
    return _from_isobars(model, shell_correction(model)[:, None], 0.0)[:, 0]


def _from_isobars(chart: Masses, values: Floats, shift: Floats | float) -> Floats:
    """The values, with each analogue state's replaced by its two isobars' mean plus the shift."""
    z, n = chart.z, chart.n
    below, above = chart.index(z - 1, n + 1), chart.index(z + 1, n - 1)
    analogue = (z == n) & (z % 2 == 1) & (z >= FIRST_ANALOGUE) & (below >= 0) & (above >= 0)
    return np.where(analogue[:, None], (values[below] + values[above]) / 2 + shift, values)
