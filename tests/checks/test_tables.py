import numpy as np
import pandas as pd
import pytest

import massbench
from massbench.physics.energies import to_mass_excess


@pytest.fixture(scope="module")
def hfb():
    model = massbench.catalogue_model(massbench.table_entries()["hfb26"])
    table = model.fit(None, massbench.Context()).masses
    excess = to_mass_excess(table.z, table.n, table.binding_energy)
    return pd.DataFrame({"Z": table.z, "N": table.n, "M": excess.round(2)})


def having(findings, status):
    rows = findings[findings["status"] == status]
    return dict(zip(rows["check"], rows["message"], strict=True))


def test_a_sound_table_passes(hfb):
    findings = massbench.check(hfb)
    assert not having(findings, "failed")
    assert having(findings, "ok")["accuracy"] == "rms 0.578 MeV on 2457 measured nuclei"
    assert "edition=" in having(findings, "remark")["declared"]


@pytest.mark.slow
def test_every_table_of_the_catalogue_passes(downloads):
    findings = {name: massbench.check(name) for name in massbench.table_entries()}
    assert not [name for name, rows in findings.items() if having(rows, "failed")]
    assert "scattered jumps" in having(findings["d1m"], "remark")["breaks"]


def test_wrong_neutron_labels_are_found_and_never_scored(hfb, tmp_path, cli):
    # As in the masstable package: past Z = 100, an N that ends in 0 is ten too small.
    wrong = (hfb["Z"] > 100) & (hfb["N"] % 10 == 0)
    hfb.assign(N=hfb["N"] - 10 * wrong).to_csv(tmp_path / "corrupt.txt", sep=" ", index=False)
    checked = cli("check corrupt.txt")
    assert checked.status == 1
    assert "FAILED  breaks" in checked.out
    assert "Z ≥ 101" in checked.out
    compared = cli("compare --table corrupt.txt")
    assert (compared.status, compared.out) == (2, "")
    assert "Z ≥ 101" in compared.err


@pytest.mark.parametrize(
    ("where", "region"), [("Z == 60", "Z = 60"), ("N == 100", "N = 10")], ids=["element", "isotone"]
)
def test_a_shifted_chain_is_a_break(hfb, where, region):
    findings = massbench.check(hfb.assign(M=hfb["M"] + 15 * hfb.eval(where)))
    assert region in having(findings, "failed")["breaks"]


def test_a_wrong_unit(hfb):
    failed = having(massbench.check(hfb.rename(columns={"M": "M (keV)"})), "failed")
    assert set(failed) == {"reading", "units"}
    assert "unit='MeV'" in failed["reading"]


def test_a_stray_value_and_a_hole_are_named(hfb):
    tin = hfb["Z"] == 50
    table = hfb.assign(M=np.where(tin & (hfb["N"] == 82), 76.5, hfb["M"]))
    findings = massbench.check(table[~(tin & (hfb["N"] == 70))])
    assert "132Sn" in having(findings, "failed")["strays"]
    assert "120Sn" in having(findings, "remark")["holes"]
    assert "lacks 1 of the 2457" in having(findings, "remark")["coverage"]


def test_experiment_under_another_name_fails():
    table = massbench.measurements()[["Z", "N", "mass_excess"]].round(2)
    assert set(having(massbench.check(table), "failed")) == {"reading", "origin"}


def test_a_table_with_nothing_to_score_fails(hfb):
    assert set(having(massbench.check(hfb[hfb["Z"] > 112]), "failed")) == {"coverage"}


def test_options_and_formats(hfb, tmp_path, cli):
    hfb.assign(other=hfb["M"]).to_csv(tmp_path / "mine.csv", index=False, header=False)
    assert cli("check mine.csv").status == 2
    done = cli("check mine.csv:z=1,n=2,mass_excess=3,edition=2012 --format json")
    assert done.status == 0
    declared = {"subject": "mine", "check": "declared", "status": "ok"}
    assert done.json["rows"][-1] == declared | {"message": "fitted to AME2012"}


@pytest.mark.parametrize(
    ("target", "cause"),
    [("hfb62", "nearest is 'hfb2"), ("absent.dat", "no such file"), ("absent.py", "no such")],
)
def test_an_unknown_target(target, cause):
    with pytest.raises(massbench.InputError, match=cause):
        massbench.check(target)
