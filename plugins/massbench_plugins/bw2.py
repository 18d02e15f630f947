"""BW2: the Bethe-Weizsäcker formula with six further terms, linear in its 11 coefficients."""

from dataclasses import dataclass

import numpy as np

import massbench
from massbench import Context, Floats, Ints, Masses, Model

BIBTEX = """@article{bw2,
  author = {Kirson},
  journal = {Nucl. Phys. A},
  volume = {798},
  pages = {29},
  year = {2008},
}"""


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
        values, inside = np.full(len(z), np.nan), massbench.in_range(z, n)
        values[inside] = (terms(z[inside], n[inside]) * self.coefficients).sum(axis=1)
        return values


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
    reference = "Kirson, Nucl. Phys. A 798, 29 (2008)"
    return [Model("bw2", fit, reference, BIBTEX, refits=True, coverage="Z, N >= 8")]
