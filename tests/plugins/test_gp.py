import subprocess
import sys
from functools import cache

import numpy as np
import pytest

import massbench
from massbench import Auxiliary, Context, Masses, MeasuredDifferences, Residuals
from massbench_plugins import gp
from massbench_plugins.gp import draws, posterior
from massbench_plugins.gp.correlations import N, Z, itself
from massbench_plugins.gp.drift import Region
from massbench_plugins.gp.fields import smoothed
from massbench_plugins.gp.kernel import FixedLayer, Layer, Placed, Term, split
from massbench_plugins.gp.layers import LAYERS
from massbench_plugins.gp.observations import Observations
from massbench_plugins.gp.prior import Prior
from massbench_plugins.gp.tuning import Likelihood


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


@cache
def table(name):
    model = massbench.catalogue_model(massbench.table_entries()[name])
    return massbench.tabulate_model(model, Masses([], [], []))


def residuals(masses, model="dz28"):
    modelled = table(model).at(masses.z, masses.n)
    return Residuals(masses.z, masses.n, masses.binding_energy - modelled, masses.sigma)


def fit(masses, model="dz28", **auxiliary):
    context = Context(modelled=table(model).at, auxiliary=Auxiliary(**auxiliary))
    return gp.fit(residuals(masses, model), context)


def rows_of(data, rows):
    return Residuals(data.z[rows], data.n[rows], data.residual[rows], data.sigma[rows])


@pytest.fixture(scope="module")
def measured():
    return massbench.load_dataset(2020).masses.measured()


@pytest.fixture(scope="module")
def few(measured):
    """Few enough to be quick, with mirror pairs, N = Z and three magic numbers among them."""
    return measured.where(measured.z + measured.n <= 60)


@pytest.fixture(scope="module")
def light(few):
    return residuals(few)


@pytest.fixture(scope="module")
def fitted(few):
    """With made-up differences: a chain of two, and one that starts from a measured mass."""
    z, n, partner_n = np.full(3, 20), np.array([42, 43, 38]), np.array([41, 42, 36])
    value = table("dz28").at(z, n) - table("dz28").at(z, partner_n) + 0.3
    return fit(few, differences=MeasuredDifferences(z, n, z, partner_n, value, 0.03))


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
    thetas = split(likelihood.start, likelihood.sizes)
    kernel = dict(zip(LAYERS, map(FixedLayer, LAYERS.values(), thetas), strict=True))
    rows = np.arange(len(light.z))
    matrix = Prior(kernel, light.z, light.n).matrix(rows, rows)
    matrix += np.diag(Observations(light).sigma ** 2)
    misfit = light.residual @ np.linalg.solve(matrix, light.residual)
    expected = (misfit + np.linalg.slogdet(matrix)[1]) / 2
    assert likelihood(likelihood.start).value == pytest.approx(expected)


def test_gradients_match_finite_differences(light):
    likelihood = Likelihood(LAYERS.values(), rows_of(light, np.s_[::2]), block=80)
    theta = likelihood.start + np.random.default_rng(0).normal(0, 0.3, len(likelihood.start))
    differences = [
        (likelihood(theta + step).value - likelihood(theta - step).value) / 2e-5
        for step in 1e-5 * np.eye(len(theta))
    ]
    assert likelihood(theta).gradient == pytest.approx(differences, abs=1e-5)


