"""BW2: the Bethe-Weizsäcker formula with six further terms, linear in its 11 coefficients."""

from dataclasses import dataclass

import numpy as np

import massbench
from massbench import Context, Floats, Ints, Masses, Model


def terms(z: Ints, n: Ints) -> Floats:
    """The formula's terms, a column for each coefficient."""
    a, p = z + n, massbench.promiscuity(z, n)
    return np.column_stack(
        [
            a,  # volume
            a ** (2 / 3),  # surface
            z**2 / a ** (1 / 3),  # Coulomb
            (n - z) ** 2 / a,  # symmetry
            massbench.pairing(z, n) / np.sqrt(a),
            z ** (4 / 3) / a ** (1 / 3),  # Coulomb exchange
            np.abs(n - z) / a,  # Wigner
            (n - z) ** 2 / a ** (4 / 3),  # surface symmetry
            a ** (1 / 3),  # curvature
            p,  # shell
            p**2,
        ]
    )


@dataclass(frozen=True)
class BW2:
    coefficients: Floats

    @property
    def parameters(self) -> dict[str, float]:
        return {f"p{i}": value for i, value in enumerate(self.coefficients.tolist(), 1)}

    def predict(self, z: Ints, n: Ints) -> Floats:
        return massbench.fill_where(massbench.in_range(z, n), self._sum, z, n)

    def _sum(self, z: Ints, n: Ints) -> Floats:
        total: Floats = (terms(z, n) * self.coefficients).sum(axis=1)
        return total


def fit(train: Masses, context: Context) -> BW2:
    """Unweighted least squares."""
    design = terms(train.z, train.n)
    coefficients, _, rank, _ = np.linalg.lstsq(design, train.binding_energy)
    if rank < design.shape[1]:
        raise massbench.InputError(
            f"{len(train)} training nuclei do not fix BW2's 11 coefficients: "
            "add them to an edition, as in 2020+FILE"
        )
    return BW2(coefficients.astype(np.float64))


@massbench.hookimpl
def massbench_models() -> list[Model]:
    paper, coverage = massbench.citation("bw2"), "Z, N >= 8"
    return [
        Model("bw2", fit, str(paper), paper.bibtex(), refits=True, coverage=coverage, title="BW2")
    ]
