"""A regressor with features of the user's own, as a learner and as a model."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import massbench
from massbench_plugins.bw2 import terms


def coefficients(features):
    learner = massbench.regressor("linear", LinearRegression, features)
    return massbench.fit("dz28", learner=learner).estimator.coef_


@pytest.mark.parametrize(
    "features",
    [
        ["z", "n"],
        ("Z", lambda z, n: n),
        {"protons": lambda z, n: z, "neutrons": "n"},
        lambda z, n: [z, n],
        lambda z, n: np.column_stack([z, n]),
        lambda z, n: pd.DataFrame({"Z": z, "N": n}),
    ],
)
def test_every_way_to_give_features_gives_the_same_fit(features):
    assert coefficients(features) == pytest.approx(coefficients("z+n"))


def test_a_direct_model_on_the_terms_of_bw2_is_bw2():
    model = massbench.regressor("linear", LinearRegression, terms, direct=True, fit_intercept=False)
    row = massbench.compare(model, "none", "rms", jobs=1).iloc[0]
    assert (row["rank"], round(row.rms_train, 3), round(row.rms_test, 2)) == (1, 1.621, 1.80)
    assert np.isnan(massbench.fit(model).model_surface.binding_energy(np.array([2]), np.array([2])))


def test_an_estimator_is_cloned_and_seeded():
    pipeline = make_pipeline(StandardScaler(), RandomForestRegressor(2, max_depth=3))
    row = massbench.compare(
        "bw2", massbench.regressor("forest", pipeline), "rms", seeds=2, jobs=1
    ).iloc[0]
    assert row.rms_spread > 0
    assert not hasattr(pipeline[-1], "estimators_")


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ([], "empty"),
        ({"z", "n"}, "no order"),
        (["z", 3], "a name or a function"),
        (["z", "paring"], "'pairing'"),
        (["z", lambda z, n: 1.0], r"\(number 2\) returned shape \(\)"),
        ({"scaled": lambda z, n: z / z.max()}, "scaled changes with the other nuclides"),
    ],
)
def test_wrong_features_are_named(features, message):
    with pytest.raises(massbench.MassbenchError, match=message):
        coefficients(features)
