import subprocess
import sys

import numpy as np
import pytest

import massbench
from massbench import Context, Residuals
from massbench_plugins import gp
from massbench_plugins.gp import posterior
from massbench_plugins.gp.chart import LAYERS
from massbench_plugins.gp.kernel import Prior, split
from massbench_plugins.gp.tuning import Likelihood


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


def residuals(masses, model="dz28"):
    table = massbench.catalogue_model(massbench.table_entries()[model])
    modelled = massbench.tabulate_model(table, masses).at(masses.z, masses.n)
    return Residuals(masses.z, masses.n, masses.binding_energy - modelled, masses.sigma)


def rows_of(data, rows):
    return Residuals(data.z[rows], data.n[rows], data.residual[rows], data.sigma[rows])


@pytest.fixture(scope="module")
def measured():
    return massbench.load_dataset(2020).masses.measured()


@pytest.fixture(scope="module")
def light(measured):
    """Few enough to be quick, with mirror pairs, N = Z and three magic numbers among them."""
    return residuals(measured.where(measured.z + measured.n <= 60))


@pytest.fixture(scope="module")
def fitted(light):
    return gp.fit(light, Context())


@pytest.fixture
def patch():
    """Isotopic chains that run from the measured region to far outside it."""
    return np.mgrid[18:22, 14:44].reshape(2, -1)


