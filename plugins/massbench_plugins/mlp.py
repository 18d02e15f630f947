"""`mlp`: small neural networks that differ in their starting weights. Their spread gives σ."""

import warnings
from typing import Any

import numpy as np

import massbench
from massbench import Context, Floats, Ints, Learner, Residuals

FEATURES = ("z", "n", "excess", "parity_z", "parity_n", "valence_z", "valence_n", "promiscuity")
LIMITS = {
    "networks": (2, 100),
    "width": (1, 512),
    "depth": (1, 8),
    "iterations": (1, 100_000),
    "alpha": (0, 1e6),
}


class Ensemble:
    """`networks` are scikit-learn pipelines that take `FEATURES`."""

    def __init__(self, networks: list[Any], data: Residuals) -> None:
        self.networks = networks
        self.misfit = np.sqrt(np.mean((self._mean(data.z, data.n) - data.residual) ** 2))

    def predict(self, z: Ints, n: Ints) -> Floats:
        return massbench.fill_where(massbench.in_range(z, n), self._mean, z, n)

    def sigma(self, z: Ints, n: Ints) -> Floats:
        """Their spread, and in quadrature the rms that they leave on the training nuclei.

        The spread alone misses the structure that none of them can fit.
        """
        return np.hypot(
            massbench.fill_where(massbench.in_range(z, n), self._spread, z, n), self.misfit
        )

    def _mean(self, z: Ints, n: Ints) -> Any:
        return self._each(z, n).mean(axis=0)

    def _spread(self, z: Ints, n: Ints) -> Any:
        return self._each(z, n).std(axis=0, ddof=1)

    def _each(self, z: Ints, n: Ints) -> Floats:
        inputs = massbench.features(z, n, FEATURES)
        return np.array([network.predict(inputs) for network in self.networks])


def fit(
    data: Residuals,
    context: Context,
    networks: int = 5,
    width: int = 30,
    depth: int = 1,
    iterations: int = 500,
    alpha: float = 0.1,
) -> Ensemble:
    """Least squares with an L2 penalty `alpha`, on standardised features and residuals."""
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    def network(seed: int) -> Any:
        layers = MLPRegressor(
            hidden_layer_sizes=(width,) * depth,
            activation="tanh",
            solver="lbfgs",
            alpha=alpha,
            max_iter=iterations,
            random_state=seed,
        )
        return make_pipeline(
            StandardScaler(), TransformedTargetRegressor(layers, transformer=StandardScaler())
        )

    inputs = massbench.features(data.z, data.n, FEATURES)
    seeds = np.random.SeedSequence(context.seed).generate_state(networks).tolist()
    # Stopping after `iterations` is meant.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return Ensemble([network(seed).fit(inputs, data.residual) for seed in seeds], data)


@massbench.hookimpl
def massbench_learners() -> list[Learner]:
    paper = massbench.citation("mlp")
    return [
        Learner(
            "mlp",
            fit,
            f"after {paper}",
            paper.bibtex(),
            random=True,
            default=False,
            limits=LIMITS,
            title="MLP",
        )
    ]
