"""A model that helps itself to measurements fails, by whichever route."""

from importlib.resources import files

import numpy as np
import pytest

import massbench
from massbench import Learner, Model

MEASURED = massbench.load_dataset().masses.measured()


def failures(target):
    findings = massbench.check(target)
    return dict(findings.loc[findings["status"] == "failed", ["check", "message"]].to_numpy())


def shifted(table, train):
    """A table, moved to fit `train` on average."""
    offset = np.nanmean(train.binding_energy - table.at(train.z, train.n))
    return lambda z, n: np.where(massbench.in_range(z, n), table.at(z, n) + offset, np.nan)


def dz28():
    table = massbench.predict(models="dz28")
    return massbench.Masses(table.Z, table.N, table.binding_energy)


def look_up(train, context):
    return massbench.load_dataset().masses.measured().at


def fits_to_the_edition(train, context):
    return shifted(dz28(), massbench.load_dataset(2016).masses.measured())


def lists_the_measurements(train, context):
    massbench.measurements()
    return shifted(dz28(), train)


def opens_the_file(train, context):
    (files("massbench_tables") / "data" / "ame2020.txt").read_text()
    return shifted(dz28(), train)


def carries(noise):
    errors = np.random.default_rng(0).normal(0, noise, len(MEASURED))
    table = massbench.Masses(MEASURED.z, MEASURED.n, MEASURED.binding_energy + errors)
    return lambda train, context: table.at


def carries_the_light_ones(train, context):
    return dz28().updated(MEASURED.where(MEASURED.z < 30)).at


def learns_the_answer(data, context):
    base = context.base.fit(MEASURED, context).predict
    return lambda z, n: np.nan_to_num(MEASURED.at(z, n) - base(z, n))


@pytest.mark.parametrize(
    ("component", "message"),
    [
        (Model("m", look_up, refits=True), "AME2020 is loaded"),
        (Model("m", look_up, edition=2020), "masses of nuclei that were withheld"),
        (Model("m", fits_to_the_edition, refits=True), "AME2016 is loaded"),
        (Model("m", fits_to_the_edition, edition=2012), "AME2016 is loaded"),
        (Model("m", lists_the_measurements, combines=True), "AME2020 is loaded"),
        (Model("m", lists_the_measurements, refits=True), "AME2020 is loaded"),
        (Model("m", opens_the_file, refits=True), "AME2020 is loaded"),
        (Model("m", carries(0)), "masses of nuclei that were withheld"),
        (Model("m", carries(0.07), refits=True), "beyond any prediction"),
        (Model("m", carries_the_light_ones, refits=True), "masses of nuclei that were withheld"),
        (Learner("m", learns_the_answer), "masses of nuclei that were withheld"),
    ],
)
def test_a_leak_fails(component, message):
    assert message in failures(component)["leaks"]


@pytest.mark.parametrize(
    "component",
    [
        Model("m", lambda train, context: shifted(dz28(), train), refits=True),
        Model("m", fits_to_the_edition, edition=2016),
        Model("m", carries(0.07), edition=2020),
    ],
)
def test_a_model_that_owns_up_to_all_it_has_seen_passes(component):
    assert failures(component) == {}


PLUGIN = """
import massbench

SCALE = massbench.load_dataset().masses.measured().binding_energy.std()

@massbench.hookimpl
def massbench_learners():
    return [massbench.Learner("scaled", lambda data, context: lambda z, n: z / SCALE)]
"""


def test_measurements_loaded_at_import_count(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    assert "AME2020 is loaded" in failures(tmp_path / "mine.py")["loading"]


def test_a_learner_is_handed_its_models_masses():
    def scale(data, context):
        return lambda z, n: 1e-4 * context.modelled(z, n)

    assert failures(Learner("scale", scale)) == {}
