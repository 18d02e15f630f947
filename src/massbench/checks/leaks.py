"""The rule that a model or learner knows no measurement but those that it is handed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from massbench.checks.findings import Finding
from massbench.checks.reads import Read
from massbench.checks.under_test import ComponentUnderTest
from massbench.data.comparison import copies_of_experiment
from massbench.data.datasets import DEFAULT_EDITION
from massbench.data.surface import liquid_drop
from massbench.errors import listed
from massbench.models.interfaces import Component, Model
from massbench.models.tabulation import tabulate_model
from massbench.physics.masses import Masses
from massbench.scoring import statistics as stats

WITHHELD_ELEMENTS = [*range(12, 22), *range(30, 42), *range(60, 72), *range(90, 102)]
"""Bands so wide that no neighbour gives their masses away."""
LEAST_HONEST_RMS = 0.1  # MeV: a third of what the best mass formulas reach
_ENOUGH = 20

_FIX = "take every measurement from the data that fit is handed"
_OR_STATE = ", or state the AME that it was fitted to, as in edition=2020"


def undeclared_reads(component: Component, reads: Sequence[Read]) -> str:
    """The message for measurements that it loads without owning up to them, or ""."""
    is_model = isinstance(component, Model)
    edition = component.edition if isinstance(component, Model) else None
    names = list(dict.fromkeys(read.name for read in reads if not read.is_covered_by(edition)))
    if not names:
        return ""
    return (
        f"{component.name} must use only the measurements that it is handed, but"
        f" {listed(names)} is loaded for it: {_FIX}{_OR_STATE if is_model else ''}"
    )


def leaks(tested: ComponentUnderTest, reads: Sequence[Read]) -> Finding:
    """It must use only the measurements that it is handed, and work when some are withheld."""
    component, measured = tested.component, tested.measured
    is_withheld = np.isin(measured.z, WITHHELD_ELEMENTS)
    handed, withheld = measured.where(~is_withheld), measured.where(is_withheld)
    predicted = _predict(replace(tested, measured=handed), withheld)
    # A split hands over only the members that it allows, and their editions with them. The newest
    # edition is excepted, since it holds the answers to the usual test.
    editions = {member.edition or DEFAULT_EDITION for member in tested.members} - {DEFAULT_EDITION}
    if message := undeclared_reads(component, [r for r in reads if r.year not in editions]):
        return Finding("failed", message)
    if copies_of_experiment(predicted, withheld):
        return Finding(
            "failed",
            "it must use only the measurements that it is handed, but it gives the measured"
            f" masses of nuclei that were withheld: {_FIX}",
        )
    rms = _rms(predicted, withheld)
    # A model that was fitted elsewhere may have seen these nuclei, and so may a member.
    if not isinstance(component, Model) or (component.refits and not component.edition):
        members = (_rms(tabulate_model(member, handed), withheld) for member in tested.members)
        if rms < LEAST_HONEST_RMS and not any(own < 2 * LEAST_HONEST_RMS for own in members):
            return Finding(
                "failed",
                f"it must use only the measurements that it is handed, but its rms of {rms:.3f} MeV"
                f" on withheld elements is beyond any prediction: {_FIX}"
                + (_OR_STATE if isinstance(component, Model) else ""),
            )
    return Finding("ok", "there is no sign of undeclared measurements")


def _predict(tested: ComponentUnderTest, asked: Masses) -> Masses:
    energies = tested.fitted.predict(asked.z, asked.n)
    if not isinstance(tested.component, Model):
        energies += liquid_drop(asked.z, asked.n)
    return Masses(asked.z, asked.n, energies)


def _rms(predicted: Masses, true: Masses) -> float:
    errors = predicted.binding_energy - true.at(predicted.z, predicted.n)
    errors = errors[~np.isnan(errors)]
    return stats.rms(errors) if len(errors) >= _ENOUGH else np.inf
