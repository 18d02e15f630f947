from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.figure import Figure

import massbench


def test_they_add_up_to_the_correction():
    shares = massbench.contributions(chain="Sn", model="dz28", seed=3)
    plain, boosted = (
        massbench.predict(shares, "dz28", learner=name, seed=3).binding_energy
        for name in ("none", "xgboost")
    )
    assert shares.filter(like="from_").sum(axis=1).tolist() == pytest.approx(
        list(boosted - plain), abs=1e-4
    )
    assert shares.total.tolist() == pytest.approx(list(boosted - plain), abs=1e-9)


def test_a_residual_that_depends_on_n_alone_is_put_down_to_n():
    ame = massbench.load_dataset().masses
    stepped = massbench.Model(
        "stepped", lambda train, context: lambda z, n: ame.at(z, n) + (n > 100)
    )
    sizes = (
        massbench.contributions(model=stepped)
        .filter(like="from_")
        .drop(columns="from_bias")
        .abs()
        .mean()
    )
    assert sizes["from_n"] > 0.4
    assert sizes.drop("from_n").max() < 0.02


def learner(**parts):
    def fit(data, context):
        return SimpleNamespace(
            predict=lambda z, n: 0.01 * n,
            contributions=lambda z, n: {k: v * n for k, v in parts.items()},
        )

    return massbench.Learner("own", fit)


def test_any_learner_may_offer_them_if_they_add_up():
    row = massbench.contributions("132Sn", learner=learner(a=0.03, b=-0.02)).iloc[0]
    assert (row.from_a, row.from_b, row.total) == pytest.approx((2.46, -1.64, 0.82))
    with pytest.raises(massbench.MassbenchError, match="must add up"):
        massbench.contributions("132Sn", learner=learner(a=0.03))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--learner rbf", "try --learner xgboost"),
        ("4He", "no mass for 4He"),
        ("--chain Li", "no such nuclide"),
        ("132Sn --chain Sn", "not both"),
    ],
)
def test_wrong_usage(cli, line, message):
    result = cli(f"contributions {line}")
    assert (result.status, message in result.err) == (2, True)


def test_the_command_prints_a_summary_or_the_rows_and_draws(cli):
    rows = cli("contributions --format json").json["rows"]
    size = np.mean([abs(row["from_n"]) for row in rows])
    assert len(rows) == 2457
    assert f"{size:.3f}" in cli("contributions --plot shares.svg").out
    assert Path("shares.svg").read_text("utf-8").count("<svg") == 1
    (tin,) = (row for row in rows if row["nuclide"] == "132Sn")
    assert cli("contributions 132Sn").out.split()[-1] == f"{tin['total']:.3f}"


def test_the_plot_has_every_value_on_the_given_axes():
    shares, axes = massbench.contributions(chain="Sn"), Figure().subplots()
    massbench.plot_contributions(shares, ax=axes)
    for label, dots in zip(axes.get_yticklabels(), axes.collections, strict=True):
        assert list(dots.get_offsets()[:, 0]) == list(shares[f"from_{label.get_text()}"])
    assert len(axes.collections) == 6
