"""Linear forms, applied to many masses at once: to a covariance matrix, or to draws."""

from collections.abc import Sequence

import numpy as np

from massbench.physics.arrays import Floats, Ints
from massbench.physics.forms import LinearForm
from massbench.physics.masses import nuclide_key


def side_by_side(forms: Sequence[LinearForm]) -> LinearForm:
    """One form with the columns of all these, less their constants."""
    terms = max(len(form.z) for form in forms)
    z, n, coefficient = (
        np.hstack([np.pad(part, ((0, terms - len(part)), (0, 0))) for part in parts])
        for parts in zip(*((form.z, form.n, form.coefficient) for form in forms), strict=True)
    )
    return LinearForm(z, n, coefficient)


def distinct(z: Ints, n: Ints) -> tuple[Ints, Ints, Ints]:
    """The distinct nuclides, and the row of each given one among them."""
    _, first, rows = np.unique(nuclide_key(z, n), return_index=True, return_inverse=True)
    return z[first], n[first], rows


def distinct_terms(form: LinearForm) -> tuple[Ints, Ints, Ints]:
    """Z and N of the masses that a form needs, and each term's row among them, or −1."""
    rows = np.full(form.z.shape, -1)
    z, n, rows[form.needed] = distinct(form.z[form.needed], form.n[form.needed])
    return z, n, rows


def combine(form: LinearForm, rows: Ints, values: Floats) -> Floats:
    """The form, less its constant, applied to each column of `values`, which has a row a mass."""
    padded = np.vstack([values, np.full(values.shape[1], np.nan)])
    total = np.zeros((rows.shape[1], values.shape[1]))
    for row, coefficient in zip(rows, form.coefficient[:, :, None], strict=True):
        total += np.where(coefficient != 0, coefficient * padded[row], 0)
    return total
