import io
import itertools
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.text import Text

import massbench

NEW = "nuclide,mass_excess,sigma\n135Sn,-60.70,0.01\n136Sn,-56.10,0.05\n137Sn,-50.20,0.12\n"
AWKWARD = r"_my $\frac{ model$"


@pytest.fixture
def new(tmp_path):
    (tmp_path / "new.csv").write_text(NEW)
    return tmp_path / "new.csv"


@pytest.fixture(scope="module")
def board():
    def fit(data, context):
        return Wide()

    learner = massbench.Learner("wide", fit, fingerprint="1")
    worst = massbench.Metric("worst", lambda e: abs(e.error).max(), help="the largest error")
    options = {"by": ["mass", "parity"], "metrics": worst, "jobs": 1}
    return massbench.compare(["dz28", "bw2", "unedf1"], ["none", learner], **options)


class Wide:
    def predict(self, z, n):
        return np.zeros(len(z))

    def sigma(self, z, n):
        return np.full(len(z), 1.5)


def drawn(figure, name):
    """{x: y} of the series of this name."""
    axes = figure.axes[0]
    lines = {line.get_label(): line for line in axes.lines}
    lines |= {bars.get_label(): bars.lines[0] for bars in axes.containers}
    return {int(x): y for x, y in lines[name].get_xydata() if np.isfinite(y)}


def image(figure, panel=0):
    return figure.axes[panel].images[0].get_array().filled(np.nan)


def tin(model, column, **options):
    return massbench.predict(models=model, chain="Sn", **options).set_index("N")[column]


def test_residuals_are_measured_less_predicted_masses():
    figure = massbench.plot_residuals("dz28")
    row = massbench.predict("132Sn", "dz28").iloc[0]
    assert image(figure)[50, 82] == pytest.approx(row.measured_mass_excess - row.mass_excess)
    assert np.isfinite(image(figure)).sum() == 2457
    assert figure.axes[0].get_title("left") == "dz28: rms 0.428 MeV, n = 2457"
    assert figure.axes[-1].get_ylabel() == "Measured − predicted mass (MeV)"
    assert drawn(massbench.plot_residuals("dz28", chains="Sn"), "dz28")[82] == image(figure)[50, 82]


def test_residuals_on_a_later_edition_are_those_that_compare_scores():
    figure = massbench.plot_residuals("bw2", data=2016, new=2020, against="N")
    (rms,) = massbench.compare("bw2", "none", "rms", split="2016:2020").rms_test
    assert figure.legends[0].get_texts()[0].get_text() == f"bw2: rms {rms:.3f} MeV, n = 71"
    assert "show the fit" not in figure.get_supxlabel()
    assert "show the fit" in massbench.plot_residuals("bw2", against="N").get_supxlabel()


@pytest.mark.parametrize("observable", ["qalpha", "sigma", "s2n_sigma", "p_bound", "distance"])
def test_the_chart_shows_what_predict_gives(observable):
    rows = massbench.predict(models="dd-pc1" if observable == "distance" else "dz28", learner="gp")
    values = image(massbench.plot_chart(observable, rows.model[0], "gp"))
    rows = rows[rows[observable].notna() & (rows[observable] != 0)]
    assert values[rows.Z, rows.N] == pytest.approx(rows[observable].to_numpy(float))


def test_the_chart_of_a_difference_and_of_an_edition():
    values = image(massbench.plot_chart("sn", "dz28", reference="hfb26"))
    assert values[50, 100] == pytest.approx(tin("dz28", "sn")[100] - tin("hfb26", "sn")[100])
    measured = ~massbench.measurements().estimated
    assert (
        np.isfinite(image(massbench.plot_chart("mass_excess", "ame2020"))).sum() == measured.sum()
    )


def test_a_chain_is_relative_to_its_first_model_and_keeps_estimates_apart():
    figure = massbench.plot_chain("Sn", ["dz28", "hfb26", "ame2020"])
    base = tin("dz28", "mass_excess")
    assert set(drawn(figure, "dz28").values()) == {0}
    assert drawn(figure, "hfb26")[100] == pytest.approx(
        tin("hfb26", "mass_excess")[100] - base[100]
    )
    known = massbench.measurements().query("Z == 50").set_index("N")
    for name, estimated in (("AME2020, measured", False), ("AME2020, estimated (#)", True)):
        expected = (known.mass_excess - base)[known.index[known.estimated == estimated]]
        assert drawn(figure, name) == pytest.approx(expected.to_dict())
    assert drawn(figure, "ame2020") == pytest.approx(drawn(figure, "AME2020, measured"))
    assert figure.axes[0].get_ylabel() == "Mass excess − dz28 (MeV)"


