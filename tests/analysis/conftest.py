import numpy as np
import pandas as pd
import pytest

import massbench


class ToyProcess:
    """HFB-26 around tin, corrected by a Gaussian process with a fixed kernel, written out whole."""

    def __init__(self, train, table):
        self.table = table
        self.train = train = train.where(table.holds(train.z, train.n))
        known = self.kernel(train.z, train.n, train.z, train.n) + np.diag(train.sigma**2)
        self.inverse = np.linalg.inv(known)
        self.weights = self.inverse @ (train.binding_energy - table.at(train.z, train.n))

    @staticmethod
    def kernel(z1, n1, z2, n2):
        return np.exp(-np.hypot(z1[:, None] - z2, n1[:, None] - n2) / 8)

    def cross(self, z, n):
        return self.kernel(z, n, self.train.z, self.train.n)

    def nuclides(self):
        return self.table.z, self.table.n

    def predict(self, z, n):
        return self.table.at(z, n) + self.cross(z, n) @ self.weights

    def covariance_matrix(self, z1, n1, z2, n2):
        explained = self.cross(z1, n1) @ self.inverse @ self.cross(z2, n2).T
        return self.kernel(z1, n1, z2, n2) - explained

    def covariance(self, z1, n1, z2, n2):
        explained = (self.cross(z1, n1) @ self.inverse * self.cross(z2, n2)).sum(axis=1)
        return np.exp(-np.hypot(z1 - z2, n1 - n2) / 8) - explained


@pytest.fixture(scope="session")
def toy(session_cache):
    chart = massbench.fit("hfb26").surface.chart()
    table = chart.where((abs(chart.z - 50) <= 4) & (abs(chart.n - 87) <= 11))
    return massbench.Model("toy", lambda train, context: ToyProcess(train, table), refits=True)


@pytest.fixture
def made_up():
    """Two new masses, a better value for 137Sb, and a poorer one for 132Sn."""
    return pd.DataFrame(
        {
            "nuclide": ["132Sn", "136Sn", "137Sn", "137Sb"],
            "mass_excess": [-76.5, -56.32, -50.24, -60.1234],
            "sigma": [0.3, 0.02, 0.03, 0.0046],
        }
    )
