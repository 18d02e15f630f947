"""Statistics of errors. Arrays have a row for each seed, and scores are averaged over seeds."""

import numpy as np

from massbench.physics.arrays import Bools, Floats, Ints
from massbench.scoring.metrics import Tally

RESAMPLES = 4000
LEAST_GROUPS = 5
SIGNIFICANCE = 0.05
Z_68, Z_95 = 1.0, 1.959963984540054


def covered(errors: Floats) -> Bools:
    """The cases that are predicted with every seed."""
    return np.asarray(np.isfinite(errors).all(axis=0))


def rms_by_seed(errors: Floats) -> Floats:
    """The root mean square of each row."""
    values: Floats = np.sqrt(np.mean(errors**2, axis=-1))
    return values


def rms(errors: Floats) -> float:
    """The root mean square, averaged over seeds."""
    return float(rms_by_seed(errors).mean())


def inside(errors: Floats, sigma: Floats, width: float) -> Bools:
    """Whether each error is within `width` standard deviations."""
    return np.abs(errors) <= width * sigma


def tally(errors: Floats, sigma: Floats | None = None) -> Tally:
    """The sums over those of the errors that are not NaN."""
    size, squares = float(np.isfinite(errors).sum()), float(np.nansum(errors**2))
    if sigma is None or not (sigma > 0).all():
        return Tally(size, squares)
    held, chi2 = float(inside(errors, sigma, Z_95).sum()), float(np.sum((errors / sigma) ** 2))
    return Tally(size, squares, size, held, chi2)


def interval_score(errors: Floats, sigma: Floats) -> float:
    """The 95% interval's width plus 40 times any miss: a proper score, least when honest.

    Gneiting and Raftery, J. Am. Stat. Assoc. 102, 359 (2007).
    """
    half = Z_95 * sigma
    return float(np.mean(2 * half + 40 * np.maximum(np.abs(errors) - half, 0)))


def reduced_chi2(errors: Floats, sigma: Floats) -> float | None:
    """The mean squared error in units of `sigma`."""
    return float(np.mean((errors / sigma) ** 2)) if sigma.all() else None


def model_error(errors: Floats, experimental: Floats) -> float:
    """The constant error that, added to the experimental ones, brings the reduced χ² to 1."""
    from scipy.optimize import brentq

    def excess(error: float) -> float:
        return float(np.mean(errors**2 / (experimental**2 + error**2))) - 1

    most = rms(errors)
    least = most * 1e-9  # not 0, since a measurement may have no uncertainty
    if not most or excess(least) <= 0:
        return 0.0
    return most if excess(most) >= 0 else float(brentq(excess, least, most))


class Resampler:
    """Seeded bootstrap and sign-flip draws over groups of test nuclei, the same for every row."""

    def __init__(self, groups: Ints) -> None:
        labels, self._groups = np.unique(groups, return_inverse=True)
        self._size = size = len(labels)
        rng = np.random.default_rng(0)
        self._counts = np.array(
            [
                np.bincount(draw, minlength=size)
                for draw in rng.integers(size, size=(RESAMPLES, size))
            ],
            dtype=np.float64,
        )
        self._signs = rng.integers(2, size=(RESAMPLES, size)) * 2.0 - 1.0

    def _sums(self, values: Floats, scored: Bools) -> Floats:
        return np.bincount(self._groups[scored], values, self._size).astype(np.float64)

    def interval(self, errors: Floats, scored: Bools) -> tuple[float, float] | None:
        """The central 95% of the rms over resamples. `errors` are those of the `scored` nuclei."""
        sizes = self._sums(np.ones(errors.shape[1]), scored)
        if np.count_nonzero(sizes) < LEAST_GROUPS:
            return None
        squares = np.column_stack([self._sums(row**2, scored) for row in errors])
        drawn = self._counts @ sizes
        means = (self._counts @ squares)[drawn > 0] / drawn[drawn > 0, None]
        low, high = np.quantile(np.sqrt(means).mean(axis=1), [0.025, 0.975])
        return float(low), float(high)

    def p_value(self, errors: Floats, others: Floats, scored: Bools) -> float:
        """Two-sided: how often swapping two rows' squared errors gives a gap this large."""
        gaps = self._sums(np.mean(errors**2, axis=0) - np.mean(others**2, axis=0), scored)
        as_large = np.abs(self._signs @ gaps) >= np.abs(gaps.sum()) * (1 - 1e-9)
        return float((as_large.sum() + 1) / (RESAMPLES + 1))
