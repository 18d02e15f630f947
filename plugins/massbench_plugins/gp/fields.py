"""Values that are tabulated over a chart of nuclides, as loadings and covariates of layers."""

from functools import partial

import numpy as np
from scipy.ndimage import gaussian_filter

from massbench import Floats, Ints, Masses
from massbench_plugins.gp.kernel import Field


def tabulated(chart: Masses, values: Floats) -> Field:
    """The field with these values, a row for each nuclide of the chart, and zero off the chart."""
    return partial(_look_up, chart, np.concatenate([values, np.zeros_like(values[:1])]))


def _look_up(chart: Masses, values: Floats, z: Ints, n: Ints) -> Floats:
    return values[chart.index(z, n)]


def blurred(chart: Masses, values: Floats, width: float) -> Floats:
    """The Gaussian average of the values, or of each column, over the nuclides around."""
    columns = np.c_[np.ones(len(chart)), values]
    grid = np.zeros((chart.z.max() + 1, chart.n.max() + 1, columns.shape[1]))
    grid[chart.z, chart.n] = columns
    sums = gaussian_filter(grid, (width, width, 0), mode="constant")[chart.z, chart.n]
    return np.reshape(sums[:, 1:] / sums[:, :1], values.shape)


def smoothed(chart: Masses, values: Floats, width: float) -> Floats:
    """As `blurred`, but by fitting a plane around each nuclide, so that edges keep their slope."""
    x = np.c_[chart.z, chart.n].astype(float)
    columns = np.c_[x, values]
    means = blurred(chart, columns, width)
    moments = np.stack([blurred(chart, columns * x[:, [i]], width) for i in (0, 1)], axis=1)
    moments -= means[:, :2, None] * means[:, None]
    slopes = np.linalg.solve(moments[..., :2] + 1e-3 * np.eye(2), moments[..., 2:])
    planes = means[:, 2:] + np.einsum("ij,ijk->ik", x - means[:, :2], slopes)
    return np.reshape(planes, values.shape)
