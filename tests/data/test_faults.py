"""The made-up files in tests/faults. Their measured values are DZ28 + 0.100 MeV."""

from pathlib import Path

import numpy as np
import pytest

import massbench
from massbench import InputError
from massbench.physics.energies import to_mass_excess

RMS = "compare --benchmark rms --learner none --format json"


@pytest.fixture(autouse=True)
def among_the_faults(cli, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[1] / "faults")


def only_row(finished):
    (row,) = finished.json["rows"]
    return row


@pytest.mark.parametrize(
    ("spec", "count"),
    [
        ("flag_yes_no.csv", 3),
        ("flag_letter.csv:estimated=xBE", 3),
        ("level_alone.csv", 2),
        ("levels.csv", 3),
        ("records.json", 3),
        ("dotted_sigma.csv:binding_energy=3,unit=MeV", 3),
        ("header_mass_a.csv", 3),
        ("less_than.csv", 3),
        ("ame_old_fused.txt", 3),
        ("nubase_like.txt", 3),
        ("ame_old_blank_a.txt", 2),
        ("ame_rounded.txt", 5),
    ],
)
def test_measurements_to_test_on(cli, spec, count):
    row = only_row(cli(f"{RMS} --model dz28 --split 2020:{spec}"))
    assert (row["n_test"], row["rms_test"]) == (count, pytest.approx(0.1, abs=5e-4))


@pytest.mark.parametrize(
    ("spec", "excess", "sigma"),
    [
        ("exp_unc.csv", -56.32, 0.2),
        ("stat_sys.csv", -56.32, 0.1001),
        ("pdf_paste.txt", -56.3205, 0.0201),
        ("dotted_sigma.csv:binding_energy=3,unit=MeV", -56.45, 0.02),
        ("ionic.csv:convention=ionic", -56.3204, 0.0186),
    ],
)
def test_measurements_to_train_on(spec, excess, sigma):
    masses = massbench.load_dataset(f"2020+{spec}").masses.measured()
    z, n = np.array([50]), np.array([86])
    found = to_mass_excess(z, n, masses.at(z, n))[0], masses.sigma_at(z, n)[0]
    assert found == pytest.approx((excess, sigma), abs=6e-5)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("flag_letter.csv", "'xBE' is not understood.*flag_letter.csv:estimated=xBE"),
        ("records.yaml", "YAML: save its rows as CSV"),
        ("ions.csv", "ions.*electrons"),
        ("ionic.csv", "electrons"),
        ("typo.csv", "line 2: the value for 136Sn is 10.0 MeV"),
        ("truncated.csv", "line 4: the value for 81Cu is 28.9 MeV"),
    ],
)
def test_measurements_that_are_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        massbench.load_dataset(f"2020+{name}")


def test_a_poorer_value_does_not_replace_the_editions(caplog):
    merged = massbench.load_dataset("2020+remeasured.csv")
    assert merged.masses.checksum == massbench.load_dataset(2020).masses.checksum
    assert "AME2020 keeps its value for 132Sn" in caplog.text
    assert massbench.load_dataset("remeasured.csv").masses.sigma.tolist() == [0.3]


@pytest.mark.parametrize(
    "spec",
    [
        "table.xlsx",
        "table.csv.gz",
        "long_form.csv:where=source=first",
        "light_rows.csv",
        "prediction_unlisted.csv:binding_energy=prediction,unit=MeV",
    ],
)
def test_tables(cli, spec):
    row = only_row(cli(f"{RMS} --table t={spec} --model t"))
    assert (row["n_train"] + row["n_test"], row["n_test"]) == (28, 4)
    assert (row["rms_all"], row["rms_test"]) == pytest.approx((0.332, 0.497), abs=5e-4)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("table.h5", "HDF5"),
        ("long_form.csv", "'source' tells them apart.*long_form.csv:where=source=first"),
        ("prediction_unlisted.csv", "prediction_unlisted.csv:binding_energy=prediction,unit=MeV"),
    ],
)
def test_tables_that_are_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        massbench.table(name)


def test_advice_for_a_split_is_the_whole_split():
    with pytest.raises(InputError, match=r"use 2020:flag_letter\.csv:estimated=xBE;"):
        massbench.time_split("2020:flag_letter.csv")
