import threading
from types import SimpleNamespace

import numpy as np
import pytest

import massbench
from massbench import Learner, Model
from massbench.discovery.registry import discover


def drop(z, n):
    a = np.maximum(z + n, 1)
    return (
        15.8 * a
        - 18.3 * a ** (2 / 3)
        - 0.714 * z * (z - 1) / a ** (1 / 3)
        - 23.2 * (n - z) ** 2 / a
    )


def sound(z, n):
    return np.where(massbench.in_range(z, n), drop(z, n), np.nan)


def model(predict, **methods):
    predictor = SimpleNamespace(predict=predict, **methods)
    return Model("mine", lambda train, context: predictor, refits=True)


def shifting(z, n):
    values = sound(z, n)
    z -= 1
    return values


def centring(data, context):
    data.residual[:] -= 1
    return lambda z, n: np.zeros(len(z))


def constant(draw, **about):
    def fit(data, context):
        value = draw(context)
        return lambda z, n: np.full(len(z), value)

    return Learner("mine", fit, **about)


def seeded(context):
    return np.random.default_rng(context.seed).random()


def locked(lock):
    return constant(lambda context: float(lock.locked()))


def ones(z, *rest):
    return np.ones(len(z))


def failures(target, **options):
    findings = massbench.check(target, **options)
    return dict(findings.loc[findings["status"] == "failed", ["check", "message"]].to_numpy())


@pytest.mark.parametrize(
    "target",
    [
        "bw2",
        "none",
        "XGBoost:max_depth=2",
        model(sound),
        constant(seeded, random=True),
    ],
)
def test_sound_code_passes(target):
    assert failures(target) == {}


@pytest.mark.slow
def test_every_built_in_that_is_fitted_passes():
    registry = discover()
    quick = {"blend": "blend:members=bw2+ws-rbf", "mlp": "mlp:networks=2,iterations=30"}
    fitted = [name for name, model in registry.models.items() if model.refits or model.combines]
    names = [quick.get(name, name) for name in (*fitted, *registry.learners)]
    assert {name: failed for name in names if (failed := failures(name))} == {}


def matrix(z1, n1, z2, n2):
    return np.zeros((len(z1), len(z2)))


FAULTS = [
    (Model("mine", lambda train, context: None), "fit", "must return a predictor"),
    (Model("mine", lambda train, context: 1 / 0), "fit", "ZeroDivisionError"),
    (model(lambda z, n: sound(z, n)[:, None]), "shapes", "returned shape"),
    (model(lambda z, n: sound(z, n).squeeze()), "shapes", "even for a single one"),
    (model(lambda z, n: z * np.nan), "shapes", "NaN for all"),
    (model(lambda z, n: sound(*np.array([z, n])[:, np.lexsort((n, z))])), "order", "restoring"),
    (model(lambda z, n: sound(z, n) + z.mean() / 100), "subsets", "in fit"),
    (constant(lambda context: np.random.default_rng().normal(0, 1e3)), "repeatability", "same"),
    (constant(seeded), "repeatability", "random=True"),
    (model(drop), "outside", "in_range"),
    (model(lambda z, n: np.where(z > 115, 0, sound(z, n))), "outside", "never fill in zero"),
    (model(shifting), "inputs", "predict changes z"),
    (Learner("mine", centring), "inputs", "fit changes residual"),
    (model(sound, sigma=lambda z, n: z * np.nan), "uncertainty", "must have a sigma"),
    (model(sound, sigma=ones, covariance=lambda *a: 2 * ones(*a)), "uncertainty", "sigma squared"),
    (model(sound, sigma=ones, sample=lambda z, n, k, _: [sound(z, n)] * k), "uncertainty", "zero"),
    (model(sound, sigma=ones, covariance=ones, covariance_matrix=matrix), "uncertainty", "pair"),
    (locked(threading.Lock()), "workers", "pickled"),
    (model(lambda z, n: -sound(z, n)), "units", "positive and in MeV"),
]


@pytest.mark.parametrize(("target", "rule", "fix"), FAULTS, ids=[fault[1] for fault in FAULTS])
def test_each_fault_is_named_with_its_fix(target, rule, fix):
    assert fix in failures(target)[rule]


PLUGIN = """
import massbench

def fit(data, context):
    print("noise")
    return lambda z, n: 0.0 * z + {}

@massbench.hookimpl
def massbench_learners():
    return [massbench.Learner("mean", fit)]
"""


@pytest.mark.parametrize(
    ("source", "status", "text"),
    [
        (PLUGIN.format("data.residual.mean()"), 0, "it provides the learner mean"),
        (PLUGIN.format("data.residuals"), 1, "(mine.py, line 6)"),
        (PLUGIN.format("0").replace("massbench_learners", "massbench_lerners"), 1, "loading"),
        ("import no_such_module", 1, "no_such_module"),
    ],
)
def test_a_plugin_file(cli, tmp_path, source, status, text):
    (tmp_path / "mine.py").write_text(source)
    done = cli("check mine.py")
    assert done.status == status
    assert text in " ".join(done.out.split())
    assert "noise" not in done.out
