"""The paper's two benchmarks for BW2 and XGBoost over five seeds. Takes FRDM12's RIPL file."""

import sys

import numpy as np
import pandas as pd
from by_hand import measured, with_features
from xgboost import XGBRegressor

FEATURES = ["Z", "N", "vp", "vn", "P"]


def design(table: pd.DataFrame) -> np.ndarray:
    z, n, p = table["Z"], table["N"], table["P"]
    a, i = z + n, n - z
    terms = [a, a ** (2 / 3), z**2 / a ** (1 / 3), i**2 / a, (1 - z % 2 - n % 2) / a**0.5]
    terms += [z ** (4 / 3) / a ** (1 / 3), abs(i) / a, i**2 / a ** (4 / 3), a ** (1 / 3), p, p**2]
    return np.column_stack(terms)


def score(train: pd.DataFrame, test: pd.DataFrame) -> list[float]:
    """The mean rms over seeds, on the training and on the test set."""
    coefficients = np.linalg.lstsq(design(train), train["B"])[0]
    residuals = [table["B"] - design(table) @ coefficients for table in (train, test)]
    scores = []
    for seed in range(5):
        trees = XGBRegressor(
            n_estimators=54, max_depth=5, learning_rate=0.08, subsample=0.3, random_state=seed
        ).fit(train[FEATURES], residuals[0])
        errors = (
            r - trees.predict(t[FEATURES]) for r, t in zip(residuals, (train, test), strict=True)
        )
        scores.append([np.sqrt((error**2).mean()) for error in errors])
    return np.mean(scores, axis=0).tolist()


old, new = measured(2016), measured(2020)
known = new.index.isin(old.index)
print("rms", score(new[known], new[~known]))

ripl = pd.read_fwf(
    sys.argv[1], colspecs=[(0, 4), (4, 8), (33, 43)], names=["Z", "A", "excess"], skiprows=4
)
truth = with_features(ripl.assign(N=ripl["A"] - ripl["Z"]))
pairs = truth[["Z", "N"]].reset_index().merge(new[["Z", "N"]], on="Z")
distance = (pairs["N_x"] - pairs["N_y"]).abs().groupby(pairs["index"]).min().reindex(truth.index)
far = truth[truth["Z"].between(28, 100) & distance.between(1, 30)]
print("distance", score(truth[distance == 0], far))
