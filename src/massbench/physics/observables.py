"""Separation energies, Q values, shell gaps and the like: each is a linear form in masses."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from numbers import Integral, Real
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from massbench.errors import InputError, PluginError, blame
from massbench.physics.arrays import Bools, Floats, Ints
from massbench.physics.energies import HELIUM_EXCESS, HYDROGEN_EXCESS, NEUTRON_EXCESS
from massbench.physics.forms import Covariance, Function, LinearForm
from massbench.physics.masses import Masses
from massbench.progress import plugin_code

Terms: TypeAlias = Mapping[tuple[int, int], float]
Term: TypeAlias = tuple[ArrayLike, ArrayLike, ArrayLike]


@dataclass(frozen=True)
class Observable:
    """A quantity that is a sum of binding energies, each times a coefficient, in MeV.

    Attributes
    ----------
    name : str
        What users type, and the name of its column.
    terms : mapping or callable
        ``{(dz, dn): c}`` for the sum of c · B(Z + dz, N + dn). Where the terms depend on the
        nuclide, a function of the arrays `z` and `n` that gives a list of ``(Z, N, c)``, with
        c = NaN wherever the quantity is not defined.
    constant : float
        Added to the sum.
    label, latex : str
        Its symbol in plain text and in LaTeX's mathematics, without the ``$``.
    description : str
        What it is, in a few words.

    Examples
    --------
    >>> import massbench
    >>> s4n = massbench.Observable("s4n", {(0, 0): 1, (0, -4): -1})
    >>> ame = massbench.load_dataset(2020).masses
    >>> s4n.of(ame.at, [50], [82]).round(3)
    array([25.47])
    """

    name: str
    terms: Terms | Callable[[Ints, Ints], Iterable[Term]] = field(hash=False)
    constant: float = 0.0
    _: KW_ONLY
    label: str = ""
    latex: str = ""
    description: str = ""

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name.isidentifier() and self.name.isascii()):
            raise InputError(f"an observable's name is letters, digits and _, not {self.name!r}")
        if not (callable(self.terms) or _are_terms(self.terms)):
            raise InputError(
                f"{self.name}: terms must be {{(dz, dn): coefficient}}, as in "
                "{(0, 0): 1, (0, -1): -1}, or a function of (z, n)"
            )
        upright = self.name.replace("_", r"\_")
        object.__setattr__(self, "label", self.label or self.name)
        object.__setattr__(self, "latex", self.latex or rf"\mathrm{{{upright}}}")

    def form(self, z: ArrayLike, n: ArrayLike) -> LinearForm:
        """Its terms for each of these nuclides."""
        z, n = np.array(z, np.int64, ndmin=1), np.array(n, np.int64, ndmin=1)
        try:
            with plugin_code(f"observable {self.name}"):
                terms = list(self.terms(z, n) if callable(self.terms) else _shift(self.terms, z, n))
            zs, ns, coefficients = (
                np.array([np.broadcast_to(term, z.shape) for term in part])
                for part in zip(*terms, strict=True)
            )
            zs, ns = (part.astype(np.int64, casting="safe") for part in (zs, ns))
            return LinearForm(zs, ns, coefficients.astype(np.float64), self.constant)
        except Exception as error:
            raise PluginError(
                f"observable {self.name} must give a list of (Z, N, coefficient): {blame(error)}"
            ) from error

    def of(self, binding_energy: Function, z: ArrayLike, n: ArrayLike) -> Floats:
        """Its value for each nuclide, with all masses from one source; NaN if one is missing."""
        return self.form(z, n).value(binding_energy)

    def variance(self, covariance: Covariance, z: ArrayLike, n: ArrayLike) -> Floats:
        """cᵀΣc for each nuclide, from a function that gives the covariances of pairs of masses."""
        return self.form(z, n).variance(covariance)

    def measured_sigma(self, masses: Masses, z: ArrayLike, n: ArrayLike) -> Floats:
        """Its uncertainty for each nuclide, from those of the masses."""
        return np.sqrt(self.variance(masses.covariance, z, n))

    def touches(self, masses: Masses, z: ArrayLike, n: ArrayLike) -> Bools:
        """Whether its value for each nuclide needs any of these masses."""
        return self.form(z, n).touches(masses)


def _are_terms(terms: object) -> bool:
    return (
        isinstance(terms, Mapping)
        and len(terms) > 0
        and all(np.shape(step) == (2,) for step in terms)
        and all(isinstance(part, Integral) for step in terms for part in step)
        and all(isinstance(c, Real) and np.isfinite(float(c)) for c in terms.values())
    )


def _shift(terms: Terms, z: Ints, n: Ints) -> list[Term]:
    return [(z + dz, n + dn, c) for (dz, dn), c in terms.items()]


def _neutron_staggering(z: Ints, n: Ints) -> list[Term]:
    sign = 1 - 2 * (n % 2)
    return [(z, n, sign), (z, n - 1, -sign / 2), (z, n + 1, -sign / 2)]


def _proton_staggering(z: Ints, n: Ints) -> list[Term]:
    return [(protons, neutrons, c) for neutrons, protons, c in _neutron_staggering(n, z)]


def _proton_neutron_interaction(z: Ints, n: Ints) -> list[Term]:
    a, b = 2 - z % 2, 2 - n % 2
    c = 1 / (a * b)
    return [(z, n, c), (z, n - b, -c), (z - a, n, -c), (z - a, n - b, c)]


def _mirror_difference(z: Ints, n: Ints) -> list[Term]:
    c = np.where(z > n, 1, np.nan)
    return [(z, n, -c), (n, z, c)]


_ALPHA_BINDING = 2 * HYDROGEN_EXCESS + 2 * NEUTRON_EXCESS - HELIUM_EXCESS
_NEUTRON_DECAY = NEUTRON_EXCESS - HYDROGEN_EXCESS

# fmt: off
_DIFFERENCES = [
    Observable("sn", {(0, 0): 1, (0, -1): -1},
               label="Sn", latex="S_n", description="neutron separation energy"),
    Observable("s2n", {(0, 0): 1, (0, -2): -1},
               label="S2n", latex="S_{2n}", description="two-neutron separation energy"),
    Observable("sp", {(0, 0): 1, (-1, 0): -1},
               label="Sp", latex="S_p", description="proton separation energy"),
    Observable("s2p", {(0, 0): 1, (-2, 0): -1},
               label="S2p", latex="S_{2p}", description="two-proton separation energy"),
    Observable("qalpha", {(0, 0): -1, (-2, -2): 1}, _ALPHA_BINDING,
               label="Qalpha", latex=r"Q_\alpha", description="alpha-decay energy"),
    Observable("qbeta", {(0, 0): -1, (1, -1): 1}, _NEUTRON_DECAY,
               label="Qbeta", latex=r"Q_\beta", description="beta-decay energy"),
    Observable("qec", {(0, 0): -1, (-1, 1): 1}, -_NEUTRON_DECAY,
               label="QEC", latex=r"Q_\mathrm{EC}", description="electron-capture energy"),
]
_OTHERS = [
    Observable("d2n", {(0, 0): 2, (0, -2): -1, (0, 2): -1},
               label="D2n", latex=r"\Delta_{2n}", description="two-neutron shell gap"),
    Observable("d2p", {(0, 0): 2, (-2, 0): -1, (2, 0): -1},
               label="D2p", latex=r"\Delta_{2p}", description="two-proton shell gap"),
    Observable("d3n", _neutron_staggering,
               label="D3n", latex=r"\Delta^{(3)}_n", description="neutron odd-even staggering"),
    Observable("d3p", _proton_staggering,
               label="D3p", latex=r"\Delta^{(3)}_p", description="proton odd-even staggering"),
    Observable("dvpn", _proton_neutron_interaction,
               label="dVpn", latex=r"\delta V_{pn}", description="proton-neutron interaction"),
    Observable("qbetan", {(0, 0): -1, (1, -2): 1}, _NEUTRON_DECAY,
               label="Qbetan", latex=r"Q_{\beta n}", description="beta-delayed neutron window"),
    Observable("mde", _mirror_difference,
               label="MDE", latex=r"\mathrm{MDE}", description="mirror displacement energy"),
]
# fmt: on

DIFFERENCES: Mapping[str, Observable] = {item.name: item for item in _DIFFERENCES}
"""The separation energies and Q values that every prediction has, by name."""

OBSERVABLES: Mapping[str, Observable] = {item.name: item for item in _DIFFERENCES + _OTHERS}
"""Every built-in observable, by name."""
