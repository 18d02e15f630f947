import numpy as np
import pytest

import massbench


class Smooth:
    """A table's masses, with errors that are correlated over ten nucleons, and a little noise."""

    def __init__(self, masses):
        self.masses = masses

    def nuclides(self):
        return self.masses.z, self.masses.n

    def predict(self, z, n):
        return self.masses.at(z, n)

    def sigma(self, z, n):
        return np.sqrt(self.covariance(z, n, z, n))

    def covariance(self, z1, n1, z2, n2):
        squared = (z1 - z2) ** 2 + (n1 - n2) ** 2
        return 9 * np.exp(-squared / 200) + 0.04 * (squared == 0)


@pytest.fixture(scope="session")
def smooth():
    """A quick model with a covariance: HFB-26 up to tin."""
    masses = massbench.fit("hfb26").model_surface.chart()
    masses = masses.where(masses.z <= 50)
    return massbench.Model("smooth", lambda *_: Smooth(masses))


@pytest.fixture
def counted(smooth, fresh_cache):
    """The same with a fingerprint, so that it is cached, and the list of its fits."""
    fits = []

    def fit(train, context):
        fits.append(context)
        return smooth.fit()

    return massbench.Model("counted", fit, fingerprint="1"), fits


@pytest.fixture(scope="session")
def drawn():
    """Binding energies of `sample`'s draws, by Z and N, with a column for each draw."""

    def draw(model, elements, count=2000, **options):
        chart = massbench.predict(models=model, best=options.get("best", False))
        nuclides = chart[chart.Z.isin(elements)]
        draws = massbench.sample(count, model, nuclides=nuclides, **options).set_index(["Z", "N"])
        total = (nuclides.binding_energy + nuclides.mass_excess).to_numpy()
        return total[:, None] - draws.filter(like="sample_")

    return draw