@pytest.mark.parametrize("size", [1, 4], ids=["solved", "inverted"])
def test_mean_and_covariance_are_the_textbook_ones(fitted, size):
    z, n = np.mgrid[18 : 18 + 4 * size, 14:44].reshape(2, -1)
    data, masses, asked = fitted.data, len(fitted.data.masses.z), np.s_[: len(z)]
    rows = np.arange(len(z) + len(data.z))
    prior = Prior(fitted.kernel, np.r_[z, data.z], np.r_[n, data.n]).matrix(rows, rows)
    observed = np.eye(masses + 3, len(rows), len(z))
    observed[masses:, -3:] = -np.eye(3)
    seen = observed @ prior
    gain = np.linalg.solve(seen @ observed.T + np.diag(data.sigma**2), seen).T
    expected = (prior - gain @ seen)[asked, asked]
    assert fitted.predict(z, n) == pytest.approx(gain[asked] @ data.value, abs=1e-8)
    assert np.allclose(fitted.covariance_matrix(z, n, z, n), expected, 0, 1e-9)
    assert np.allclose(fitted.covariance_matrix(z[:5], n[:5], z, n), expected[:5], 0, 1e-9)
    neighbours = fitted.covariance(z[1:], n[1:], z[:-1], n[:-1])
    assert neighbours == pytest.approx(np.diagonal(expected, 1), abs=1e-9)


def test_a_measured_difference_is_reproduced_while_its_masses_stay_uncertain(fitted):
    z, n, sign = np.array([20, 20]), np.array([43, 42]), np.array([1, -1])
    assert sign @ fitted.predict(z, n) == pytest.approx(0.3, abs=0.03)
    assert sign @ fitted.covariance_matrix(z, n, z, n) @ sign < 0.03**2
    assert (fitted.sigma(z, n) > 0.3).all()


@pytest.mark.parametrize("step", [1, 2], ids=["all", "even-even"])
def test_the_drift_starts_outside_the_measured_region(measured, step):
    train = measured.where((measured.z % step == 0) & (measured.n % step == 0))
    region = Region(train.z, train.n, massbench.load_dataset(2020).auxiliary)
    assert not region.distance(train.z, train.n).any()
    assert np.mean(region.distance(measured.z, measured.n) > 0) < 0.05
    tin = region.distance(np.full(40, 50), np.arange(95, 135))
    assert (np.diff(tin) > 0.4).all()
    assert abs(np.diff(tin, 2)).max() < 0.02


def test_differences_say_nothing_of_the_rims_offset(fitted, patch):
    others = {name: layer for name, layer in fitted.kernel.items() if name != "rim drift"}
    chain = Observations(fitted.data.masses, fitted.data.differences.where(np.arange(3) < 2))
    including, without = (posterior.Posterior(kernel, chain) for kernel in (fitted.kernel, others))
    assert including.predict(*patch) == pytest.approx(without.predict(*patch), abs=1e-9)
    assert including.sigma(*patch)[-1] > without.sigma(*patch)[-1]


def test_leave_one_out_is_exact(fitted, light):
    for row in (0, 57, 200, len(light.z) - 1):
        others = rows_of(light, np.arange(len(light.z)) != row)
        refitted = posterior.Posterior(fitted.kernel, Observations(others, fitted.data.differences))
        expected = refitted.predict(light.z[[row]], light.n[[row]])[0]
        assert fitted.leave_one_out()[row] == pytest.approx(expected, abs=1e-8)


def test_row_order_and_company_do_not_matter(light, patch):
    order, context = np.random.default_rng(0).permutation(len(light.z)), Context()
    fitted, shuffled = gp.fit(light, context), gp.fit(rows_of(light, order), context)
    assert shuffled.leave_one_out() == pytest.approx(fitted.leave_one_out()[order], abs=1e-8)
    some = patch[:, ::-7]
    assert shuffled.predict(*some) == pytest.approx(fitted.predict(*patch)[::-7], abs=1e-8)
    assert shuffled.sigma(*some) == pytest.approx(fitted.sigma(*patch)[::-7], abs=1e-8)


def test_few_samples_have_exactly_the_stated_covariance(fitted, patch):
    class UnitVectors:
        """In place of random numbers, so that the draws are the columns of the factor."""

        def standard_normal(self, shape):
            return np.eye(*shape)

    factor = fitted.sample(*patch, patch.shape[1], UnitVectors())
    assert np.allclose(factor.T @ factor, fitted.covariance_matrix(*patch, *patch), 0, 1e-9)


