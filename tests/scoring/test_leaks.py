"""What a row's errors give away, whatever it declares. No honest row may suffer for it."""

import numpy as np
import pandas as pd
import pytest

import massbench
from massbench import Learner, Masses, Model
from massbench.physics.energies import to_mass_excess
from massbench.scoring.leaks import beats_measurements, copies_values

MEASURED = massbench.load_dataset().masses.measured()
DZ28 = massbench.tabulate_model(
    massbench.catalogue_model(massbench.table_entries()["dz28"]), MEASURED
)


def memorised(edition, rms):
    """DZ28, but for one edition's masses, which it has learned to within `rms`."""
    known = massbench.load_dataset(edition).masses.measured()
    noise = np.random.default_rng(0).normal(0, rms, len(known))
    return DZ28.updated(Masses(known.z, known.n, known.binding_energy + noise))


def model(masses, **about):
    return Model("mine", lambda train, context: masses.at, **about)


def row(*arguments, **options):
    return massbench.compare(*arguments, jobs=1, seeds=1, **options).iloc[0]


@pytest.mark.parametrize("benchmark", ["rms", "cv", "rms:split=1995:2020"])
@pytest.mark.parametrize("about", [{"refits": True}, {"edition": 1993}])
@pytest.mark.parametrize("rms", [0, 0.05])
def test_a_model_that_knows_the_test_values_has_no_rank(rms, about, benchmark):
    found = row(model(memorised(2020, rms), **about), "none", benchmark)
    assert pd.isna(found["rank"])
    assert "only a leak can explain" in found.note


def test_a_constant_does_not_hide_a_copy():
    shifted = Masses(MEASURED.z, MEASURED.n, MEASURED.binding_energy + 0.12)
    found = row(model(shifted, refits=True), "none", "rms")
    assert pd.isna(found["rank"])
    assert "one constant" in found.note


def test_a_learner_does_not_launder_its_model():
    off = Learner("off", lambda data, context: lambda z, n: 0.3 + 0.0 * z)
    found = row(model(MEASURED, refits=True), off, "rms")
    assert found.rms_test == pytest.approx(0.3)
    assert pd.isna(found["rank"])


def test_a_learner_that_looks_the_answers_up_has_no_rank():
    peek = Learner("peek", lambda data, context: lambda z, n: MEASURED.at(z, n) - DZ28.at(z, n))
    board = massbench.compare("dz28", ["none", peek], "rms", jobs=1)
    assert board.set_index("learner")["rank"].notna().to_dict() == {"none": True, "peek": False}
    assert "dz28 + peek: unranked" in massbench.format_leaderboard(board)


def test_measurements_merged_into_a_part_of_a_table_are_found():
    merged = DZ28.updated(MEASURED.where(MEASURED.z < 30))
    assert "copies test values" in row(model(merged, edition=1993), "none", "rms").note


def test_a_member_that_leaks_is_left_out(tmp_path):
    plugin = tmp_path / "mix.py"
    plugin.write_text("""
import massbench

def look_up(train, context):
    return massbench.load_dataset().masses.measured().at

def mix(train, context, members="look-up+dz28"):
    fits = [member.fit(train, context) for member in context.models.values()]
    return lambda z, n: sum(fit.predict(z, n) for fit in fits) / len(fits)

@massbench.hookimpl
def massbench_models():
    return [massbench.Model("look-up", look_up, refits=True),
            massbench.Model("mix", mix, combines=True, refits=True)]
""")
    found = row("mix", "none", "rms", plugins=plugin)
    assert (found["rank"], round(found.rms_test, 3)) == (1, 0.633)
    assert found.note == "runs without look-up"


@pytest.mark.parametrize("learner", ["none", "xgboost"])
def test_a_table_learned_nucleus_by_nucleus_needs_its_edition(learner):
    table = memorised(2016, 0.15)
    unknown, stated = (row(model(table, edition=e), learner, "rms") for e in (None, 2016))
    assert pd.isna(unknown["rank"])
    assert "edition=" in unknown.note
    assert stated["rank"] == 1


def test_such_a_table_has_no_rank_on_its_own_edition():
    found = row(model(memorised(2020, 0.15), edition=2020), "none", "cv")
    assert found.note == "its local correction has learned these nuclei"


def test_a_model_may_fit_what_it_is_handed_exactly():
    honest = Model("mine", lambda train, context: DZ28.updated(train).at, refits=True, edition=1993)
    assert [row(honest, "none", benchmark)["rank"] for benchmark in ("rms", "cv")] == [1, 1]


@pytest.mark.parametrize(("shift", "ranked"), [(0.1, True), (0.01, True), (0, False)])
@pytest.mark.parametrize("sigma", [0.002, 0.1])
def test_a_file_of_three_nuclei(shift, sigma, ranked):
    z, n = np.full(3, 50), np.array([86, 87, 88])
    excess = to_mass_excess(z, n, DZ28.at(z, n) + shift)
    new = pd.DataFrame({"Z": z, "N": n, "mass_excess": excess, "sigma": sigma})
    assert pd.notna(row("dz28", "none", "rms", split=(2020, new))["rank"]) == ranked


@pytest.mark.parametrize("size", [1, 2, 3, 10, 70, 2500])
@pytest.mark.parametrize("decimals", [2, 3, 6])
def test_the_best_honest_models_pass_however_the_values_are_rounded(size, decimals):
    rng = np.random.default_rng(size)
    for _ in range(200):
        nature, sigma = rng.uniform(-90, 90, size), rng.choice(MEASURED.sigma, size)
        published = np.round(rng.normal(nature, sigma), decimals)
        errors = np.round(nature + rng.laplace(0, 0.06, size), decimals) - published
        assert not copies_values(errors, published)
        assert not beats_measurements(errors, sigma)


@pytest.mark.slow
def test_no_table_of_the_catalogue_is_taken_for_a_leak(downloads):
    splits = [
        f"rms:split={split}" for split in ("1983:1993", "1993:1995", "1995:2020", "2012:2016")
    ]
    board = massbench.compare(
        list(massbench.table_entries()), "none", ["rms", "cv", *splits], jobs=1
    )
    assert board.rms_test.notna().sum() > 150
    assert not board.note.str.contains("leak").any()
    barred = board[board.note.str.contains("learned", na=False)]
    assert all(name.endswith("-rbf") for name in barred.model)


def test_the_typical_machine_learned_table_wins_under_no_declaration():
    learned = massbench.predict(models="dz28", learner="xgboost:n_estimators=400,max_depth=8")
    masses = Masses(learned.Z, learned.N, learned.binding_energy)
    for edition, cause in [(None, "edition="), (2016, "leak"), (2020, "has seen")]:
        found = row(model(masses, edition=edition), "none", "rms")
        assert pd.isna(found["rank"])
        assert cause in found.note
