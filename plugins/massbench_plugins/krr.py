"""`krr` and `krr-oe`: kernel ridge regression, without and with odd-even effects."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

import massbench
from massbench import Context, Floats, Ints, Learner, Residuals
from massbench_plugins.kernel_regression import KernelRegression

WIDTHS, RIDGES = (0.1, 100), (1e-6, 1e6)

_EDITIONS = (1983, 1993, 1995, 2003, 2012, 2016, 2020)
GUIDED_BY = (
    *("cv", "random", "rim"),
    *(f"{earlier}:{later}" for earlier, later in combinations(_EDITIONS, 2) if earlier < 2012),
)
"""The published constants were tuned on AME2012, and these test on nuclei that it holds."""


@dataclass(frozen=True)
class Gaussian:
    """exp(−r² / 2σ²)."""

    sigma: float

    def __call__(self, dz: Ints, dn: Ints) -> Floats:
        exponent = (dz**2 + dn**2) / (2 * self.sigma**2)
        # Past this the value is below rounding, and products of such values are slow to compute.
        return np.where(exponent < 40, np.exp(-exponent), 0.0)


@dataclass(frozen=True)
class OddEven:
    """One Gaussian between all nuclei, and another between those of equal Z and N parities."""

    everywhere: Gaussian
    alike: Gaussian
    weight: float

    def __call__(self, dz: Ints, dn: Ints) -> Floats:
        equal_parities = (dz % 2 == 0) & (dn % 2 == 0)
        return self.everywhere(dz, dn) + self.weight * np.where(
            equal_parities, self.alike(dz, dn), 0
        )


def fit(
    data: Residuals, context: Context, sigma: float = 2.38, ridge: float = 0.3
) -> KernelRegression:
    """The constants are σ and λ of Wu and Zhao."""
    return KernelRegression(data, Gaussian(sigma), ridge)


def fit_odd_even(
    data: Residuals,
    context: Context,
    sigma: float = 1.25,
    ridge: float = 0.05,
    sigma_oe: float = 2.33,
    ridge_oe: float = 0.14,
) -> KernelRegression:
    """The constants are σ, λ, σ_oe and λ_oe of Wu, Guo and Zhao."""
    kernel = OddEven(Gaussian(sigma), Gaussian(sigma_oe), weight=ridge / ridge_oe)
    return KernelRegression(data, kernel, ridge)


@massbench.hookimpl
def massbench_learners() -> list[Learner]:
    plain, odd_even = massbench.citation("krr"), massbench.citation("krr-oe")
    limits = {"sigma": WIDTHS, "ridge": RIDGES, "sigma_oe": WIDTHS, "ridge_oe": RIDGES}
    learners = [
        Learner("krr", fit, str(plain), plain.bibtex(), default=False, limits=limits, title="KRR"),
        Learner(
            "krr-oe", fit_odd_even, str(odd_even), odd_even.bibtex(), limits=limits, title="KRRoe"
        ),
    ]
    return [replace(learner, guided_by=GUIDED_BY) for learner in learners]
