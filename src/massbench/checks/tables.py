"""Rules for a model's masses. Each takes them, and the measured masses to hold them against."""

from collections.abc import Callable

import numpy as np

from massbench.checks.findings import Finding, named
from massbench.data.comparison import copies_of_experiment
from massbench.data.surface import JUMP, find_breaks, is_far
from massbench.physics.arrays import Floats
from massbench.physics.masses import Masses, in_range

_POOR = 5.0
"""A plain liquid drop has a smaller rms."""


def units(masses: Masses, measured: Masses) -> Finding:
    """Values are binding energies in MeV."""
    # Models part ways far from stability, so the measured nuclei decide if it has any.
    known = masses.where(measured.holds(masses.z, masses.n))
    judged = known if len(known) else masses
    far = is_far(judged.z, judged.n, judged.binding_energy)
    if far.mean() < 0.5:
        return Finding("ok", "the values are of the right size")
    row = np.flatnonzero(far)[-1:]
    return Finding(
        "failed",
        f"binding energies must be positive and in MeV, about 8 for each nucleon, but that of"
        f" {named(judged.z[row], judged.n[row])} is {judged.binding_energy[row[0]]:.6g}:"
        " check the quantity, its sign and unit, and the order of Z and N",
    )


def coverage(masses: Masses, measured: Masses) -> Finding:
    """There are measured nuclei to score it on."""
    lacking = ~masses.holds(measured.z, measured.n)
    if not lacking.any():
        return Finding("ok", f"it has all {len(measured)} measured nuclei")
    if lacking.all():
        return Finding(
            "failed", "it must have measured nuclei with Z, N ≥ 8 to be scored on: add their masses"
        )
    return Finding(
        "remark",
        f"it lacks {lacking.sum()} of the {len(measured)} measured nuclei"
        f" ({named(measured.z[lacking], measured.n[lacking])}). A model that lacks test nuclei"
        " has no rank: add them, or compare with --common",
    )


def accuracy(masses: Masses, measured: Masses) -> Finding:
    """It is about as close to experiment as mass models are."""
    errors = _errors(masses, measured)
    if not len(errors):
        return Finding("remark", "there is no measured nucleus to compare with")
    rms = np.sqrt(np.mean(errors**2))
    figure = f"rms {rms:.3f} MeV on {len(errors)} measured nuclei"
    if rms < _POOR:
        return Finding("ok", figure)
    return Finding(
        "remark",
        f"{figure}, with a mean error of {errors.mean():+.3f}, is worse than a liquid drop's:"
        " check its constants and conventions",
    )


def origin(masses: Masses, measured: Masses) -> Finding:
    """Its values are a model's, and not experiment's under another name."""
    if cause := copies_of_experiment(masses, measured):
        return Finding("failed", cause)
    return Finding("ok", "the values are not copies of measured ones")


def strays(masses: Masses, measured: Masses) -> Finding:
    """No single value is far from every mass formula."""
    far = is_far(masses.z, masses.n, masses.binding_energy)
    if not far.any():
        return Finding("ok", "every value is near a mass formula")
    if not (far & in_range(masses.z, masses.n)).any():
        return Finding(
            "remark",
            f"far from a mass formula: {named(masses.z[far], masses.n[far])}."
            " Nothing below Z, N = 8 is scored, and exports take measured masses there",
        )
    far &= in_range(masses.z, masses.n)
    return Finding(
        "failed",
        "every value must be near a mass formula, but not so for"
        f" {named(masses.z[far], masses.n[far])}: mend the Z, N, sign or unit there",
    )


def holes(masses: Masses, measured: Masses) -> Finding:
    """Isotopic chains have no gaps, but for odd N in a table of even N."""
    step = 1 if (masses.n % 2).any() else 2
    inside = np.diff(masses.z) == 0
    after = np.flatnonzero(inside & (np.diff(masses.n) > step))
    if not len(after):
        return Finding("ok", "no isotopic chain has a gap")
    absent = named(masses.z[after], masses.n[after] + step)
    return Finding(
        "remark",
        f"isotopic chains have gaps, which begin at {absent}."
        " Separation energies are unknown across a gap: add the rows if the model has them",
    )


def breaks(masses: Masses, measured: Masses) -> Finding:
    """The mass surface is smooth, but for shells and pairing."""
    found = find_breaks(masses)
    if found.region:
        return Finding(
            "failed",
            f"the mass surface must be smooth, but is broken for {found.region}: {found}."
            " Look there for wrong Z or N labels, or leave that region out",
        )
    if len(found.z):
        return Finding(
            "remark",
            f"scattered jumps: {found}. They are often calculations that did not converge:"
            " treat separation energies there with care",
        )
    return Finding("ok", f"no step between neighbours exceeds {JUMP:g} MeV")


def _errors(masses: Masses, measured: Masses) -> Floats:
    errors = masses.at(measured.z, measured.n) - measured.binding_energy
    return errors[~np.isnan(errors)]


Rule = Callable[[Masses, Masses], Finding]
MODEL_RULES: tuple[Rule, ...] = (units, coverage, accuracy)
TABLE_RULES: tuple[Rule, ...] = (*MODEL_RULES, origin, strays, holes, breaks)
