"""Print the accuracy figures of docs/predictor.md.

    python benchmarks/accuracy.py [time] [loo] [distance] [ablation]

With no word it prints them all, in about four minutes. Run `massbench fetch` first.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from tabulate import tabulate

import massbench
from massbench_plugins import blend
from massbench_plugins.blend import predictor, structure
from massbench_plugins.gp import chart

SPLITS = ("2003:2012", "2012:2016", "paper")
DESIGN_TRUTHS = ("frdm12", "hfb31", "ktuy", "ws4", "dz28", "bskg1")
HELD_OUT_TRUTHS = ("d1m", "unedf1", "rmf", "dd-pc1", "bskg3", "bskg4", "hfb24", "hfb27")
BANDS = ((1, 5), (6, 10), (11, 20), (21, 30))
WELL_KNOWN = 0.1

Rows = Iterator[dict[str, Any]]


def score(model: str, learner: str, benchmark: str, **options: Any) -> Any:
    """One row, computed afresh in this process, where the ablations apply."""
    row = massbench.compare(model, learner, benchmark, jobs=1, cache=False, **options).iloc[0]
    if row.status != "ok":
        sys.exit(f"{model}: {row.note}")
    return row


def left_out(model: str, learner: str) -> float:
    return float(score(model, learner, "cv", folds=2).rms_loo)


def blend_rms(train: massbench.Masses, test: massbench.Masses, *dropped: str) -> float:
    """The blend's rms on the well-known test nuclei."""
    entries = massbench.table_entries()
    names = [name for name in blend.MEMBERS.split("+") if name not in dropped]
    members = {name: massbench.catalogue_model(entries[name]) for name in names}
    fitted = blend.fit(train, massbench.Context(models=members))
    test = test.where(test.sigma < WELL_KNOWN)
    return float(np.sqrt(np.mean((fitted.predict(test.z, test.n) - test.binding_energy) ** 2)))


def with_hindsight() -> float:
    """2003:2012, with the training nuclei at their AME2020 values."""
    (split,) = massbench.time_split("2003:2012").folds
    revised = massbench.load_dataset(2020).masses.measured()
    train = revised.where(split.train.holds(revised.z, revised.n))
    return blend_rms(train, split.test, "bskg1", "hfb26")


def held_out_rim() -> float:
    """AME2020, with the two outermost isotopes at each end of every chain held out."""
    masses = massbench.load_dataset(2020).masses.measured()
    chains = pd.Series(masses.n).groupby(masses.z)
    rim = np.minimum(masses.n - chains.transform("min"), chains.transform("max") - masses.n) < 2
    return blend_rms(masses.where(~rim.to_numpy()), masses.where(rim.to_numpy()))


def pooled(rows: pd.DataFrame, count: str, rms: str) -> dict[str, float]:
    return {
        "rms": np.sqrt(np.average(rows[rms] ** 2, weights=rows[count])),
        "in95": np.average(rows.coverage_95, weights=rows[count]),
    }


def time_splits() -> Rows:
    rows = []
    for split in (*SPLITS, "2016:2020"):
        row = score("blend", "none", "rms", split=split)
        known = score("blend", "none", "rms", split=split, max_uncertainty=WELL_KNOWN)
        rows.append(row)
        yield {
            "split": split,
            "n": row.n_test,
            "rms": row.rms_test,
            "well known": known.n_test,
            "their rms": known.rms_test,
            "in68": row.coverage_68,
            "in95": row.coverage_95,
        }
    three = pd.DataFrame(rows[: len(SPLITS)])
    yield {"split": "first three", "n": three.n_test.sum(), **pooled(three, "n_test", "rms_test")}
    yield {"split": "2003:2012, trained on AME2020's values", "their rms": with_hindsight()}


def leave_one_out() -> Rows:
    for model in ("ws4", "dz28", "bw2", "frdm12", "hfb31"):
        yield {"model": f"{model} x gp", "rms": left_out(model, "gp")}
    yield {"model": "blend", "rms": left_out("blend", "none")}


def distance() -> Rows:
    for truth in DESIGN_TRUTHS + HELD_OUT_TRUTHS:
        row = score("blend", "none", "distance", truth=truth)
        with patch("massbench_plugins.gp.posterior.Posterior.predict", return_value=0):
            mean = score("blend", "none", "distance", truth=truth)
        line = {"truth": truth, "held out": "yes" * (truth in HELD_OUT_TRUTHS)}
        line |= {"members' mean": mean.rms_test, "rms": row.rms_test}
        steps = pd.DataFrame(row.by_distance)
        for low, high in BANDS:
            band = pooled(steps[steps.distance.between(low, high)], "n", "rms")
            line[f"{low}-{high}"] = "{rms:.2f}, {in95:.2f}".format(**band)
        yield line


def without_layers(*names: str) -> AbstractContextManager[Any]:
    def layers(*arguments: Any) -> dict[str, Any]:
        return {k: layer for k, layer in structure.layers(*arguments).items() if k not in names}

    return patch.object(predictor, "layers", layers)


def ablation() -> Rows:
    """The blend with one part taken out. Its leave-one-out has no WS table among the members."""
    groups = [("regional",), ("light",), ("proton shells", "neutron shells"), ("Wigner",)]
    groups += [("weights",), ("fine structure",)]
    local, broad = chart.LAYERS["local"], chart.LAYERS["broad"]
    unpaired = replace(local, terms=local.terms[:1])
    narrow = replace(broad, terms=broad.terms[-1:])
    changes = {
        "nothing": nullcontext(),
        "pairing terms": patch.dict(chart.LAYERS, local=unpaired),
        "broad, chains": patch.dict(chart.LAYERS, broad=narrow),
        **{", ".join(names): without_layers(*names) for names in groups},
        "mirror symmetry of members": patch.object(
            predictor, "with_mirror_symmetry", lambda chart, values: values
        ),
        "removal of the RBF": patch("massbench_plugins.blend.members.corrections", return_value=0),
        "drift": patch("massbench_plugins.gp.posterior.drift", return_value=[]),
    }
    for name, change in changes.items():
        with change:
            rows = pd.DataFrame([score("blend", "none", "rms", split=split) for split in SPLITS])
            far = score("blend", "none", "distance", truth="frdm12")
            yield {
                "without": name,
                "leave-one-out": left_out("blend", "none"),
                "rim": held_out_rim(),
                **dict(zip(SPLITS, rows.rms_test, strict=True)),
                "in95": pooled(rows, "n_test", "rms_test")["in95"],
                "frdm12": far.rms_test,
                "its in95": far.coverage_95,
            }


TABLES: dict[str, Callable[[], Rows]] = {
    "time": time_splits,
    "loo": leave_one_out,
    "distance": distance,
    "ablation": ablation,
}

if __name__ == "__main__":
    words = sys.argv[1:] or list(TABLES)
    if not set(words) <= set(TABLES):
        sys.exit(__doc__)
    for word in words:
        print(tabulate(list(TABLES[word]()), "keys", "github", floatfmt=".3f"), end="\n\n")
