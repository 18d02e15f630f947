from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import massbench
from massbench import Context, Masses, Model
from massbench_plugins import blend, bw2
from massbench_plugins.blend.isospin import with_analogue_states, with_mirror_symmetry
from massbench_plugins.blend.members import tabulate


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


def member(name):
    if name == "bw2":
        return bw2.massbench_models()[0]
    return massbench.catalogue_model(massbench.table_entries()[name])


def table_of(name):
    return massbench.tabulate_model(member(name), Masses([], [], []))


def as_model(name, masses):
    def predictor(z, n):
        return masses.at(z, n)

    predictor.nuclides = lambda: (masses.z, masses.n)
    return Model(name, lambda train, context: predictor)


def fit(train, *members, **context):
    models = [member(m) if isinstance(m, str) else m for m in members]
    return blend.fit(train, Context(models={model.name: model for model in models}, **context))


@pytest.fixture(scope="module")
def train():
    measured = massbench.load_dataset(2020).masses.measured()
    return measured.where((measured.z >= 44) & (measured.z <= 54))


def test_analogue_states_follow_from_their_isobars_as_the_measured_ones_do():
    measured = massbench.load_dataset(2020).masses.measured()
    shifts = with_analogue_states(measured, measured.binding_energy[:, None])[:, 0]
    shifts -= measured.binding_energy
    changed = measured.where(shifts != 0)
    assert changed.z.tolist() == changed.n.tolist() == [17, 19, 21, 23, 25, 27, 29]
    # The ground states of 38K and 58Cu have T = 0, and lie 0.13 and 0.20 below the analogue state.
    assert shifts[shifts != 0] == pytest.approx([0, -0.13, 0, 0, 0, 0, -0.20], abs=0.08)


def test_mirror_differences_stagger_as_the_measured_ones_do():
    def staggering(masses):
        z = np.arange(10, 30)
        curvature = np.diff(masses.at(z, z - 1) - masses.at(z - 1, z), 2)
        return np.mean(curvature * (-1) ** z[1:-1]) / 4

    table = table_of("frdm95")
    symmetric = with_mirror_symmetry(table, table.binding_energy[:, None])[:, 0]
    measured = staggering(massbench.load_dataset(2020).masses.measured())
    assert staggering(Masses(table.z, table.n, symmetric)) == pytest.approx(measured, rel=0.25)


def test_the_default_members_are_bundled_whole():
    for name in blend.MEMBERS.split("+"):
        assert member(name).available
        assert massbench.table_entries()[name].download is None


@pytest.mark.slow
def test_the_paper_split():
    (split,) = massbench.time_split("paper").folds
    fitted = fit(split.train, *blend.MEMBERS.split("+"), auxiliary=split.auxiliary)
    test = split.test
    errors = fitted.predict(test.z, test.n) - test.binding_energy
    assert rms(errors) <= 0.150
    assert rms(errors[test.sigma < 0.1]) <= 0.100
    assert np.mean(abs(errors) < 1.96 * np.hypot(fitted.sigma(test.z, test.n), test.sigma)) > 0.92


@pytest.mark.slow
def test_far_from_the_data(downloads):
    row = massbench.compare("blend", "none", "distance", truth="frdm12", jobs=1).iloc[0]
    assert "without frdm95" in row.note
    assert row.n_test == 2891
    assert row.rms_test <= 0.80
    assert min(step["coverage_95"] for step in row.by_distance) >= 0.85


@pytest.fixture(scope="module")
def default():
    data = massbench.load_dataset(2020)
    return fit(data.masses.measured(), *blend.MEMBERS.split("+"), auxiliary=data.auxiliary)


@pytest.mark.slow
def test_samples_far_out_look_like_nuclei(default):
    z, n = default.nuclides()
    even = default.mean.where((z % 2 == 0) & (n % 2 == 0) & (z >= 28) & (z <= 94) & (n > z))
    z, n = even.z, even.n
    far = (z <= 92) & (n > 1.3 * z) & (massbench.isotopic_distance(z, n, default.train) >= 10)
    rises, crossings, lead = [], [], []
    for draw in default.predict(z, n) + default.sample(z, n, 300, np.random.default_rng(0)):
        s2n = partial(massbench.OBSERVABLES["s2n"].of, Masses(z, n, draw).at)
        bound = far & (s2n(z, n) > 0)
        rises.append(np.mean((s2n(z, n) - s2n(z, n - 2))[bound] > 0.5))
        crossings.append(np.mean((s2n(z + 2, n) < s2n(z, n))[bound]))
        lead.append(n[bound & (z == 82)].max() == 184)
    assert np.mean(rises) <= 0.02
    assert np.mean(crossings) <= 0.01
    assert np.mean(lead) >= 0.7


