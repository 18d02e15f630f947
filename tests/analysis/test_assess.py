import io
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import massbench
from massbench.output.captioned import measurement


def by_name(frame):
    return frame.set_index("nuclide")


def one_line(text):
    return " ".join(text.split())


@pytest.fixture
def file(made_up, tmp_path):
    made_up.to_csv(tmp_path / "new.csv", index=False)
    return "new.csv"


def test_each_nuclide_stands_beside_its_previous_value(made_up):
    masses = by_name(massbench.assess(made_up, "dz28").masses)
    assert masses.remeasured.tolist() == [True, False, False, True]
    assert masses.previous_estimated.tolist() == [False, True, True, False]
    assert masses.adopted.tolist() == [False, True, True, True]
    tin = masses.loc["136Sn"]
    assert (tin.previous, tin.previous_sigma, tin["shift"]) == pytest.approx((-56.17, 0.2, -0.15))
    assert tin.shift_in_sigma == pytest.approx(-0.15 / np.hypot(0.2, 0.02))
    assert tin.precision_gain == pytest.approx(10)
    assert tin.deviation == pytest.approx(tin.mass_excess - tin.predicted)
    # A poorer value is still shown as the user's own.
    assert masses.loc["132Sn", ["mass_excess", "sigma"]].tolist() == pytest.approx([-76.5, 0.3])


def test_no_model_is_trained_on_what_it_predicts(made_up, toy):
    found = by_name(massbench.assess(made_up, toy).predictions)
    assert found.held_out.tolist() == [True, False, False, True]
    assert found.blind.all()

    ame = massbench.load_dataset(2020).masses
    kept = ame.where(~massbench.load_dataset(made_up).masses.holds(ame.z, ame.n))
    without = massbench.fit(toy, data=massbench.Dataset("rest", kept, kept.checksum))
    for fitted, names in ((without, ["132Sn", "137Sb"]), (massbench.fit(toy), ["136Sn", "137Sn"])):
        expected = fitted.predict(names)[["mass_excess", "sigma"]].to_numpy()
        assert found.loc[names, ["predicted", "predicted_sigma"]].to_numpy() == pytest.approx(
            expected
        )
    assert found.predicted_sigma["132Sn"] > 0.1  # it would be 0.002, had it seen the old value


def test_a_table_is_not_blind_where_its_edition_had_a_measurement(made_up):
    # 137Sb was first measured for AME2012, and 132Sn for AME1993.
    found = massbench.assess(made_up, ["hfb26", "dz28", "frdm95", "ame2016"])
    blind = found.predictions.groupby("model").blind.agg(list)
    assert blind["hfb26"] == blind["ame2016"] == [False, True, True, False]
    assert blind["dz28"] == [False, True, True, True]
    assert len(found.masses) == 4
    assert found.masses.blind_dz28.tolist() == blind["dz28"]
    text = one_line(massbench.format_assessment(found))
    assert "* Not blind: an earlier measurement of 132Sn, 137Sb was known to hfb26." in text


def test_a_withdrawn_value_leaves_a_table_blind_as_on_a_leaderboard():
    new = pd.DataFrame({"nuclide": ["80Zr"], "mass_excess": [-55.0], "sigma": [0.08]})
    assert massbench.assess(new, "hfb26").masses.blind.item()


def test_a_table_of_no_stated_edition_is_not_called_blind(made_up):
    table = massbench.predict(None, "hfb26")[["Z", "N", "mass_excess"]]
    found = massbench.assess(made_up, tables={"mine": table})
    assert found.masses.blind.isna().all()
    assert "? Perhaps not blind" in massbench.format_assessment(found)


def test_a_combination_is_only_as_blind_as_its_members(made_up):
    def fit(train, context, members="dz28+hfb26"):
        return context.models["dz28"].fit(train, context)

    mixed = massbench.Model("mixed", fit, refits=True, combines=True)
    found = by_name(massbench.assess(made_up, mixed).predictions)
    assert found.fitted_tables.tolist() == ["dz28 hfb26", "", "", "hfb26"]


def test_observables_before_and_after(made_up):
    found = massbench.assess(made_up, "dz28").observables.set_index(["observable", "nuclide"])
    s2n = found.loc["s2n", "136Sn"]
    assert (s2n.before, s2n.after, s2n.after_sigma) == pytest.approx(
        (5.879, 6.029, 0.0203), abs=5e-4
    )
    assert (s2n.before_estimated, s2n.after_estimated) == (True, False)
    assert found.loc[("s2n", "138Sn"), "after_estimated"]
    assert found.loc[("d2n", "134Sn"), "shift"] == pytest.approx(-0.15)
    assert found.loc[("dvpn", "138Te"), "shift"] == pytest.approx(-0.15 / 4)
    assert ("s2n", "132Sn") not in found.index  # the poorer value changes nothing


