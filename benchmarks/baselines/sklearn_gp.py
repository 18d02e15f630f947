"""scikit-learn's Gaussian process on the 2386 residuals of DZ28. Prints the fit's seconds."""

import time

import numpy as np
import pandas as pd
from by_hand import DATA, measured, with_features
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel

old, new = measured(2016), measured(2020)
dz28 = with_features(
    pd.read_csv(DATA / "dz28.txt", sep=r"\s+", header=0, names=["Z", "N", "excess"])
)
residual = (new["B"] - dz28["B"].reindex(new.index)).to_numpy()
z, n = new["Z"], new["N"]
x = np.column_stack([z, n, z % 2, n % 2, new["vp"], new["vn"], n - z, new["P"]])
known = new.index.isin(old.index)

kernel = ConstantKernel() * Matern(np.full(8, 5.0), nu=1.5) + WhiteKernel(0.01)
start = time.perf_counter()
process = GaussianProcessRegressor(kernel).fit(x[known], residual[known])
seconds = time.perf_counter() - start
print("rms", np.sqrt(np.mean((process.predict(x[~known]) - residual[~known]) ** 2)))
print("fit seconds", seconds)