def test_listing_the_plugins_loads_no_heavy_library():
    code = (
        "import sys, massbench_plugins.gp as gp, massbench_plugins.blend as blend;"
        "gp.massbench_learners(), blend.massbench_models();"
        "sys.exit(bool({'scipy', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_likelihood_is_that_of_the_prior(light):
    likelihood = Likelihood(LAYERS.values(), light, block=len(light.z))
    kernel = list(zip(LAYERS.values(), split(likelihood.start, likelihood.sizes), strict=True))
    rows = np.arange(len(light.z))
    matrix = Prior(kernel, light.z, light.n).matrix(rows, rows) + np.diag(light.sigma**2)
    fit = light.residual @ np.linalg.solve(matrix, light.residual)
    expected = (fit + np.linalg.slogdet(matrix)[1]) / 2
    assert likelihood(likelihood.start).value == pytest.approx(expected)


def test_gradients_match_finite_differences(light):
    likelihood = Likelihood(LAYERS.values(), rows_of(light, np.s_[::2]), block=80)
    theta = likelihood.start + np.random.default_rng(0).normal(0, 0.3, len(likelihood.start))
    differences = [
        (likelihood(theta + step).value - likelihood(theta - step).value) / 2e-5
        for step in 1e-5 * np.eye(len(theta))
    ]
    assert likelihood(theta).gradient == pytest.approx(differences, abs=1e-5)


def test_mean_and_covariance_are_the_textbook_ones(fitted, light):
    """On training nuclei, where nothing drifts."""
    rows = np.arange(len(light.z))
    prior = Prior(fitted.kernel, light.z, light.n).matrix(rows, rows)
    gain = np.linalg.solve(prior + np.diag(fitted.data.sigma**2), prior).T
    assert fitted.predict(light.z, light.n) == pytest.approx(gain @ light.residual, abs=1e-9)
    covariance = fitted.covariance(light.z[1:], light.n[1:], light.z[:-1], light.n[:-1])
    assert covariance == pytest.approx(np.diagonal(prior - gain @ prior, 1), abs=1e-10)


def test_leave_one_out_is_exact(fitted, light):
    for row in (0, 57, 200, len(light.z) - 1):
        others = rows_of(fitted.data, np.arange(len(light.z)) != row)
        refitted = posterior.Posterior(fitted.kernel, others)
        expected = refitted.predict(light.z[[row]], light.n[[row]])[0]
        assert fitted.leave_one_out()[row] == pytest.approx(expected, abs=1e-8)


def test_row_order_and_company_do_not_matter(fitted, light, patch):
    order = np.random.default_rng(0).permutation(len(light.z))
    shuffled = gp.fit(rows_of(light, order), Context())
    assert shuffled.leave_one_out() == pytest.approx(fitted.leave_one_out()[order], abs=1e-8)
    few = patch[:, ::-7]
    assert shuffled.predict(*few) == pytest.approx(fitted.predict(*patch)[::-7], abs=1e-8)
    assert shuffled.sigma(*few) == pytest.approx(fitted.sigma(*patch)[::-7], abs=1e-8)


def test_samples_have_exactly_the_stated_covariance(fitted, patch, monkeypatch):
    monkeypatch.setattr(posterior, "TILE", 25)
    monkeypatch.setattr(posterior, "BATCH", 50)
    z, n = patch

    class UnitVectors:
        """In place of random numbers, so that the draws are the columns of the factor."""

        rows = iter(np.eye(len(z)))

        def standard_normal(self, shape):
            return np.array([next(self.rows) for _ in range(shape[0])])

    draws = fitted.sample(z, n, len(z), UnitVectors())
    i, j = np.indices((len(z), len(z))).reshape(2, -1)
    stated = fitted.covariance(z[i], n[i], z[j], n[j])
    assert (draws.T @ draws).ravel() == pytest.approx(stated, abs=1e-9)


def test_samples_have_the_variance_of_masses_and_of_sn(fitted, patch):
    z, n = patch
    draws = fitted.sample(np.r_[z, z], np.r_[n, n - 1], 4000, np.random.default_rng(0))
    here, lighter = np.hsplit(draws, 2)
    variances = fitted.sigma(z, n) ** 2 + fitted.sigma(z, n - 1) ** 2
    sn_variance = variances - 2 * fitted.covariance(z, n, z, n - 1)
    assert here.std(axis=0) == pytest.approx(fitted.sigma(z, n), rel=0.06)
    assert (here - lighter).std(axis=0) == pytest.approx(np.sqrt(sn_variance), rel=0.06)
    assert sn_variance[-1] < variances[-1] / 10


def test_sigma_is_small_on_measurements_and_grows_away_from_them(fitted, light):
    assert (fitted.sigma(light.z, light.n) <= fitted.data.sigma + 1e-9).all()
    n = np.arange(light.n[light.z == 16].max(), 60, 4)
    sigma = fitted.sigma(np.full(len(n), 16), n)
    assert (np.diff(sigma) > 0).all()
    assert sigma[-1] > 5 * rms(light.residual)


def test_nothing_is_said_below_z_or_n_of_8(fitted):
    z, n = np.array([7, 20, 20]), np.array([20, 7, 20])
    draws = fitted.sample(z, n, 1, np.random.default_rng(0))[0]
    across = fitted.covariance(z, n, np.full(3, 20), np.full(3, 21))
    for values in fitted.predict(z, n), fitted.sigma(z, n), draws, across:
        assert np.isnan(values).tolist() == [True, True, False]
    assert fitted.predict(z[:0], n[:0]).shape == fitted.sigma(z[:0], n[:0]).shape == (0,)


@pytest.mark.parametrize("scale", [0.25, 1, 12])
def test_intervals_hold_on_sparse_exact_data_of_any_size(measured, scale):
    data = residuals(measured.where((measured.z % 2 == 0) & (measured.n % 2 == 0)))
    data = Residuals(data.z, data.n, scale * data.residual, 0 * data.sigma)
    held = np.random.default_rng(0).random(len(data.z)) < 0.2
    process, test = gp.fit(rows_of(data, ~held), Context()), rows_of(data, held)
    errors = process.predict(test.z, test.n) - test.residual
    assert rms(errors) < 0.7 * rms(test.residual)
    inner = (test.z >= 28) & (test.z <= 92)
    assert 0.6 < rms((errors / process.sigma(test.z, test.n))[inner]) < 1.4


@pytest.mark.parametrize("slope", [0, 0.1])
def test_exact_residuals_with_no_structure(light, patch, slope):
    process = gp.fit(Residuals(light.z, light.n, slope * light.n, 0 * light.sigma), Context())
    assert process.leave_one_out() == pytest.approx(slope * light.n, abs=slope / 2)
    assert (process.sigma(*patch) > 0).all()
    assert np.isfinite(process.sample(*patch, 2, np.random.default_rng(0))).all()


def test_a_few_dozen_rows_are_enough(measured):
    tin = residuals(measured.where(measured.z == 50))
    assert rms(gp.fit(tin, Context()).leave_one_out() - tin.residual) < rms(tin.residual) / 2


@pytest.mark.parametrize("rows", [0, 19, 5001])
def test_too_few_or_too_many_rows_are_refused(rows):
    z, n = np.divmod(np.arange(rows), 100)
    with pytest.raises(massbench.InputError, match=f"20 to 5000 training nuclei, not {rows}"):
        gp.fit(Residuals(z + 8, n + 8, np.zeros(rows), np.zeros(rows)), Context())


def test_ws4_leave_one_out(downloads, measured):
    data = residuals(measured, "ws4")
    assert rms(gp.fit(data, Context()).leave_one_out() - data.residual) <= 0.100


def test_further_measurements_shrink_the_covariance_as_promised(fitted, patch):
    z, n = np.array([20, 18]), np.array([42, 35])
    new = Residuals(z, n, np.zeros(2), np.full(2, 0.05))
    across = fitted.covariance_matrix(*patch, z, n)
    own = fitted.covariance_matrix(z, n, z, n) + np.diag(new.sigma**2)
    promised = fitted.sigma(*patch) ** 2 - np.sum(across * np.linalg.solve(own, across.T).T, axis=1)
    assert fitted.updated(new).sigma(*patch) ** 2 == pytest.approx(promised, abs=1e-6)