def test_the_lattice_holds_each_layers_correlations(fitted):
    """To a thousandth of the variance nearby, and a fiftieth where the lattice wraps around."""
    for placed, theta, _, _ in Prior(fitted.kernel, *massbench.formula_chart()).layers:
        drawn = np.fft.ifft2(draws.spectrum(placed, theta)).real
        du, dv = np.mgrid[: placed.u.max() + 1, -placed.v.max() : placed.v.max() + 1].reshape(2, -1)
        (stated,) = placed.layer.table(theta, du, dv)
        error = abs(drawn[du, dv] - stated) / stated.max()
        assert error.max() < 0.02
        assert error[np.hypot(du, dv) < 10].max() < 1e-3


def test_a_large_smooth_term_adds_no_roughness_on_the_lattice(patch):
    """As for a model that is off by tens of MeV, beside which the small terms must survive."""
    layer = Layer((Term(20, {Z: 100, N: 100}), Term(0.03, {}, pattern=itself)))
    drawn = np.fft.ifft2(draws.spectrum(Placed(layer, *patch), layer.start)).real[0, :3]
    (stated,) = layer.table(layer.start, np.zeros(3, int), np.arange(3))
    second_difference = np.array([6, -8, 2])
    assert second_difference @ drawn == pytest.approx(second_difference @ stated, rel=0.01)


@pytest.mark.parametrize("factorised", [0, 2000], ids=["lattice", "factor"])
def test_samples_have_the_variance_of_masses_and_of_sn(fitted, patch, factorised, monkeypatch):
    monkeypatch.setattr(posterior, "FACTORISED", factorised)
    monkeypatch.setattr(posterior, "BATCH", 50)
    z, n = patch
    drawn = fitted.sample(np.r_[z, z], np.r_[n, n - 1], 401, np.random.default_rng(0))
    here, lighter = np.hsplit(drawn, 2)
    variances = fitted.sigma(z, n) ** 2 + fitted.sigma(z, n - 1) ** 2
    sn_variance = variances - 2 * fitted.covariance(z, n, z, n - 1)
    assert here.std(axis=0) == pytest.approx(fitted.sigma(z, n), rel=0.15)
    assert (here - lighter).std(axis=0) == pytest.approx(np.sqrt(sn_variance), rel=0.15)
    assert sn_variance[-1] < variances[-1] / 10


def test_sigma_is_small_on_measurements_and_grows_away_from_them(fitted, light):
    assert (fitted.sigma(light.z, light.n) <= Observations(light).sigma + 1e-9).all()
    n = np.arange(light.n[light.z == 16].max(), 60, 4)
    sigma = fitted.sigma(np.full(len(n), 16), n)
    assert (np.diff(sigma) > 0).all()
    assert sigma[-1] > 5 * rms(light.residual)


def test_nothing_is_said_below_z_or_n_of_8(fitted):
    z, n = np.array([7, 20, 20]), np.array([20, 7, 20])
    drawn = fitted.sample(z, n, 1, np.random.default_rng(0))[0]
    across = fitted.covariance(z, n, np.full(3, 20), np.full(3, 21))
    for values in fitted.predict(z, n), fitted.sigma(z, n), drawn, across:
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


@pytest.mark.slow
@pytest.mark.parametrize("model", ["ws4", "hfb31"])
def test_leave_one_out_on_a_smooth_and_on_a_noisy_table(downloads, measured, model):
    errors = fit(measured, model).leave_one_out() - residuals(measured, model).residual
    assert rms(errors) <= 0.100


@pytest.mark.slow
def test_far_out_it_does_not_spoil_a_good_table(downloads, measured):
    truth = table("frdm12")
    process = fit(truth.where(measured.holds(truth.z, truth.n)), "hfb27")
    distance = massbench.isotopic_distance(truth.z, truth.n, measured)
    far = truth.where((distance >= 1) & (distance <= 30) & (truth.z >= 28) & (truth.z <= 100))
    test = residuals(far.where(table("hfb27").holds(far.z, far.n)), "hfb27")
    assert rms(process.predict(test.z, test.n) - test.residual) < 0.9 * rms(test.residual)