def test_a_difference_with_one_estimated_mass_is_no_measurement():
    figure = massbench.plot_chain("N=82", "dz28", observable="s2n")
    rows = massbench.predict(models="dz28", chain="N=82").set_index("Z")
    assert drawn(figure, "AME2020, measured") == pytest.approx(rows.measured_s2n.dropna().to_dict())
    assert drawn(figure, "dz28") == pytest.approx(rows.s2n.dropna().to_dict())


def test_the_band_of_a_difference_is_its_joint_uncertainty():
    figure = massbench.plot_chain("Sn", "dz28", "gp", observable="sn", span=(95, 100))
    corners = figure.axes[0].collections[0].get_paths()[0].vertices
    assert set(corners[:, 0]) == set(range(95, 101))
    width = np.ptp(corners[corners[:, 0] == 100, 1])
    assert width == pytest.approx(2 * tin("dz28", "sn_sigma", learner="gp")[100])


def test_new_masses_are_drawn_but_trained_on_only_as_data(new):
    plain, overlaid, trained = (
        massbench.plot_chain("Sn", "bw2", reference="none", **options)
        for options in ({}, {"new": new}, {"data": f"2020+{new}"})
    )
    assert drawn(overlaid, "bw2") == drawn(plain, "bw2") != drawn(trained, "bw2")
    assert drawn(overlaid, "new.csv, not trained on") == pytest.approx({86: -56.1, 87: -50.2})
    assert drawn(overlaid, "new.csv, nuclide also in AME2020") == pytest.approx({85: -60.7})
    assert drawn(trained, "AME2020+new.csv, measured")[87] == pytest.approx(-50.2)
    bars = overlaid.axes[0].containers[2].lines[2][0].get_segments()
    assert [np.ptp(bar[:, 1]) / 2 for bar in bars] == pytest.approx([0.05, 0.12])


def test_a_table_with_gaps_is_not_interpolated_and_what_it_hides_is_said():
    figure = massbench.plot_chain("Sn", ["dd-pc1", "dz28"])
    assert {n % 2 for n in drawn(figure, "dd-pc1")} == {0}
    assert np.isnan(figure.axes[0].lines[0].get_ydata()[1::2]).all()
    assert "Not drawn where dd-pc1 has no value" in " ".join(figure.get_supxlabel().split())


def test_many_chains_share_a_panel_and_the_diagonal_is_a_chain():
    figure = massbench.plot_chain("Ni..Ge:2", ["dz28", "bw2"], observable="d2n")
    assert [axes.get_title("left") for axes in figure.axes] == ["(a) dz28", "(b) bw2"]
    assert [text.get_text() for text in figure.legends[0].get_texts()][:3] == ["Ni", "Zn", "Ge"]
    curves = [line for line in figure.axes[1].lines if line.get_label() == "bw2"]
    for element, curve in zip(("Ni", "Zn", "Ge"), curves, strict=True):
        rows = massbench.predict(models="bw2", chain=element, observables="d2n")
        assert curve.get_ydata() == pytest.approx(rows.d2n.dropna().to_numpy())

    named = massbench.plot_chain("Z=40..50", "bw2", observable="s2n").axes[0].texts
    assert [text.get_text() for text in named][::10] == ["Zr", "Sn"]
    diagonal = massbench.plot_chain("N=Z", "dz28", observable="dvpn")
    assert drawn(diagonal, "AME2020, measured")[28] == pytest.approx(1.6767, abs=1e-4)


