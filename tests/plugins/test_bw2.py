import numpy as np
import pytest

import massbench
from massbench_plugins import bw2

PAPER = [16.4881, -25.5527, -0.7612, -32.6042, 11.0820, 1.7035]
PAPER += [-61.3448, 61.3608, 13.3012, -2.0069, 0.1566]


def test_the_papers_coefficients_and_count():
    (split,) = massbench.time_split("paper").folds
    fitted = bw2.fit(split.train, massbench.Context())
    assert fitted.coefficients.round(4).tolist() == PAPER
    residual = split.train.binding_energy - fitted.predict(split.train.z, split.train.n)
    assert np.sum(np.abs(residual) <= 2) == 1945


def test_the_papers_rms():
    row = massbench.compare("bw2", "none", "rms").iloc[0]
    assert (row.n_train, row.n_test) == (2386, 71)
    assert (round(row.rms_train, 3), round(row.rms_test, 3)) == (1.621, 1.804)


def test_too_few_nuclei_are_refused():
    few = massbench.Masses(np.arange(20, 25), np.arange(22, 27), np.arange(5) + 400.0)
    with pytest.raises(massbench.InputError, match="do not fix"):
        bw2.fit(few, massbench.Context())