def test_a_tables_noise_is_taken_out_of_its_unmeasured_nuclei(measured):
    clean = table("dz28")
    noise = np.random.default_rng(0).normal(0, 0.3, len(clean))
    noisy = Masses(clean.z, clean.n, clean.binding_energy + noise)
    tin = measured.where(abs(measured.z - 50) <= 6)
    data = Residuals(tin.z, tin.n, tin.binding_energy - noisy.at(tin.z, tin.n), tin.sigma)
    errors = gp.fit(data, Context(modelled=noisy.at)).leave_one_out() - data.residual
    assert rms(errors) < 0.1


def test_smoothing_keeps_a_plane_up_to_the_charts_edge(few):
    plane = 3.0 * few.z - 2.0 * few.n
    assert smoothed(few, plane, 2) == pytest.approx(plane, abs=0.02)


def test_light_mirror_pairs_show_the_thomas_ehrman_shift(few):
    """Nuclei past the proton drip line are more bound than their mirrors say, and others not."""
    pairs = fit(few, "hfb26", light=massbench.load_dataset(2020).auxiliary.light).data.differences
    shift = Masses(pairs.z, pairs.n, pairs.value).at
    assert (shift(np.array([8, 9, 10]), np.array([4, 6, 6])) > 0.7).all()  # ¹²O, ¹⁵F, ¹⁶Ne
    assert abs(shift(np.array([7, 8, 8]), np.array([6, 6, 7]))).max() < 0.4  # ¹³N, ¹⁴O, ¹⁵O


def test_measurements_added_to_an_edition_widen_no_error_bar(few, patch):
    """However surprising they are. On N = Z, few nuclei fix the kernel."""
    edition = few.where((few.z != few.n) | (few.z < 25))
    new = few.where(~edition.holds(few.z, few.n))
    new = Masses(new.z, new.n, new.binding_energy + 1.5 * (-1) ** new.z, 0.02)
    z, n = np.c_[patch, [[33, 35], [33, 35]]]
    before, after = fit(edition), fit(edition.updated(new), evaluated=edition)
    assert (after.sigma(z, n) <= before.sigma(z, n) + 1e-9).all()
    assert after.sigma(z, n) == pytest.approx(before.updated(residuals(new)).sigma(z, n))
    retuned = fit(edition.updated(new))
    assert (retuned.sigma(z, n) > 1.05 * before.sigma(z, n)).any()


@pytest.mark.parametrize(
    ("name", "declared", "offered"),
    [("ws-rbf", True, False), ("ws3-rbf", False, False), ("frdm95", False, True)],
)
def test_a_table_that_has_memorised_its_nuclei_gets_no_error_bars(
    measured, name, declared, offered
):
    base = massbench.Model(name, print, local_correction=declared)
    fitted = gp.fit(residuals(measured.where(measured.z % 8 == 2), name), Context(base=base))
    assert np.isfinite(fitted.predict(np.array([50]), np.array([90]))).all()
    for method in "sigma", "covariance", "covariance_matrix", "sample":
        assert hasattr(fitted, method) == offered


def test_further_measurements_shrink_the_covariance_as_promised(fitted, patch):
    z, n = np.array([20, 18]), np.array([42, 35])
    new = Residuals(z, n, np.zeros(2), np.full(2, 0.05))
    across = fitted.covariance_matrix(*patch, z, n)
    own = fitted.covariance_matrix(z, n, z, n) + np.diag(new.sigma**2)
    promised = fitted.sigma(*patch) ** 2 - np.sum(across * np.linalg.solve(own, across.T).T, axis=1)
    assert fitted.updated(new).sigma(*patch) ** 2 == pytest.approx(promised, abs=1e-6)
