import numpy as np
import pytest

import massbench


def test_the_papers_corrector_scores_as_an_independent_check_found():
    row = massbench.compare("bw2", "xgboost", "rms").iloc[0]
    assert row.rms_train == pytest.approx(0.471, abs=0.015)
    assert row.rms_test == pytest.approx(0.934, abs=0.04)
    assert 0 < row.rms_spread < 0.05


def test_xgboost_is_below_bw2_at_every_distance_from_frdm12(downloads):
    board = massbench.compare("bw2", ["none", "xgboost"], "distance").set_index("learner")
    plain, boosted = (
        np.array([s["rms"] for s in board.by_distance[k]]) for k in ("none", "xgboost")
    )
    assert (board.n_test["none"], round(board.rms_test["none"], 3)) == (2891, 3.572)
    assert len(plain) == 30
    assert (boosted < plain).all()
    assert (plain - boosted).mean() == pytest.approx(1.1, abs=0.2)


def test_tuned_trees_beat_the_papers():
    board = massbench.compare(
        "bw2", ["xgboost", "xgboost-tuned"], "rms", split="2012:2016", seeds=1
    )
    assert board.learner.tolist() == ["xgboost-tuned", "xgboost"]


def test_the_trees_are_those_of_xgboost_train():
    import xgboost

    fitted = massbench.fit("dz28", learner="xgboost", seed=7)
    train, base = fitted.train, massbench.fit("dz28").model_surface
    inputs = massbench.features(train.z, train.n, massbench.feature_names("paper"))
    matrix = xgboost.DMatrix(inputs, train.binding_energy - base.binding_energy(train.z, train.n))
    settings = {"max_depth": 5, "eta": 0.08, "subsample": 0.3, "seed": 7, "nthread": 1}
    expected = xgboost.train(settings, matrix, 54).predict(matrix)
    assert (fitted.estimator.predict(train.z, train.n) == expected).all()