def test_a_users_observable_is_drawn_with_error_bars_on_its_measurements():
    s4n = massbench.Observable("s4n", {(0, 0): 1, (0, -4): -1}, latex=r"\nosuchmacro{S}")
    figure = massbench.plot_chain("Sn", "dz28", observable=s4n, span=(82, 83))
    row = massbench.predict("132Sn", "dz28", observables=s4n).iloc[0]
    assert drawn(figure, "dz28")[82] == pytest.approx(row.s4n)
    bar = figure.axes[0].containers[0].lines[2][0].get_segments()[0][:, 1]
    assert (bar.mean(), np.ptp(bar) / 2) == pytest.approx(
        (row.measured_s4n, row.measured_s4n_sigma)
    )
    assert figure.axes[0].get_ylabel() == "s4n (MeV)"
    assert image(massbench.plot_chart(s4n, "dz28"))[50, 82] == pytest.approx(row.s4n)


def test_results_are_drawn_on_the_callers_axes_with_no_fit():
    fits = []

    def fit(train, context):
        fits.append(len(train))
        return lambda z, n: 8.0 * (z + n) + 0.01 * n**2

    predictor = massbench.fit(massbench.Model("counted", fit, refits=True), data=2016)
    rows = predictor.predict().assign(mine=lambda frame: frame.Z / 7)
    figure = Figure()
    chain, chart, scatter, spare = figure.subplots(4)
    assert massbench.plot_chain("Sn", predictor, observable="sn", ax=chain) is figure
    massbench.plot_chart("mine", rows, ax=chart)
    massbench.plot_residuals(rows, against="A", data=2016, ax=[scatter])
    assert fits == [2408]
    assert drawn(figure, "counted")[82] == pytest.approx(8 + 0.01 * (82**2 - 81**2))
    assert "AME2016, measured" in [text.get_text() for text in chain.get_legend().get_texts()]
    assert image(figure, 1)[49, 82] == 7
    assert np.isfinite(scatter.lines[0].get_ydata()).sum() == 2408
    assert (spare.has_data(), figure.legends, figure.get_supxlabel()) == (False, [], "")
    assert tuple(figure.get_size_inches()) == tuple(Figure().get_size_inches())


def test_results_that_would_mislead_are_refused_or_told_apart(new):
    rows = massbench.predict(models="bw2", chain="Sn", data=f"2020+{new}")
    older = massbench.predict(models="bw2", chain="Sn", data=2016)
    for call, said in (
        (lambda: massbench.plot_chain("Sn", rows), "give those as data="),
        (lambda: massbench.plot_chain("Sn", older, observable="d2n"), "observables='d2n'"),
        (lambda: massbench.plot_chain("Sn", older, "gp"), "fitted already"),
        (lambda: massbench.plot_chain("Sn", pd.concat([rows, older]), data=2016), "two values"),
        (lambda: massbench.plot_chain(older), "name the chain first"),
        (lambda: massbench.plot_driplines(older), "what massbench.driplines gives"),
        (lambda: massbench.plot_chart("sn", ["bw2", "dz28"], ax=Figure().gca()), "2 panels"),
    ):
        with pytest.raises(massbench.InputError, match=said):
            call()
    figure = massbench.plot_chain("Sn", [older, massbench.fit("bw2")], reference="none")
    assert drawn(figure, "bw2") == pytest.approx(older.set_index("N").mass_excess.to_dict())
    assert drawn(figure, "bw2 (AME2020)") == pytest.approx(tin("bw2", "mass_excess").to_dict())


@pytest.mark.slow
def test_drip_lines_are_those_of_driplines_over_the_probability():
    fitted = massbench.fit("dz28", learner="gp")
    lines = massbench.driplines(["Ca", "Ti"], fitted)
    figure = massbench.plot_driplines(lines, lines="2n", probability=fitted)
    calcium, titanium = lines.query("line == '2n'").itertuples()
    (line,) = figure.axes[0].lines
    assert line.get_xdata()[::2] == pytest.approx([calcium.N, np.nan, titanium.N], nan_ok=True)
    corners = figure.axes[0].collections[-1].get_paths()[0].vertices
    assert set(corners[:, 0]) == {calcium.N_low, calcium.N_high}
    probability = fitted.predict((20, calcium.N)).p_bound[0]
    assert image(figure)[20, calcium.N] == pytest.approx(probability)