@pytest.mark.slow
def test_the_measured_q_alpha_of_oganesson_is_kept(default):
    z, n, qalpha = np.array([118]), np.array([176]), massbench.OBSERVABLES["qalpha"]
    assert qalpha.of(default.predict, z, n) == pytest.approx(11.867, abs=0.03)
    assert qalpha.variance(default.covariance, z, n) < 0.035**2
    assert default.sigma(z, n) > 0.3


def test_it_covers_the_union_of_its_tables_and_no_more(train):
    fitted = fit(train, "bskg1", "frdm95", "bw2")
    union = table_of("bskg1").updated(table_of("frdm95")).measured()
    assert np.array_equal(fitted.nuclides(), (union.z, union.n))
    z, n = np.mgrid[1:140:9, 1:300:9].reshape(2, -1)
    draws = fitted.sample(z, n, 1, np.random.default_rng(0))[0]
    for values in fitted.predict(z, n), fitted.sigma(z, n), fitted.covariance(z, n, z, n), draws:
        assert np.array_equal(np.isfinite(values), union.holds(z, n))


def test_no_jump_where_a_table_ends(train):
    """One member parts from the other by 1 MeV a neutron, and ends when it is 10 MeV off."""
    whole = table_of("dz28")
    parting = Masses(whole.z, whole.n, whole.binding_energy + np.maximum(whole.n - 95, 0))
    fitted = fit(train, "dz28", as_model("short", parting.where(parting.n <= 105)))
    z, n = np.full(16, 50), np.arange(97, 113)
    offset = fitted.predict(z, n) - fit(train, "dz28").predict(z, n)
    assert offset.max() > 3
    assert abs(np.diff(offset)).max() < 1


def test_an_even_even_member_adds_no_staggering(train):
    whole = table_of("dz28")
    even = whole.where((whole.z % 2 == 0) & (whole.n % 2 == 0))
    shifted = as_model("even", Masses(even.z, even.n, even.binding_energy + 2))
    chart, values = tabulate(train, {"dz28": member("dz28"), "even": shifted})
    assert values[:, 1] - whole.at(chart.z, chart.n) == pytest.approx(2, abs=0.15)


def test_weights_vary_over_the_chart(train):
    """Each member is right on one side of N = 68, so only local weights can follow both."""
    whole = table_of("dz28")
    wave = np.sin(whole.z / 3) * np.sin(whole.n / 3)
    members = [
        as_model(name, Masses(whole.z, whole.n, whole.binding_energy + wave * wrong))
        for name, wrong in (("rich", whole.n < 68), ("poor", whole.n >= 68))
    ]
    truth = whole.where(train.holds(whole.z, whole.n))
    fitted, test = fit(truth.where(truth.z <= 51), *members), truth.where(truth.z > 51)
    plain_mean_error = wave[whole.index(test.z, test.n)] / 2
    assert rms(fitted.predict(test.z, test.n) - test.binding_energy) < rms(plain_mean_error) / 2


@pytest.mark.parametrize("names", ["dz28", "bw2", "dd-pc1", "dd-pc1+unedf1+hfb26"])
def test_any_members_will_do(train, names):
    fitted = fit(train, *names.split("+"))
    errors = fitted.leave_one_out() - train.binding_energy
    covered = Masses(*fitted.nuclides(), 0.0).holds(train.z, train.n)
    assert np.array_equal(np.isfinite(errors), covered)
    assert rms(errors[covered]) < 0.5


def test_the_order_of_members_does_not_matter(train):
    z, n = np.full(30, 50), np.arange(70, 100)
    first = fit(train, "dz28", "hfb26")
    second = fit(train, replace(member("hfb26"), name="a"), "dz28")
    assert first.predict(z, n) == pytest.approx(second.predict(z, n), abs=1e-6)


def test_the_radial_correction_is_taken_out(downloads, train):
    chart, values = tabulate(train, {"ws4-rbf": member("ws4-rbf")})
    chain = (chart.z == 50) & train.holds(chart.z, chart.n)
    z, n = chart.z[chain], chart.n[chain]
    bare = table_of("ws4").at(z, n)
    before, after = table_of("ws4-rbf").at(z, n) - bare, values[chain, 0] - bare
    assert rms(after) < rms(before) / 2
    assert rms(np.diff(after)) < rms(np.diff(before)) / 4


def test_it_needs_a_member_that_covers_training_nuclei(train):
    with pytest.raises(massbench.InputError, match="no member"):
        fit(train)
    heavy = table_of("dz28").where(table_of("dz28").z > 100)
    with pytest.raises(massbench.InputError, match="training nuclei, not 0"):
        fit(train, as_model("heavy", heavy))
