"""Gradient-boosted trees: the paper's corrector, and one that tunes itself."""

from dataclasses import dataclass
from typing import Any

import numpy as np

import massbench
from massbench import Context, Floats, Ints, Learner, Residuals

LIMITS = {
    "n_estimators": (1, 100_000),
    "max_depth": (1, 30),
    "learning_rate": (1e-6, 1),
    "subsample": (0.01, 1),
    "gamma": (0, 1e6),
    "reg_lambda": (0, 1e6),
}
DEPTHS = (3, 5, 7)
MOST_TREES = 1500
HELD_OUT_SHARE = 0.1


@dataclass(frozen=True)
class Trees:
    """A fitted `xgboost.Booster`, and the choice of features that it takes."""

    booster: Any
    features: str

    def predict(self, z: Ints, n: Ints) -> Floats:
        return massbench.fill_where(massbench.in_range(z, n), self._predict, z, n)

    def contributions(self, z: Ints, n: Ints) -> dict[str, Floats]:
        """XGBoost's own Shapley values. With the bias, they add up to the prediction."""
        columns = self.booster.predict(_matrix(z, n, self.features), pred_contribs=True).T
        return dict(zip([*massbench.feature_names(self.features), "bias"], columns, strict=True))

    def _predict(self, z: Ints, n: Ints) -> Any:
        return self.booster.inplace_predict(_inputs(z, n, self.features))


def fit_paper(
    data: Residuals,
    context: Context,
    n_estimators: int = 54,
    max_depth: int = 5,
    learning_rate: float = 0.08,
    subsample: float = 0.3,
    gamma: float = 0.0,
    reg_lambda: float = 1.0,
) -> Trees:
    """The paper's features and settings."""
    settings = {
        "max_depth": max_depth,
        "eta": learning_rate,
        "subsample": subsample,
        "gamma": gamma,
        "lambda": reg_lambda,
        "seed": context.seed,
    }
    return _boost(data, "paper", settings, n_estimators)


def fit_tuned(data: Residuals, context: Context) -> Trees:
    """All features, with the depth and number of trees that best predict held-out nuclei.

    Held out are the ends of each isotopic chain, where new masses come, and a tenth of the rest.
    """
    import xgboost

    rng = np.random.default_rng(context.seed)
    same_chain = data.z[:, None] == np.unique(data.z)
    lightest = np.where(same_chain, data.n[:, None], np.inf).min(axis=0)
    heaviest = np.where(same_chain, data.n[:, None], -np.inf).max(axis=0)
    chain = same_chain.argmax(axis=1)
    held = (data.n == lightest[chain]) | (data.n == heaviest[chain])
    held |= rng.random(len(held)) < HELD_OUT_SHARE
    if held.all():
        raise massbench.InputError("xgboost-tuned needs chains of three isotopes or more")
    inner, outer = (_matrix(data.z[r], data.n[r], "all", data.residual[r]) for r in (~held, held))

    trials = []
    for depth in DEPTHS:
        settings = {"max_depth": depth, "eta": 0.08, "subsample": 0.7, "seed": context.seed}
        settings |= {"colsample_bynode": 0.5, "nthread": 1}
        booster = xgboost.train(
            settings,
            inner,
            MOST_TREES,
            evals=[(outer, "held_out")],
            early_stopping_rounds=50,
            verbose_eval=False,
        )
        trials.append((booster.best_score, booster.best_iteration + 1, settings))
    _, trees, settings = min(trials, key=lambda trial: trial[0])
    return _boost(data, "all", settings, trees)


def _inputs(z: Ints, n: Ints, features: str) -> Floats:
    return massbench.features(z, n, massbench.feature_names(features))


def _matrix(z: Ints, n: Ints, features: str, target: Floats | None = None) -> Any:
    import xgboost

    return xgboost.DMatrix(_inputs(z, n, features), label=target, nthread=1)


def _boost(data: Residuals, features: str, settings: dict[str, Any], trees: int) -> Trees:
    import xgboost

    matrix = _matrix(data.z, data.n, features, data.residual)
    # The same trees as xgboost.train gives, whose bookkeeping takes a sixth of so small a fit.
    booster = xgboost.Booster(settings | {"nthread": 1}, [matrix])
    for tree in range(trees):
        booster.update(matrix, tree)
    return Trees(booster, features)


@massbench.hookimpl
def massbench_learners() -> list[Learner]:
    paper, library = massbench.citation("xgboost-masses"), massbench.citation("xgboost")
    both = f"{paper.bibtex()}\n\n{library.bibtex()}"
    return [
        Learner(
            "xgboost", fit_paper, str(paper), both, random=True, limits=LIMITS, title="XGBoost"
        ),
        Learner(
            "xgboost-tuned",
            fit_tuned,
            str(library),
            library.bibtex(),
            random=True,
            default=False,
            title="XGBoost (tuned)",
        ),
    ]
