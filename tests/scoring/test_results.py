"""What can be done with a leaderboard once it is there."""

import io
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import massbench
from massbench import InputError
from massbench.scoring.groups import GROUPINGS

STORED = Path(__file__).parent / "stored"
"""Results as version 0.1.0 wrote them."""


@pytest.fixture(scope="module")
def board():
    learners = ["none", "xgboost:n_estimators=3"]
    return massbench.compare(["dz28", "bw2", "ktuy"], learners, "rms", seeds=2, by=list(GROUPINGS))


@pytest.fixture(scope="module")
def earlier():
    return massbench.compare(["dz28", "frdm95"], "none", "rms", split="2012:2016")


def text(board, format="table"):
    return massbench.format_leaderboard(board, format)


def test_the_errors_give_the_figures_of_every_row(board):
    lines = massbench.nucleus_errors(board)
    by_seed = lines.groupby(["model", "learner", "seed"]).error.agg(
        lambda e: np.sqrt((e**2).mean())
    )
    expected = board.set_index(["model", "learner"]).rms_test
    assert by_seed.groupby(["model", "learner"]).mean().to_dict() == pytest.approx(
        expected.to_dict()
    )


def test_the_errors_file(cli):
    assert cli("compare --model dz28 --learner none --benchmark rms --errors e.csv").status == 0
    lines = pd.read_csv("e.csv")
    assert list(lines)[:7] == ["benchmark", "model", "learner", "Z", "N", "error", "sigma"]
    masses = massbench.predict(lines.nuclide.tolist(), "dz28")
    expected = masses.binding_energy - masses.measured_binding_energy
    assert lines.error.tolist() == pytest.approx(expected.tolist(), abs=1e-8)
    assert len(lines) == 71
    assert cli("compare --errors e.csv").status == 2
    piped = cli("compare --model dz28 --learner none --benchmark rms --errors -")
    assert piped.out == Path("e.csv").read_text()


@pytest.mark.parametrize("group", GROUPINGS)
def test_a_breakdown_adds_up(board, group):
    for row in board[board.learner == "none"].itertuples():
        bands = pd.DataFrame(row.by[group])
        assert bands.n.sum() == row.n_scored
        assert np.sqrt(np.average(bands.rms**2, weights=bands.n)) == pytest.approx(row.rms_scored)


def test_the_bands_hold_the_nuclei_that_their_labels_say(board):
    own = board[(board.model == "dz28") & (board.learner == "none")]
    lines = massbench.nucleus_errors(own)
    magic = massbench.MAGIC_NUMBERS
    expected = {
        "A < 60": lines.Z + lines.N < 60,
        "even-odd": (lines.Z % 2 == 0) & (lines.N % 2 == 1),
        "magic": lines.Z.isin(magic) | lines.N.isin(magic),
        "2": lines.distance == 2,
    }
    sizes = {band["label"]: band["n"] for bands in own.by.iloc[0].values() for band in bands}
    assert {label: sizes[label] for label in expected} == {k: v.sum() for k, v in expected.items()}


def test_a_breakdown_is_in_every_format(board):
    light = board.by[0]["mass"][0]
    assert pd.read_csv(io.StringIO(text(board, "csv")))["n[mass: A < 60]"][0] == light["n"]
    for format in ("table", "markdown", "latex"):
        assert f"{light['rms']:.3f}" in text(board, format).partition("rms by mass")[2]


def test_the_paired_test_is_that_of_the_board(board):
    leader, other = board.iloc[0], board[board.model == "bw2"].iloc[-1]
    test = massbench.paired_test(board, "bw2", f"{leader.model} + {leader.learner}").iloc[0]
    assert (test.n, test.rms_first, test.p_value) == (71, other.rms_test, other.p_value)
    assert massbench.paired_test(board, "ktuy", "dz28").n[0] == 61


def test_further_columns_and_another_order_change_no_table(board):
    changed = board.assign(label="mine", gain=board.rms_test / 2).sort_values("model")
    assert text(changed) == text(board)
    assert text(pickle.loads(pickle.dumps(changed))) == text(board)
    assert "gain" in text(changed, "csv")


def test_a_filtered_board_crowns_no_other_row(board):
    rest = board.query("model == 'bw2'")
    assert "Best" not in text(rest)
    assert "dz28" not in text(rest)
    assert set(massbench.nucleus_errors(rest).model) == {"bw2"}


def test_two_runs_stay_two_boards(board, earlier):
    both = pd.concat([board, earlier], ignore_index=True)
    for own in (board, earlier):
        assert text(own).split("\n\nEnergies")[0] in text(both)
    assert len(massbench.nucleus_errors(both)) == len(massbench.nucleus_errors(board)) + 2 * 58
    assert {"AME2012", "AME2020"} <= both.attrs["run"]["checksums"].keys()
    assert both.attrs["run"]["split"] is None


def test_a_merge_keeps_the_record(earlier):
    years = pd.DataFrame({"model": ["dz28", "frdm95"], "year": [1995, 1995]})
    assert text(earlier.merge(years)) == text(earlier)


@pytest.mark.parametrize("joined", [False, True])
def test_stored_json_loads_as_it_was(board, earlier, joined, tmp_path):
    board = pd.concat([board, earlier], ignore_index=True) if joined else board
    path = tmp_path / "board.json"
    path.write_text(text(board, "json"))
    loaded = massbench.load_result(path)
    pd.testing.assert_frame_equal(loaded, board)
    assert loaded.attrs == board.attrs
    assert text(loaded, "latex") == text(board, "latex")
    with pytest.raises(InputError, match="run compare again"):
        massbench.nucleus_errors(loaded)


def test_the_first_release_is_loaded_and_its_figures_stand():
    old = massbench.load_result(STORED / "compare-0.1.0.json")
    assert "Best: dz28, 0.633 MeV on 71 test nuclei, 1.171 ahead of bw2" in text(old)
    assert "worst" in text(old)
    new = massbench.compare(["bw2", "dz28", "ktuy"], "none", ["rms", "distance"], max_distance=2)
    figures = list(new.select_dtypes("number"))
    pd.testing.assert_frame_equal(new[figures], old[figures][: len(new)], atol=1e-6)


def test_a_prediction_of_the_first_release_is_loaded():
    old = massbench.load_result(STORED / "predict-0.1.0.json")
    assert "-75.820" in massbench.format_predictions(old)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("model,rms", "is not JSON"),
        ("[1]", "is no result"),
        ('{"format": 2, "run": {}, "rows": []}', "upgrade"),
        ('{"format": 1, "run": {"benchmarks": {"rms": {}}}, "rows": [{}]}', "altered"),
    ],
)
def test_other_files_are_refused(tmp_path, content, cause):
    (tmp_path / "other.json").write_text(content)
    with pytest.raises(InputError, match=cause):
        massbench.load_result(tmp_path / "other.json")


def test_a_cached_board_is_the_fresh_one(fresh_cache):
    def run(**options):
        board = massbench.compare(["dz28", "rmf"], ["none", "xgboost"], "rms", seeds=2, **options)
        return text(board, "json"), massbench.format_frame(massbench.nucleus_errors(board), "csv")

    assert run() == run() == run(cache=False)
    assert run(by="mass") == run(by="mass", cache=False) != run()
