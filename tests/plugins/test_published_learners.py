"""The published methods give their published figures, and the equations that define them."""

import numpy as np
import pytest

import massbench
from massbench import Context, Residuals
from massbench_plugins import gk, kernel_regression, krr, mlp, rbf


def residuals(model, year, keep=lambda masses: masses.z > 0):
    masses = massbench.load_dataset(year).masses.measured()
    masses = masses.where(keep(masses))
    table = massbench.tabulate_model(
        massbench.catalogue_model(massbench.table_entries()[model]), masses
    )
    return Residuals(
        masses.z, masses.n, masses.binding_energy - table.at(masses.z, masses.n), masses.sigma
    )


def without(data, row):
    return Residuals(*(np.delete(column, row) for column in vars(data).values()))


def rms(errors):
    return np.sqrt(np.nanmean(errors**2))


@pytest.fixture(scope="module")
def tin():
    return residuals("dz28", 2020, lambda masses: abs(masses.z - 50) < 5)


@pytest.mark.parametrize(
    ("fit", "figure"), [(rbf.fit, 0.196), (krr.fit, 0.199), (krr.fit_odd_even, 0.128)]
)
def test_leave_one_out_on_ws4(fit, figure, downloads):
    data = residuals("ws4", 2012)
    assert len(data.z) == 2353
    assert round(rms(fit(data, Context()).leave_one_out() - data.residual), 3) == figure


def gaussian(dz, dn, sigma):
    return np.exp(-(dz**2 + dn**2) / (2 * sigma**2))


def odd_even(dz, dn):
    alike = (dz % 2 == 0) & (dn % 2 == 0)
    return gaussian(dz, dn, 1.25) + 0.05 / 0.14 * alike * gaussian(dz, dn, 2.33)


@pytest.mark.parametrize(
    ("fit", "kernel", "ridge"),
    [
        (rbf.fit, np.hypot, 0),
        (krr.fit, lambda dz, dn: gaussian(dz, dn, 2.38), 0.3),
        (krr.fit_odd_even, odd_even, 0.05),
    ],
)
def test_predictions_are_the_plain_sums_near_and_far(fit, kernel, ridge, tin):
    def matrix(z, n):
        return kernel(z[:, None] - tin.z, n[:, None] - tin.n)

    weights = np.linalg.solve(matrix(tin.z, tin.n) + ridge * np.eye(len(tin.z)), tin.residual)
    z, n = np.array([[8, 8], [50, 70], [50, 90], [57, 63], [63, 127], [64, 128], [200, 600]]).T
    predictor = fit(tin, Context())
    assert predictor.predict(z, n) == pytest.approx(matrix(z, n) @ weights, abs=1e-7)
    for i in range(len(z)):
        assert predictor.predict(z[[i]], n[[i]]) == pytest.approx(
            matrix(z, n)[i] @ weights, abs=1e-7
        )
    assert np.isnan(predictor.predict(np.array([7]), np.array([9]))).all()


@pytest.mark.parametrize("fit", [rbf.fit, krr.fit, krr.fit_odd_even, gk.fit])
def test_leave_one_out_is_a_refit(fit, tin):
    left_out = fit(tin, Context()).leave_one_out()
    for row in np.flatnonzero((tin.n == 66) & (abs(tin.z - 50) < 2)):
        refitted = fit(without(tin, row), Context()).predict(tin.z[[row]], tin.n[[row]])
        assert left_out[row] == pytest.approx(refitted[0], abs=1e-8)


def test_models_share_a_factorisation_and_nothing_else(tin):
    other = Residuals(tin.z, tin.n, np.sin(tin.n), tin.sigma)
    kernel_regression._factorise.cache_clear()
    alone = rbf.fit(tin, Context()).leave_one_out()
    kernel_regression._factorise.cache_clear()
    rbf.fit(other, Context()).leave_one_out()
    assert (rbf.fit(tin, Context()).leave_one_out() == alone).all()
    assert kernel_regression._factorise.cache_info().misses == 1


def test_too_many_nuclei_are_refused_at_once():
    z, n = np.mgrid[8:108, 8:108].reshape(2, -1)
    with pytest.raises(massbench.InputError, match="3 to 5000 training nuclei, not 10000"):
        rbf.fit(Residuals(z, n, 0.0 * z, 0.0 * z), Context())


def test_garvey_kelson_is_exact_for_any_sum_of_functions_of_z_and_n_plus_zn(tin):
    rng = np.random.default_rng(0)
    of_z, of_n = rng.normal(size=(2, 300))

    def truth(z, n):
        return of_z[z] + of_n[n] + 0.01 * z * n

    # Only chains that are in the data can be continued, and the relations reach no others.
    predictor = gk.fit(Residuals(tin.z, tin.n, truth(tin.z, tin.n), tin.sigma), Context(), steps=5)
    z, n = np.mgrid[40:60, 40:100].reshape(2, -1)
    predicted = predictor.predict(z, n)
    reached = np.isfinite(predicted)
    assert reached.sum() > len(tin.z) + 20
    assert predicted[reached] == pytest.approx(truth(z, n)[reached], abs=1e-9)
    assert not reached[abs(z - 50) >= 5].any()


def test_garvey_kelson_steps_outwards():
    boards = [
        massbench.compare("dz28", f"gk:steps={steps}", "rms", split="2016:2020").iloc[0]
        for steps in (1, 30)
    ]
    assert [(row.n_test, round(row.rms_test, 2)) for row in boards] == [(37, 0.26), (68, 0.34)]


def test_networks_improve_bw2_and_their_error_bars_roughly_hold():
    row = massbench.compare("bw2", "mlp:networks=3,iterations=300", "rms", seeds=1).iloc[0]
    assert row.rms_test < 0.9
    assert row.coverage_95 > 0.75


def test_networks_follow_the_seed_and_differ_more_far_out(tin):
    z, n = np.array([50, 50]), np.array([70, 110])
    first, again, other = (mlp.fit(tin, Context(seed), iterations=40) for seed in (0, 0, 1))
    assert (first.predict(z, n) == again.predict(z, n)).all()
    assert (first.predict(z, n) != other.predict(z, n)).all()
    near, far = first.sigma(z, n)
    assert first.misfit < near < far


def test_only_rbf_and_krr_oe_run_by_default():
    states = massbench.listing().query("kind == 'learner'").set_index("name").state
    assert (states[["rbf", "krr-oe"]] == "ready").all()
    assert (states[["krr", "gk", "mlp"]] == "only when named").all()


@pytest.mark.parametrize(("split", "guided"), [("1983:1993", True), ("2012:2016", False)])
def test_constants_tuned_on_ame2012_are_not_blind_to_its_nuclei(split, guided):
    board = massbench.compare("dz28", ["krr", "krr-oe"], "rms", split=split, jobs=1)
    assert ("this test guided its design" in massbench.format_leaderboard(board)) == guided
