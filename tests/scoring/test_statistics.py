import numpy as np
import pytest

from massbench.scoring import statistics as stats

ALL = np.ones(70, bool)
RESAMPLER = stats.Resampler(np.arange(70))


def test_the_interval_holds_the_true_rms_about_95_times_in_100():
    rng = np.random.default_rng(0)
    intervals = [RESAMPLER.interval(rng.normal(size=(1, 70)), ALL) for _ in range(400)]
    assert 0.90 < np.mean([low < 1 < high for low, high in intervals]) < 0.98


def test_the_paired_test_has_its_stated_size_and_some_power():
    rng = np.random.default_rng(0)

    def rejections(scale):
        pairs = rng.normal(size=(400, 2, 1, 70))
        return np.mean([RESAMPLER.p_value(a * scale, b, ALL) < 0.05 for a, b in pairs])

    assert 0.02 < rejections(1) < 0.08
    assert rejections(1.6) > 0.9


def test_a_handful_of_nuclei_proves_nothing():
    few, three = stats.Resampler(np.arange(3)), np.ones(3, bool)
    assert few.interval(np.ones((1, 3)), three) is None
    assert few.p_value(np.full((1, 3), 9.0), np.ones((1, 3)), three) > 0.2


def test_grouping_widens_the_interval_of_correlated_errors():
    groups = np.arange(70) // 7
    errors = np.random.default_rng(0).normal(size=10)[None, groups]
    widths = [np.ptp(r.interval(errors, ALL)) for r in (RESAMPLER, stats.Resampler(groups))]
    assert widths[1] > 2 * widths[0]


def test_honest_error_bars_get_the_best_score():
    errors = np.random.default_rng(0).normal(size=(1, 20_000))
    scores = {s: stats.interval_score(errors, np.full_like(errors, s)) for s in (0.7, 1, 1.4, 10)}
    assert min(scores, key=scores.get) == 1


def test_model_error_discounts_poor_measurements():
    rng = np.random.default_rng(0)
    experimental = rng.choice([0.001, 1.0], 20_000)
    errors = rng.normal(0, np.hypot(0.2, experimental))
    assert stats.model_error(errors, experimental) == pytest.approx(0.2, rel=0.03)


@pytest.mark.parametrize(
    ("experimental", "expected"), [([0, 0], 5), ([3, 3], 4), ([6, 6], 0), ([0, 1e9], 5 / 2**0.5)]
)
def test_model_error_at_its_limits(experimental, expected):
    found = stats.model_error(np.array([5.0, -5.0]), np.array(experimental, float))
    assert found == pytest.approx(expected)
