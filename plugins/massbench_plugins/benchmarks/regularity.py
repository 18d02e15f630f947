"""`regularity`: whether predictions beyond the data look like nuclei. It needs no truth."""

from collections.abc import Callable
from functools import partial

import numpy as np

import massbench
from massbench import Benchmark, Errors, InputError, Ints, Masses, Metric, Observable, Settings

LOWEST_Z, HIGHEST_Z = 28, 100
RISE = 0.5  # MeV: changes of shape give real rises of S2n, but seldom so large

# The transverse relation of Garvey and Kelson, Phys. Rev. Lett. 16, 197 (1966).
GARVEY_KELSON = Observable(
    "garvey_kelson",
    {(-2, 0): 1, (0, -2): -1, (-1, -2): 1, (-2, -1): -1, (0, -1): 1, (-1, 0): -1},
    label="Garvey-Kelson residual",
    latex=r"\mathrm{GK}",
)
RISE_OF_S2N = Observable("rise", {(0, 0): 1, (0, -2): -2, (0, -4): 1})
CROSSING = Observable("crossing", {(-2, 0): 1, (-2, -2): -1, (0, 0): -1, (0, -2): 1})
STAGGERING = massbench.OBSERVABLES["d3n"]

Share = Callable[[Masses, Ints, Ints], float | None]


def _share(
    observable: Observable, low: float, high: float, masses: Masses, z: Ints, n: Ints
) -> float | None:
    """The share of these nuclides at which the observable lies outside `low` to `high`."""
    values = observable.of(masses.at, z, n)
    values = values[np.isfinite(values)]
    return float(np.mean((values < low) | (values > high))) if len(values) else None


# name: (header, what is counted, its share)
FAULTS: dict[str, tuple[str, str, Share]] = {
    "s2n_rises": (
        "rises",
        f"S2n rises by over {RISE} MeV from N - 2 to N",
        partial(_share, RISE_OF_S2N, -np.inf, RISE),
    ),
    "s2n_crossings": (
        "crossings",
        "S2n is below that of the isotone with Z - 2",
        partial(_share, CROSSING, -np.inf, 0),
    ),
    "inverted_staggering": (
        "inverted",
        "the neutron odd-even staggering has the wrong sign",
        partial(_share, STAGGERING, 0, np.inf),
    ),
}


def pose(settings: Settings, reach: int = 20, data: str = "") -> massbench.Trial:
    """Score the nuclides up to `reach` neutrons past each element's heaviest measured isotope."""
    dataset = massbench.load_dataset(data or settings.data)
    measured = dataset.masses.measured()
    inside = measured.where((measured.z >= LOWEST_Z) & (measured.z <= HIGHEST_Z))
    if not len(inside):
        raise InputError(f"regularity: {dataset.label} has no {LOWEST_Z} <= Z <= {HIGHEST_Z}")
    last = inside.where(np.append(np.diff(inside.z) > 0, True))
    z, n = np.repeat(last.z, reach), np.add.outer(last.n, np.arange(1, reach + 1)).ravel()
    forms = [item.form(z, n) for item in (GARVEY_KELSON, RISE_OF_S2N, CROSSING, STAGGERING)]
    beyond_z, beyond_n = np.unique(np.hstack([[f.z.ravel(), f.n.ravel()] for f in forms]), axis=1)
    return massbench.Trial(
        heading=f"trained on {dataset.label}; rms of the Garvey-Kelson residual 1 to {reach} "
        f"neutrons past its heaviest isotopes ({LOWEST_Z} <= Z <= {HIGHEST_Z})",
        folds=(massbench.Split(measured, Masses(z, n, 0.0), dataset.auxiliary),),
        notes=("Regular is not the same as right: a smooth formula does well.", *_nature(inside)),
        record={"data": dataset.label, "reach": reach},
        datasets=(dataset,),
        min_coverage=0.8,
        by_element=True,
        metrics=tuple(
            Metric(
                name, partial(_score, share), header=header, help=f"share where {what}", priority=7
            )
            for name, (header, what, share) in FAULTS.items()
        ),
        observable=GARVEY_KELSON,
        has_truth=False,
        beyond=(beyond_z, beyond_n),
        superlative="Most regular",
    )


def _score(share: Share, errors: Errors) -> float | None:
    return None if errors.predicted is None else share(errors.predicted, errors.z, errors.n)


def _nature(measured: Masses) -> list[str]:
    """The same scores for measured masses, away from N = Z, where the relations do not hold."""
    rich = measured.where(measured.n - measured.z > 4)
    residuals = GARVEY_KELSON.of(measured.at, rich.z, rich.n)
    shares = {header: share(measured, rich.z, rich.n) for header, _, share in FAULTS.values()}
    if np.isnan(residuals).all() or None in shares.values():
        return []
    listed = ", ".join(f"{header} {share:.3f}" for header, share in shares.items())
    return [f"Measured masses have rms {np.sqrt(np.nanmean(residuals**2)):.3f}, {listed}."]


BENCHMARK = Benchmark(
    "regularity",
    pose,
    "Garvey-Kelson residuals, S2n and staggering beyond the data",
    reads=("data",),
    default=False,
    limits={"reach": (1, 60)},
)
