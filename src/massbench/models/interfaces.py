"""What a plugin provides, and what it is handed."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from massbench.physics.arrays import Floats, Ints
from massbench.physics.auxiliary import Auxiliary
from massbench.physics.forms import Function


@dataclass(frozen=True, eq=False)
class Residuals:
    """A learner's training data.

    Attributes
    ----------
    z, n : array of int
        The training nuclei that the model covers.
    residual : array of float
        Measured less modelled binding energy, in MeV. None is NaN.
    sigma : array of float
        The experimental uncertainty, in MeV.
    """

    z: Ints
    n: Ints
    residual: Floats
    sigma: Floats


@dataclass(frozen=True)
class Context:
    """All that `fit` may know beyond its training data.

    Attributes
    ----------
    seed : int
        The seed for whatever is random.
    models : mapping of str to Model
        For a component that `combines`: the models that this split allows.
    auxiliary : Auxiliary
        The light masses and measured differences that this split allows.
    base : Model, optional
        For a learner: the model whose residuals it is handed, for what that declares.
    modelled : callable, optional
        For a learner: that model's fitted binding energies, as a function of (z, n).
    """

    seed: int = 0
    models: Mapping[str, Model] = field(default_factory=dict)
    auxiliary: Auxiliary = field(default_factory=Auxiliary)
    base: Model | None = None
    modelled: Function | None = None


@dataclass(frozen=True)
class Component:
    """What models and learners have in common.

    Attributes
    ----------
    name : str
        What users type.
    fit : callable
        ``fit(training data, context, **parameters)``, which gives a `Predictor`. Its keywords with
        defaults are parameters, which users set as ``name:key=value``.
    reference, bibtex : str
        What to cite.
    random : bool
        Whether the result depends on ``context.seed``. If so, scores are averaged over seeds.
    default : bool
        False for one that is too slow to run unless it is named.
    combines : bool
        Whether it needs ``context.models``. A parameter ``members="a+b"`` narrows those.
    limits : mapping of str to (float, float)
        The least and greatest value of each numeric parameter.
    fingerprint : str, optional
        Text that changes whenever its results could. Without one, its rows are never cached.
    title : str
        Its name in a paper's tables and figures, such as ``FRDM(2012)``. The default is `name`.
    guided_by : tuple of str
        The tests whose scores its authors saw while they designed it, such as ``2012:2016``.
        Leaderboards of those tests say so.
    """

    name: str
    fit: Callable[..., Any]
    reference: str = ""
    bibtex: str = ""
    random: bool = False
    default: bool = True
    combines: bool = False
    limits: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    fingerprint: str | None = None
    title: str = field(default="", kw_only=True)
    guided_by: tuple[str, ...] = field(default=(), kw_only=True)


@dataclass(frozen=True)
class Learner(Component):
    """A residual learner: ``fit(Residuals, Context)`` gives a predictor of residuals.

    It has the fields of `Component`, and one more.

    Attributes
    ----------
    corrects : bool
        False for the learner that leaves a model as it is, uncertainties and light nuclei too.
    """

    corrects: bool = True


@dataclass(frozen=True)
class Model(Component):
    """A mass model: ``fit(Masses, Context)`` gives a predictor of binding energies.

    It has the fields of `Component`, and these.

    Attributes
    ----------
    family : str
        Models that share their physics share a family. By default, it is a family of its own.
    edition : int, optional
        The year of the AME that its authors fitted it to, if known.
    refits : bool
        True if it owes nothing to measurements but those that `fit` is handed.
    local_correction : bool
        True if it holds a correction learned nucleus by nucleus from its edition.
    takes_learners : bool
        False for a model that is not to be corrected further.
    coverage : str
        Where it holds, in a few words, for ``massbench list``.
    note : str
        What its users should know.
    state : str
        Whether it is at hand, in a few words such as "not downloaded".
    partial, available : bool
        Whether only a part of its table is at hand, and whether any of it is.
    remedy : str
        The command that gets an unavailable or partial model.
    checksum : str
        The SHA-256 of its table, for a run's record.
    """

    family: str = ""
    edition: int | None = None
    refits: bool = False
    local_correction: bool = False
    takes_learners: bool = True
    coverage: str = ""
    note: str = ""
    state: str = "ready"
    partial: bool = False
    available: bool = True
    remedy: str = ""
    checksum: str = ""


def acting_parts(model: Model, learner: Learner) -> tuple[Component, ...]:
    """The model, and the learner if it corrects anything."""
    return (model, learner) if learner.corrects else (model,)


def pair_title(model: Model, learner: Learner) -> str:
    """What a paper calls the two together, such as `FRDM(2012) + KRR`."""
    return " + ".join(part.title or part.name for part in acting_parts(model, learner))
