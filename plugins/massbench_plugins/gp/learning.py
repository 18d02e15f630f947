"""From residuals to a posterior: choose the layers, tune them, and condition."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from massbench import (
    Auxiliary,
    Bools,
    Floats,
    InputError,
    Ints,
    Masses,
    MeasuredDifferences,
    Residuals,
    in_range,
)
from massbench_plugins.gp.drift import Region, drift_layers
from massbench_plugins.gp.kernel import FixedLayer, Layer
from massbench_plugins.gp.layers import LAYERS
from massbench_plugins.gp.observations import Observations
from massbench_plugins.gp.posterior import Posterior
from massbench_plugins.gp.structure import light_mirrors, model_layers, shell_correction
from massbench_plugins.gp.tuning import Likelihood, tune

FEWEST, MOST = 20, 5000
"""The sizes of training set that are accepted. Time grows as the cube of the size."""

Extension = Callable[[dict[str, Layer], Region], dict[str, Layer]]
"""From the layers so far and the measured region, the layers to use."""


def require_size(rows: int) -> None:
    if not FEWEST <= rows <= MOST:
        raise InputError(f"a Gaussian process takes {FEWEST} to {MOST} training nuclei, not {rows}")


def learn(
    data: Residuals,
    model: Masses,
    auxiliary: Auxiliary,
    block: int,
    extend: Extension | None = None,
    covers: Callable[[Ints, Ints], Bools] = in_range,
    structure: Callable[[Masses], Floats] = shell_correction,
) -> Posterior:
    """The posterior of the residuals of `model`, which is empty if its masses are not at hand.

    Tuning takes `block` nuclei at a time. `extend` adds to the layers, and `structure` gives the
    shell correction of the model.
    """
    require_size(len(data.z))
    trained = Masses(data.z, data.n, 0.0)
    # Measurements that a user adds to an edition are conditioned on, and shape no prior:
    # retuned on a few surprising ones, the error bars of distant nuclei would grow.
    evaluated = auxiliary.evaluated
    basis = residuals(model, evaluated.where(trained.holds(evaluated.z, evaluated.n)))
    if len(basis.z) < FEWEST:
        basis = data
    region, light = Region(basis.z, basis.n, auxiliary), auxiliary.light
    layers = model_layers(model, structure(model), light) if len(model) else LAYERS
    if extend:
        layers = extend(layers, region)
    thetas, roughness = tune(Likelihood(layers.values(), basis, block))
    kernel = dict(zip(layers, map(FixedLayer, layers.values(), thetas), strict=True))
    kernel |= {name: FixedLayer(x, x.start) for name, x in drift_layers(region, roughness).items()}
    differences = residual_differences(model, auxiliary.differences)
    differences = differences.joined(light_mirrors(model, light))
    return Posterior(kernel, Observations(data, differences), covers)


def residuals(model: Masses, measured: Masses) -> Residuals:
    """Measured less modelled, for the nuclides that the model has."""
    used = measured.where(model.holds(measured.z, measured.n))
    return Residuals(used.z, used.n, used.binding_energy - model.at(used.z, used.n), used.sigma)


def residual_differences(model: Masses, measured: MeasuredDifferences) -> MeasuredDifferences:
    """Measured less modelled, for the differences whose two nuclides the model has."""
    modelled = model.at(measured.z, measured.n) - model.at(measured.partner_z, measured.partner_n)
    return replace(measured, value=measured.value - modelled).where(np.isfinite(modelled))
