import csv
import io

import numpy as np
import pytest

import massbench
from massbench.paper.numbers import exact, seeded

CLAIM = ["steps XGBoost* < BW2*", "BW2* less XGBoost* rms"]


@pytest.fixture(scope="module")
def bundled():
    return massbench.paper().set_index("quantity")


@pytest.fixture(scope="module")
def figures():
    return list(massbench.paper_figures().values())


def test_bw2_is_the_papers(bundled):
    coefficients = [16.4881, -25.5527, -0.7612, -32.6042, 11.0820, 1.7035]
    coefficients += [-61.3448, 61.3608, 13.3012, -2.0069, 0.1566]
    rows = bundled.iloc[:16]
    assert rows.ours.tolist() == pytest.approx(
        [*coefficients, 2386, 71, 1.6207, 1.8035, 1945], abs=5e-5
    )
    assert set(rows.verdict) == {"reproduced"}


def test_xgboost_is_set_against_its_seeds(bundled):
    rows = bundled.loc[[f"XGBoost rms, {part}" for part in ("all", "learning", "testing")]]
    assert rows.paper.tolist() == [0.498, 0.480, 0.908]
    assert rows.ours.tolist() == pytest.approx([0.491, 0.471, 0.934], abs=0.01)
    assert rows.spread.tolist() == pytest.approx([0.008, 0.008, 0.019], rel=0.3)
    for row in rows.itertuples():
        assert (row.verdict == "reproduced") == (row.low <= row.paper <= row.high)
    assert 2381 <= bundled.ours["XGBoost within 2 MeV"] <= 2384
    assert bundled.attrs["run"]["seeds"] == 100


def test_seed_0_is_what_compare_gives(bundled):
    (row,) = massbench.compare("bw2", "xgboost", "rms", seeds=1).itertuples()
    assert bundled.seed_0["XGBoost rms, testing"] == pytest.approx(row.rms_test)
    assert bundled.seed_0["XGBoost rms, all"] == pytest.approx(row.rms_all)


def test_a_verdict_can_go_against_the_paper(bundled):
    values = np.linspace(0.4, 0.5, 101)
    assert seeded("x", "0.497", values)["verdict"] == "reproduced"
    missed = seeded("x", "0.499", values)
    assert missed["verdict"] == "not reproduced"
    assert "above the central 95%; 2 of 101 seeds" in missed["note"]
    assert exact("x", "1.621", 1.6206)["verdict"] == "reproduced"
    assert exact("x", "1.621", 1.6204)["verdict"] == "not reproduced"
    frame = bundled.reset_index()
    frame.loc[0, "verdict"] = "not reproduced"
    assert "Not reproduced: BW2 p1." in massbench.format_paper(frame)


def test_without_downloads_the_distance_claim_is_not_called_reproduced(bundled):
    assert set(bundled.verdict[CLAIM]) == {"not tested"}
    assert all("the truth is FRDM95" in note for note in bundled.note[CLAIM])
    assert np.isnan(bundled.ours["HFB-31 rms"])
    assert bundled.verdict["tables behind XGBoost"] == "not tested"


@pytest.mark.slow
def test_with_downloads_it_is_but_rmf_never_is(downloads):
    rows = massbench.paper().set_index("quantity")
    assert set(rows.verdict[CLAIM]) == {"reproduced"}
    assert rows.low[CLAIM[0]] == 30
    assert rows.seed_0[CLAIM[1]] == pytest.approx(1.17, abs=0.05)
    assert rows.n[CLAIM[1]] == 2891
    assert rows.ours[["HFB-31 rms", "KTUY rms"]].round(3).tolist() == [0.587, 0.733]
    rmf = rows.loc["RMF (DRHBc) rms"]
    assert (round(rmf.ours, 3), rmf.verdict) == (1.446, "not tested")
    assert "not the paper's RMF table" in rmf.note
    assert not rows.attrs["run"]["downloads"]


def test_every_format(cli, bundled):
    table = cli("paper")
    assert table.status == 0
    assert max(map(len, table.out.splitlines())) <= 100
    assert "massbench fetch rmf unedf1 ktuy frdm12 hfb31" in " ".join(table.out.split())
    assert [row["quantity"] for row in cli("paper --format json").json["rows"]] == [*bundled.index]
    frame = bundled.reset_index()
    rows = list(csv.DictReader(io.StringIO(massbench.format_paper(frame, "csv"))))
    assert [float(row["paper"]) for row in rows[:11]] == pytest.approx(frame.ours[:11], abs=5e-5)
    assert "| BW2 p1 " in massbench.format_paper(frame, "markdown")
    assert r"central 95\%" in massbench.format_paper(frame, "latex")


def test_figures_show_the_tables_numbers_and_say_what_they_lack(figures, bundled):
    notes = [" ".join(figure.get_supxlabel().split()) for figure in figures]
    assert all("not the paper's RMF table; not downloaded" in note for note in notes[4:6])
    assert "HFB-31: not downloaded" in notes[4]
    assert all("the truth is FRDM95" in note for note in notes[6:])
    heights = [bar.get_height() for bar in figures[4].axes[0].patches]
    assert heights[-1] == pytest.approx(bundled.ours["XGBoost rms, all"])
    bw2, xgboost = (line.get_ydata() for line in figures[7].axes[0].lines)
    assert np.mean(np.subtract(bw2, xgboost)) == pytest.approx(bundled.ours[CLAIM[1]])
    # The paper: BW2 overestimates the mass of 132Sn by more than 6 MeV.
    tin = figures[2].axes[0].lines[0]
    assert dict(tin.get_xydata())[82] < -6


@pytest.mark.slow
def test_out_writes_eight_figures_and_overwrites_none(cli, tmp_path):
    assert cli("paper --out figures --figure-format svg").status == 0
    assert [path.name[:4] for path in sorted((tmp_path / "figures").glob("*.svg"))] == [
        f"fig{i}" for i in range(1, 9)
    ]
    again = cli("paper --out figures --figure-format svg")
    assert (again.status, again.out) == (2, "")
    assert "--force" in again.err


@pytest.mark.parametrize(
    ("line", "said"),
    [("--seeds 5", "nearest valid value is 100"), ("--figure-format pgn", "nearest is 'png'")],
)
def test_wrong_options(cli, line, said):
    done = cli(f"paper {line}")
    assert done.status == 2
    assert said in done.err
