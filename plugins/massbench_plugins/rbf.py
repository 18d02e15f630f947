"""`rbf`: radial-basis interpolation of the residuals, with φ = r on the (Z, N) plane."""

import numpy as np

import massbench
from massbench import Context, Floats, Ints, Learner, Residuals
from massbench_plugins.kernel_regression import KernelRegression

WIDER_THAN_THE_CHART = 1000.0


def minus_r(dz: Ints, dn: Ints) -> Floats:
    """−φ interpolates as φ does, and is positive definite once a large constant is added."""
    return -np.hypot(dz, dn)


def fit(data: Residuals, context: Context) -> KernelRegression:
    """S(x) = Σ_j w_j |x − x_j|, through every training residual."""
    return KernelRegression(data, minus_r, shift=WIDER_THAN_THE_CHART)


@massbench.hookimpl
def massbench_learners() -> list[Learner]:
    paper = massbench.citation("rbf")
    return [Learner("rbf", fit, str(paper), paper.bibtex(), title="RBF")]