def test_board_figures_draw_the_boards_numbers(board):
    near, far = (board.query(f"benchmark == '{b}' and status == 'ok'") for b in ("rms", "distance"))
    axes = massbench.plot_leaderboard(board).axes[0]
    assert [line.get_xdata()[0] for line in axes.lines] == near.rms_scored.tolist()
    ends = [tuple(bar.get_segments()[0][:, 0]) for bar in axes.collections]
    assert ends == list(zip(near.rms_low, near.rms_high, strict=True))
    assert axes.get_yticklabels()[-1].get_text().endswith("(-)")

    axes = Figure().gca()
    massbench.plot_leaderboard(board, metric="worst", benchmark="distance", ax=axes)
    assert [line.get_xdata()[0] for line in axes.lines] == far.worst.tolist()
    assert axes.get_xlabel() == "worst: the largest error"

    plain = massbench.plot_learners(board).axes[0].lines[0]
    ranked = near.dropna(subset="rank").query("learner == 'none'")
    assert (plain.get_label(), list(plain.get_xdata())) == ("none", ranked.rms_scored.tolist())

    shares = massbench.plot_calibration(board).axes[0].lines[2].get_xdata()
    assert list(shares) == (100 * near.coverage_95.dropna()).tolist()
    with pytest.raises(massbench.InputError, match="no row has error bars"):
        massbench.plot_calibration(board[board.learner == "none"])


def test_a_time_split_has_a_distance_plot_and_any_board_a_breakdown(board):
    figure = massbench.plot_distance(board, top=1)
    for axes, benchmark in zip(figure.axes, ("distance", "rms"), strict=True):
        steps = board[board.benchmark == benchmark].by_distance.iloc[0]
        assert axes.lines[0].get_xydata().tolist() == [[s["distance"], s["rms"]] for s in steps]
    assert "The first 1 of 4 rows" in " ".join(figure.get_supxlabel().split())

    axes = massbench.plot_breakdown(board, "parity", top=2).axes[0]
    bands = board.by.iloc[0]["parity"]
    assert list(axes.lines[-2].get_ydata()) == [band["rms"] for band in bands]
    labels = [label.get_text() for label in axes.get_xticklabels()]
    assert labels == [f"{band['label']}\nn = {band['n']}" for band in bands]
    with pytest.raises(massbench.InputError, match="run compare with --by shell"):
        massbench.plot_breakdown(board, "shell")


def test_a_stored_result_draws_the_same_figure_and_runs_nothing(cli, tmp_path, board):
    (tmp_path / "run.json").write_text(massbench.format_leaderboard(board, "json"))
    assert cli("plot breakdown --result run.json --learner WIDE --out a.svg").status == 0
    massbench.save_figure(massbench.plot_breakdown(board[board.learner == "wide"]), "b.svg")
    assert (tmp_path / "a.svg").read_text() == (tmp_path / "b.svg").read_text()
    refused = cli("plot distance --result run.json --split 2012:2016 --out c.svg")
    assert (refused.status, "split cannot be changed" in refused.err) == (2, True)

    (tmp_path / "tin.json").write_text(cli("predict --chain Sn --model bw2 --format json").out)
    assert cli("plot chain Sn --result tin.json --observable sn --out c.svg").status == 0
    assert "no result of compare" in cli("plot distance --result tin.json --out d.svg").err


@pytest.mark.slow
def test_names_stay_text():
    masses = massbench.predict(models="dz28")[["Z", "N", "mass_excess"]]
    tables = {AWKWARD: masses}
    board = massbench.compare("bw2", "none", "distance", tables=tables)
    for figure in (
        massbench.plot_chain("Sn", tables=tables, observable="sn", reference=AWKWARD),
        massbench.plot_chart("sn", tables=tables),
        massbench.plot_distance(board),
        massbench.plot_leaderboard(board),
    ):
        svg = io.StringIO()
        with rc_context({"svg.fonttype": "none"}):
            figure.savefig(svg, format="svg")
        assert f">{AWKWARD}" in svg.getvalue()


