"""Shell structure, and the features that learners build on it."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np

from massbench.errors import unknown
from massbench.physics.arrays import Floats, Ints

MAGIC_NUMBERS = (8, 20, 28, 50, 82, 126, 184)


def valence(nucleons: Ints) -> Ints:
    """ν: the distance to the nearest magic number.

    Parameters
    ----------
    nucleons : array of int
        Z or N.

    Returns
    -------
    array of int
        The valence particles or holes.
    """
    distances: Ints = np.abs(np.subtract.outer(nucleons, MAGIC_NUMBERS)).min(axis=-1)
    return distances


def promiscuity(z: Ints, n: Ints) -> Floats:
    """Casten's promiscuity factor, P = νp·νn / (νp + νn).

    Parameters
    ----------
    z, n : array of int
        Proton and neutron numbers.

    Returns
    -------
    array of float
        P, which is 0 for a doubly magic nucleus.
    """
    protons, neutrons = valence(z), valence(n)
    ratio: Floats = protons * neutrons / np.maximum(protons + neutrons, 1)
    return ratio


def pairing(z: Ints, n: Ints) -> Ints:
    """δ, the sign of the pairing term.

    Parameters
    ----------
    z, n : array of int
        Proton and neutron numbers.

    Returns
    -------
    array of int
        1 for even-even nuclei, 0 for odd A, −1 for odd-odd.
    """
    return 1 - z % 2 - n % 2


FEATURES: Mapping[str, Callable[[Ints, Ints], Ints | Floats]] = {
    "z": lambda z, n: z,
    "n": lambda z, n: n,
    "a": lambda z, n: z + n,
    "excess": lambda z, n: n - z,
    "asymmetry": lambda z, n: (n - z) / (z + n),
    "parity_z": lambda z, n: z % 2,
    "parity_n": lambda z, n: n % 2,
    "pairing": pairing,
    "valence_z": lambda z, n: valence(z),
    "valence_n": lambda z, n: valence(n),
    "promiscuity": promiscuity,
    "shell_z": lambda z, n: np.searchsorted(MAGIC_NUMBERS, z),
    "shell_n": lambda z, n: np.searchsorted(MAGIC_NUMBERS, n),
}
FEATURE_SETS = {
    "paper": ("z", "n", "valence_z", "valence_n", "promiscuity"),
    "all": tuple(FEATURES),
}


def feature_names(choice: str) -> tuple[str, ...]:
    """The features in a choice such as `paper+pairing`.

    Parameters
    ----------
    choice : str
        Names of features, or the sets `paper` and `all`, joined by ``+``.

    Returns
    -------
    tuple of str
        Each feature once, in order.
    """
    names = [name for part in choice.lower().split("+") for name in FEATURE_SETS.get(part, [part])]
    for name in names:
        if name not in FEATURES:
            raise unknown("feature", name, [*FEATURE_SETS, *FEATURES])
    return tuple(dict.fromkeys(names))


def features(z: Ints, n: Ints, names: Iterable[str]) -> Floats:
    """The built-in features of nuclides, for a learner.

    Parameters
    ----------
    z, n : array of int
        Proton and neutron numbers.
    names : iterable of str
        Features, as `feature_names` gives them.

    Returns
    -------
    array of float
        A row for each nuclide and a column for each feature, not scaled.
    """
    return np.column_stack([FEATURES[name](z, n) for name in names]).astype(np.float64)
