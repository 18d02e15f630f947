"""The layers that follow from a model's own masses: its fine structure, and weak binding."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from massbench import Floats, Masses, MeasuredDifferences, pairing
from massbench_plugins.gp.correlations import Axis, N, Z
from massbench_plugins.gp.fields import blurred, smoothed, tabulated
from massbench_plugins.gp.kernel import Layer, Term
from massbench_plugins.gp.layers import LAYERS, mass, shell_by_shell

PAIRING, WIGNER = 12, 40
"""In MeV: the usual coefficients of δ/√A and of −|N − Z|/A."""

COULOMB_ERROR = 0.2
"""In MeV: how well a smooth Coulomb energy gives the mirror differences of the lightest nuclei."""


def model_layers(model: Masses, structure: Floats, light: Masses) -> dict[str, Layer]:
    """The layers of every residual, and those of this model.

    `structure` is its shell correction, and `light` are measured masses.
    """
    # Smoothing stays within each shell, so that the gaps at magic numbers are not fine structure.
    shells = smoothed(Masses(*shell_by_shell(model.z, model.n), 0.0), structure, 1)
    shell_energy = tabulated(model, np.tanh((shells - blurred(model, shells, 10)) / 4))
    local, masses = LAYERS["local"], model.updated(light)
    return LAYERS | {
        "local": replace(local, covariates={**local.covariates, shell_energy: -0.3}),
        "fine structure": Layer(
            (Term(0.8, {}), Term(0.2, {Z: 10, N: 10})),
            {mass: 0},
            loadings=tabulated(model, structure - shells),
        ),
        "weak protons": Layer(
            (Term(0.2, {}), Term(0.1, {Z: 3, N: 10})),
            loadings=tabulated(masses, weak_binding(masses, Z)),
        ),
        "weak neutrons": Layer(
            (Term(0.2, {}), Term(0.1, {Z: 10, N: 3})),
            loadings=tabulated(masses, weak_binding(masses, N)),
        ),
    }


def shell_correction(model: Masses) -> Floats:
    """The model's binding energies less the usual pairing and Wigner terms and a liquid drop."""
    a, excess = model.z + model.n, abs(model.n - model.z)
    rest = model.binding_energy - PAIRING * pairing(model.z, model.n) / a**0.5 + WIGNER * excess / a
    coulomb, symmetry, radius = model.z**2, excess**2 / a, a ** (1 / 3)
    drop = np.c_[a, radius**2, radius, coulomb / radius, symmetry, symmetry / radius]
    return np.asarray(rest - drop @ np.linalg.lstsq(drop, rest)[0])


def weak_binding(masses: Masses, axis: Axis) -> Floats:
    """How far the last protons or neutrons spread out, which binds them more than trends say.

    One column rises as S falls below 2 MeV, and one as S2 / 2 does. Both level off far past zero.
    """
    z, n, k = masses.z[:, None], masses.n[:, None], np.array([1, 2])
    separation = (masses.binding_energy[:, None] - masses.at(z - k * axis[0], n - k * axis[1])) / k
    softplus = np.logaddexp(0, 2 - np.nan_to_num(separation, nan=np.inf))
    return np.asarray(np.clip(softplus - 0.1, 0, 4) * 20 / (z + n))


def light_mirrors(model: Masses, light: Masses) -> MeasuredDifferences:
    """The measured mirror differences below Z, N = 8, less the model's Coulomb energy.

    Models have no masses there, but what these differences show is weak binding.
    """
    known = model.where((model.z > model.n) & (model.z <= 24) & model.holds(model.n, model.z))
    pairs = light.where((light.z > light.n) & (light.n > 2) & light.holds(light.n, light.z))
    if len(known) < 10:
        return MeasuredDifferences()
    (terms, modelled), (light_terms, measured) = (
        (coulomb_terms(some)[:, :2], some.binding_energy - whole.at(some.n, some.z))
        for some, whole in ((known, model), (pairs, light))
    )
    residual = measured - light_terms @ np.linalg.lstsq(terms, modelled)[0]
    variance = pairs.sigma**2 + light.sigma[light.index(pairs.n, pairs.z)] ** 2 + COULOMB_ERROR**2
    return MeasuredDifferences(pairs.z, pairs.n, pairs.n, pairs.z, residual, np.sqrt(variance))


def coulomb_terms(masses: Masses) -> Floats:
    """Columns whose sum can be the smooth difference between each nucleus and its mirror."""
    powers = np.power.outer(masses.z + masses.n, [2 / 3, 0, -1 / 3])
    return np.asarray((masses.z - masses.n)[:, None] * powers)
