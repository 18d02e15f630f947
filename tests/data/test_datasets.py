"""Measurements held against the editions, and joined to them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from massbench import InputError, load_dataset, predict
from massbench.physics.energies import HELIUM_EXCESS, NEUTRON_EXCESS, to_mass_excess
from massbench.physics.nuclides import parse_nuclide
from massbench.physics.observables import DIFFERENCES

AME = load_dataset(2020)


def frame(masses, decimals=6):
    excess = to_mass_excess(masses.z, masses.n, masses.binding_energy)
    return pd.DataFrame({"Z": masses.z, "N": masses.n, "ME": excess.round(decimals)})


def rows(quantity, **values):
    """A table from keywords such as `Sn136=(-56.3, 0.02)`, in MeV."""
    cells = [(name, *value) for name, value in values.items()]
    return pd.DataFrame(cells, columns=["nuclide", f"{quantity} (MeV)", "err"])


def measured(dataset, name):
    """The measured mass excess and its uncertainty."""
    z, n = np.array([parse_nuclide(name)]).T
    masses = dataset.masses.without_estimates()
    return to_mass_excess(z, n, masses.at(z, n))[0], masses.sigma_at(z, n)[0]


def difference(dataset, name):
    """The uncertainties of the differences that start at a nuclide."""
    (z, n), d = parse_nuclide(name), dataset.differences
    return d.sigma[(d.z == z) & (d.n == n)].tolist()


@pytest.mark.parametrize(("year", "decimals"), [(2020, 6), (2020, 2), (2016, 3), (1995, 3)])
def test_bare_values_of_an_edition_get_its_flags_and_uncertainties(year, decimals):
    edition = load_dataset(year).masses
    edition = edition.where((edition.z > 7) & (edition.n > 7))
    masses = load_dataset(frame(edition, decimals)).masses
    assert masses.estimated.tolist() == edition.estimated.tolist()
    known = ~edition.estimated
    assert masses.sigma[known] == pytest.approx(edition.sigma[known], abs=0.51 * 10.0**-decimals)


def test_estimates_are_known_from_a_coarsely_rounded_binding_energy_per_nucleon():
    ame = AME.masses.where((AME.masses.z > 7) & (AME.masses.n > 7))
    kev = 1000 * ame.binding_energy / (ame.z + ame.n)
    copy = pd.DataFrame({"Z": ame.z, "N": ame.n, "B/A": np.where(ame.estimated, kev.round(), kev)})
    assert load_dataset(copy).masses.estimated.tolist() == ame.estimated.tolist()


def test_a_chain_copied_from_the_edition_leaves_nothing_to_test(cli):
    frame(AME.masses.where(AME.masses.z == 50)).to_csv("tin.csv", index=False)
    finished = cli("compare --benchmark rms --model dz28 --split 2020:tin.csv")
    assert finished.status == 2
    assert "7 rows with the value of an AME estimate" in finished.err
    assert "nothing to test" in finished.err


def test_new_values_that_hit_an_estimate_by_chance_are_measurements():
    guesses = AME.masses.where(AME.masses.estimated & (AME.masses.z > 7) & (AME.masses.n > 7))
    new = frame(guesses)
    new["ME"] = (new.ME + np.random.default_rng(0).normal(0, 0.3, len(new))).round(2)
    assert (np.abs(new.ME - frame(guesses).ME) < 0.005).sum() > 5
    assert not load_dataset(new, training=False).masses.estimated.any()


def test_the_uncertainty_tells_a_copied_estimate_from_a_measurement():
    for sigma, options, estimated in [
        (0.2, {}, True),
        (0.02, {}, False),
        (0.2, {"estimated": "none"}, False),
    ]:
        masses = load_dataset(rows("ME", Sn136=(-56.17, sigma)), **options).masses
        assert masses.estimated.tolist() == [estimated]


def test_an_uncertainty_put_on_a_copy_does_not_make_its_estimates_measurements():
    tin = AME.masses.where(AME.masses.z == 50)
    for dataset in (
        load_dataset(frame(tin), sigma="20keV"),
        load_dataset(frame(tin).assign(err=0.02)),
    ):
        assert dataset.masses.estimated.tolist() == tin.estimated.tolist()


def test_a_few_rows_in_the_ames_layout_are_held_against_it_too(tmp_path):
    text = (Path(__file__).parents[1] / "faults" / "ame_old_fused.txt").read_text()
    (tmp_path / "f").write_text(text.replace("-56450", "-46450"))
    with pytest.raises(InputError, match="line 6: the value for 136Sn"):
        load_dataset(tmp_path / "f")


def test_an_edition_takes_no_file_options():
    with pytest.raises(InputError, match="AME2020 is no file, so it takes no unit"):
        load_dataset(2020, unit="keV")


def test_training_needs_uncertainties():
    new = rows("ME", Sn136=(-56.321, None), Sn137=(-50.391, 0.03))
    assert load_dataset(new, training=False).masses.sigma.tolist() == [0, 0.03]
    with pytest.raises(InputError, match=r"1 row has none \(row 0\).*\(frame, sigma='50keV'\)"):
        load_dataset(new)
    for stated, sigma in {"50keV": 0.05, 0.05: 0.05, "err+50keV": 0.05, 0: 0}.items():
        assert load_dataset(new, sigma=stated).masses.sigma == pytest.approx([sigma, 0.03])
    for stated in (2, 50):
        with pytest.raises(InputError, match="give its unit"):
            load_dataset(new, sigma=stated)


@pytest.mark.parametrize(("name", "right"), [("Sn132", -76.5), ("Sn136", -56.3), ("Sn142", -22.0)])
def test_a_typo_is_refused_against_a_measurement_an_estimate_or_neighbours(name, right):
    load_dataset(rows("ME", **{name: (right, 0.1)}))
    typo = rows("ME", **{name: (right + 10, 0.1)})
    with pytest.raises(InputError, match=r"row 0: the value for 1\d\dSn is .* MeV"):
        load_dataset(typo)
    assert len(load_dataset(typo, guard="off").masses) == 1


def test_a_surprise_is_named_and_replaces_even_a_more_precise_value(caplog):
    merged = AME.updated(rows("ME", Sn132=(-76.047, 0.1)))
    assert measured(merged, "132Sn") == pytest.approx((-76.047, 0.1))
    assert "132Sn (+0.500 MeV)" in caplog.text


def test_auxiliary_measurements():
    assert (len(AME.auxiliary.light), len(AME.auxiliary.differences)) == (93, 110)
    assert len(AME.auxiliary.evaluated) == 0
    merged = AME.updated(rows("ME", Sn136=(-56.3, 0.02))).updated(rows("ME", Sn137=(-50.4, 0.02)))
    assert (len(merged.masses.measured()), len(merged.auxiliary.evaluated)) == (2459, 2457)


def test_differences_from_a_measured_mass_give_masses_along_a_chain():
    merged = AME.updated(rows("Sn", Sn137=(2.0, 0.04), Sn136=(3.8, 0.03)))
    known, sigma = measured(AME, "135Sn")
    expected = known + 2 * NEUTRON_EXCESS - 5.8, np.hypot(sigma, 0.05)
    assert measured(merged, "137Sn") == pytest.approx(expected)
    assert merged.differences.checksum == AME.differences.checksum


def test_a_difference_improves_the_poorer_of_two_measured_masses():
    merged = AME.updated(rows("Qα", Te104=(5.1, 0.1)))
    excess, sigma = measured(AME, "100Sn")
    assert measured(merged, "104Te") == pytest.approx(
        (excess + 5.1 + HELIUM_EXCESS, np.hypot(0.1, sigma))
    )


def test_a_difference_gives_the_mass_of_a_daughter_too():
    parent = AME.updated(rows("ME", Sn138=(-45.0, 0.03))).updated(rows("Sn", Sn138=(3.1, 0.04)))
    assert measured(parent, "137Sn") == pytest.approx((-41.9 - NEUTRON_EXCESS, 0.05))


def test_a_difference_between_unmeasured_masses_is_kept_as_one():
    merged = AME.updated(rows("S2n", Sn140=(5.0, 0.05)))
    assert merged.masses.checksum == AME.masses.checksum
    assert merged.checksum != AME.updated(rows("S2n", Sn140=(5.1, 0.05))).checksum
    last = merged.differences
    assert (last.n[-1], last.partner_n[-1], last.value[-1], len(last)) == (90, 88, 5.0, 111)


def test_no_difference_counts_twice(caplog):
    (old,) = difference(AME, "294Og")
    assert difference(AME.updated(rows("Qalpha", Og294=(11.86, 0.01))), "294Og") == [0.01]
    assert difference(AME.updated(rows("Qalpha", Og294=(11.86, 0.2))), "294Og") == [old]
    assert "the difference given for 294Og is not used" in caplog.text

    both = rows("ME", Og294=(199.3, 0.05), Lv290=(199.3 - 11.86 - HELIUM_EXCESS, 0.05))
    assert difference(AME.updated(both), "294Og") == []
    assert difference(AME.updated(both.iloc[:1]), "294Og") == [old]

    loop = pd.DataFrame(
        {"Z": 50, "N": [89, 90], "Sn": ["1.7(1)", "3.3(1)"], "S2n": [None, "5.0(2)"]}
    )
    assert len(AME.updated(loop).differences) == 110 + 2


def test_differences_that_are_refused():
    with pytest.raises(InputError, match=r"differences and no masses.*updated\(frame\)"):
        load_dataset(rows("Sn", Sn136=(3.8, 0.03)))
    with pytest.raises(InputError, match=r"the value for 294Og is 10\.\d MeV"):
        AME.updated(rows("Qalpha", Og294=(1.86, 0.03)))
    with pytest.raises(InputError, match="needs uncertainties"):
        AME.updated(rows("Qalpha", Og294=(11.86, None)))
    with pytest.raises(InputError, match="unit='keV'"):
        AME.updated(rows("Qalpha", Og294=(11860, 30)))
    # The alpha particle's energy lacks the recoil.
    with pytest.raises(InputError):
        AME.updated(rows("E_alpha", Og294=(11.7, 0.03)))


def test_several_files_and_options_with_a_plus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a+b.csv").write_text("nuclide,ME,x,y\n136Sn,-56320,30,40\n")
    (tmp_path / "q.csv").write_text("nuclide,value,err\n137Sn,2000,120\n")
    dataset = load_dataset("2020+a+b.csv:sigma=x+y+q.csv:difference=value,observable=sn")
    assert dataset.label == "AME2020+a+b.csv+q.csv"
    assert measured(dataset, "137Sn") == pytest.approx((-58.32 + NEUTRON_EXCESS, 0.13))


def test_a_mass_from_a_difference_shares_the_error_of_its_partner():
    """133Cd and 134Cd hang on 132Cd, which is known to 60 keV."""
    chain = pd.DataFrame({"nuclide": ["133Cd", "134Cd"], "Sn (keV)": ["1750(5)", "3100(12)"]})
    data = AME.updated(chain)
    masses, z, n = data.masses, np.full(3, 48), np.array([84, 85, 86])
    assert masses.sigma_at(z, n) == pytest.approx([0.06007, 0.06028, 0.06146], abs=1e-5)
    assert DIFFERENCES["sn"].measured_sigma(masses, z, n)[1:] == pytest.approx([0.005, 0.012])
    assert DIFFERENCES["s2n"].measured_sigma(masses, z, n)[2] == pytest.approx(0.013)
    draws = masses.errors(z, n, np.random.default_rng(0).standard_normal((4000, 3)))
    assert np.diff(draws).std(axis=0) == pytest.approx([0.005, 0.012], rel=0.05)
    assert draws.std(axis=0) == pytest.approx(masses.sigma_at(z, n), rel=0.05)

    better = pd.DataFrame({"nuclide": ["132Cd"], "ME (keV)": ["-50460(1)"]})
    sigma = DIFFERENCES["sn"].measured_sigma(data.updated(better).masses, z, n)
    assert sigma[1:] == pytest.approx([np.hypot(0.06028, 0.001), 0.012], abs=1e-5)


def test_a_given_difference_keeps_its_error_bar_in_a_prediction():
    data = AME.updated(pd.DataFrame({"nuclide": ["133Cd"], "Sn (keV)": ["1750(5)"]}))
    row = predict("133Cd", "dz28", learner="none", data=data, best=True).iloc[0]
    assert [row["sn"], row["sn_sigma"], row["measured_sn_sigma"]] == pytest.approx(
        [1.75, 0.005, 0.005]
    )