def test_neighbours_are_those_of_training_on_the_file(made_up, toy):
    found = massbench.assess(made_up, ["dz28", toy]).neighbours
    assert set(found.model) == {"toy"}
    assert found.tightening.is_monotonic_decreasing
    assert found.nuclide[0] in ("138Sn", "136In", "137In")
    assert not set(found.nuclide) & set(made_up.nuclide)
    trained = massbench.fit(toy, data=massbench.load_dataset(2020).updated(made_up))
    expected = trained.predict(found)[["mass_excess", "sigma"]].to_numpy()
    assert found[["after", "after_sigma"]].to_numpy() == pytest.approx(expected)
    assert massbench.assess(made_up, "dz28").neighbours.empty


def test_a_q_value_gives_a_mass():
    decay = pd.DataFrame({"nuclide": ["136Sn"], "Qbeta": [8.2], "sigma": [0.05]})
    (row,) = massbench.assess(decay, "dz28").masses.itertuples()
    assert (row.nuclide, row.from_difference) == ("136Sn", True)
    assert (row.mass_excess, row.sigma) == pytest.approx((-64.507 + 8.2, 0.0503), abs=5e-4)


def test_a_light_nuclide_and_one_that_the_edition_lacks(toy):
    masses = {"nuclide": ["11Li", "141Sn"], "mass_excess": [40.7285, -28.5], "sigma": [3e-4, 0.1]}
    found = massbench.assess(pd.DataFrame(masses), toy)
    assert found.masses.previous.isna().tolist() == [False, True]
    assert found.masses.predicted.isna().tolist() == [True, False]
    assert "toy has no mass for 11Li" in massbench.format_assessment(found)


def test_a_whole_edition_is_refused():
    with pytest.raises(massbench.InputError, match="500 at most"):
        massbench.assess(2020, "dz28", data=2016)


@pytest.mark.parametrize(
    ("value", "sigma", "scale", "text"),
    [
        (-76.546554, 0.001976, 1, "-76.5466(20)"),
        (-76.546554, 0.001976, 1000, "-76546.6(20)"),
        (-57.602, 0.009, 1, "-57.602(9)"),
        (-50.393, 0.125, 1000, "-50393(125)"),
        (1.2346, None, 1, "1.235"),
    ],
)
def test_a_value_keeps_the_digits_that_count(value, sigma, scale, text):
    assert measurement(value, sigma, scale) == text


def test_the_command_in_every_format(cli, file):
    run = {f: cli(f"assess {file} --model dz28 --format {f}") for f in ("csv", "json", "latex")}
    table = pd.read_csv(io.StringIO(run["csv"].out))
    wanted = [
        "nuclide",
        "mass_excess",
        "sigma",
        "previous",
        "previous_sigma",
        "predicted",
        "predicted_sigma",
    ]
    assert set(wanted) <= set(table)
    assert [row["nuclide"] for row in run["json"].json["rows"]] == table.nuclide.tolist()
    assert run["json"].json["observables"]
    assert file in run["json"].json["run"]["checksums"]
    assert r"$^{136}$Sn" in run["latex"].out
    assert r"$-56.170(200)$\#" in run["latex"].out
    assert "-56320(20)" in cli(f"assess {file} --model dz28 --format markdown --unit keV").out
    wide = cli(f"assess {file} --model dz28 --model hfb26 --model frdm95 --model bskg1").out
    assert max(map(len, wide.splitlines())) <= 100
    assert "bskg1" in wide


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("--unit eV", "unit"), ("--observable s3n", "s3n"), ("--out new.csv", "name a folder")],
)
def test_bad_input_gets_one_line(cli, file, arguments, cause):
    result = cli(f"assess {file} --model dz28 {arguments}")
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


def test_figures_draw_on_given_axes(made_up, toy):
    found, figure = massbench.assess(made_up, toy), Figure()
    masses, s2n, *charts = figure.subplots(4)
    assert massbench.plot_assessment(found, ax=masses) is figure
    drawn = np.concatenate([line.get_xdata() for line in masses.lines]).astype(float)
    assert np.isclose(drawn[:, None], -found.masses["shift"].to_numpy()).any(axis=0).all()
    massbench.plot_assessment(found, "s2n", ax=s2n)
    assert [text.get_text() for text in s2n.get_legend().get_texts()][:2] == ["Sn", "Sb"]
    massbench.plot_assessment(found, "neighbours", ax=charts)
    assert charts[1].images[0].get_array().max() == pytest.approx(
        100 * found.neighbours.tightening.max()
    )


@pytest.mark.slow
def test_the_folder_compiles_and_is_not_overwritten(cli):
    ame = massbench.predict(None, "ame2020").dropna(subset="measured_sigma")
    many = ame[ame.sigma > 0.002][::6][["nuclide", "mass_excess"]].assign(sigma=0.001)
    many.to_csv("50%_new & #1.csv", index=False)
    line = "assess '50%_new & #1.csv' --model dz28 --out paper --dpi 50"
    assert cli(line).status == 0
    assert len(list(Path("paper").iterdir())) == 11
    assert r"50\%\_new \& \#1.csv" in Path("paper/masses.tex").read_text()
    assert "--force" in cli(line).err
    if shutil.which("pdflatex"):
        command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "results.tex"]
        subprocess.run(command, cwd="paper", check=True, capture_output=True)