@pytest.mark.slow
def test_no_labels_overlap_or_leave_the_figure(board, new):
    for figure in (
        massbench.plot_chart("s2n", ["dz28", "hfb26", "bw2", "ktuy"]),
        massbench.plot_residuals(["dz28", "bw2"]),
        massbench.plot_chain("Sn", ["dz28", "hfb26", "bw2", "ktuy"], new=new),
        massbench.plot_leaderboard(board),
        massbench.plot_calibration(board),
        massbench.plot_distance(board),
        massbench.plot_breakdown(board),
    ):
        figure.draw_without_rendering()
        boxes = [(text.get_text(), text.get_window_extent()) for text in visible_texts(figure)]
        for text, box in boxes:
            assert all(figure.bbox.padded(1).contains(x, y) for x, y in box.corners()), text
        for (first, a), (second, b) in itertools.combinations(boxes, 2):
            assert not a.padded(-1).overlaps(b.padded(-1)), (first, second)


def visible_texts(figure):
    outside = set()
    for axes in figure.findobj(lambda artist: hasattr(artist, "xaxis")):
        for axis in (axes.xaxis, axes.yaxis):
            low, high = sorted(axis.get_view_interval())
            ticks = [t for t in axis.majorTicks if not low <= t.get_loc() <= high]
            outside |= {label for tick in ticks for label in (tick.label1, tick.label2)}
    texts = set(figure.findobj(Text)) - outside
    return [text for text in texts if text.get_visible() and text.get_text()]


@pytest.mark.slow
def test_pyplot_and_its_settings_are_left_alone(tmp_path):
    code = """
import sys, matplotlib, massbench
before = dict(dict.items(matplotlib.rcParams))
massbench.save_figure(massbench.plot_chain("Sn", "dz28"), sys.argv[1])
print("matplotlib.pyplot" in sys.modules, dict(dict.items(matplotlib.rcParams)) == before)
"""
    done = subprocess.run(
        [sys.executable, "-c", code, tmp_path / "a.pdf"], capture_output=True, text=True
    )
    assert done.stdout.split() == ["False", "True"], done.stderr
    assert b"/Type3" not in (tmp_path / "a.pdf").read_bytes()


@pytest.mark.parametrize(
    ("line", "file", "start"),
    [
        ("residuals --model bw2 --against Z --against A", "a.svg", b"<?xml"),
        ("chart sn --model dz28 --limits -1 20", "a.pdf", b"%PDF"),
        ("chain A=132 --model dz28 --new new.csv --span 48 54", "a.PNG", b"\x89PNG"),
        ("distance --model bw2 --learner none --side neutron", "a.png", b"\x89PNG"),
        ("distance --model bw2 --learner none --split 1995:2020", "a.png", b"\x89PNG"),
        ("driplines --model hfb26 --line 1n", "a.png", b"\x89PNG"),
        ("leaderboard --model dz28 --learner none --split 2012:2016", "a.png", b"\x89PNG"),
    ],
)
def test_each_kind_writes_its_file(cli, tmp_path, new, line, file, start):
    (tmp_path / file).write_text("mine")
    refused = cli(f"plot {line} --out {file}")
    assert (refused.status, (tmp_path / file).read_text()) == (2, "mine")
    assert cli(f"plot {line} --out {file} --force --dpi 60").status == 0
    assert (tmp_path / file).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("", "name a kind of plot: residuals, chart"),
        ("leaderboard --model nothing --out a.jpg", "must end in .png or .pdf or .svg"),
        ("chart s2m --out a.png", "the nearest is 's2n'"),
        ("chart sigma --model dz28 --out a.png", "dz28 has no sigma: use blend"),
        ("chart sigma --limits 0 1 --out a.png", "above zero"),
        ("chain Sn..Ni --out a.png", "a rising range"),
        ("chain Ni..N=82 --out a.png", "a rising range"),
        ("chain Sn --span 90 80 --out a.png", "the lower first"),
        ("chain Z=150 --model dz28 --out a.png", "dz28 has no mass_excess with Z = 150"),
        ("chain In --model dd-pc1 --model dz28 --out a.png", "name another --reference"),
        ("residuals --model dz28 --new 2020 --out a.png", "that is new in AME2020"),
        ("residuals --model dz28 --chain Og --out a.png", "no nuclide with Z = 118"),
    ],
)
def test_wrong_input_is_one_error_and_no_file(cli, tmp_path, line, said):
    done = cli(f"plot {line}")
    assert done.status == 2
    assert said in done.err.splitlines()[-1]
    assert not list(tmp_path.iterdir())
