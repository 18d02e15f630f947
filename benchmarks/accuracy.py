"""Print the accuracy figures of docs/predictor.md.

    python benchmarks/accuracy.py [time] [inside] [distance] [held-out] [samples] [gaps] [ablation]

With no word it prints them all, in about three minutes. Run `massbench fetch` first.
"""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from tabulate import tabulate

import massbench
from massbench import Floats, Masses
from massbench_plugins import blend
from massbench_plugins.blend import isospin, members, predictor, structure
from massbench_plugins.gp.layers import LAYERS

SPLITS = ("1983:2020", "1995:2020", "2003:2012", "2012:2016", "2016:2020", "paper")
DESIGN_TRUTHS = "frdm12 hfb27 hfb31 ktuy ws4 dz28 bskg3 unedf1 d1m rmf dd-pc1"
HELD_OUT_TRUTHS = "lzu lzu-rbf hfb21 hfb25 bskg2 unedf0 unedf2 sly4 skms sv-min dd-me2 nl3s"
DIFFERENCES = ("sn", "s2n", "d2n")
WELL_KNOWN, LEAST_BAND = 0.1, 50

Rows = Iterator[dict[str, Any]]
AME = massbench.load_dataset(2020)
MEASURED = AME.masses.measured()
ENTRIES = massbench.table_entries()
MEMBERS = {name: massbench.catalogue_model(ENTRIES[name]) for name in blend.MEMBERS.split("+")}


def rms(values: Any) -> float:
    return float(np.sqrt(np.nanmean(np.square(values))))


def board(model: str, learner: str, benchmark: str, **options: Any) -> pd.DataFrame:
    """One row, computed afresh in this process, where the ablations apply."""
    frame = massbench.compare(model, learner, benchmark, jobs=1, cache=False, **options)
    if frame.status.iloc[0] != "ok":
        sys.exit(f"{model}: {frame.note.iloc[0]}")
    return frame


def score(benchmark: str, **options: Any) -> Any:
    return board("blend", "none", benchmark, **options).iloc[0]


def fit(train: Masses, *without: str, **auxiliary: Any) -> predictor.Blend:
    """The blend of the default members, but for those of the families named."""
    models = {name: model for name, model in MEMBERS.items() if model.family not in without}
    return blend.fit(train, massbench.Context(0, models, massbench.Auxiliary(**auxiliary)))


def rim() -> float:
    """AME2020, with the two outermost isotopes at each end of every chain held out."""
    chains, n = pd.Series(MEASURED.n).groupby(MEASURED.z), MEASURED.n
    outer = np.asarray(np.minimum(n - chains.transform("min"), chains.transform("max") - n) < 2)
    fitted = fit(MEASURED.where(~outer), light=AME.auxiliary.light)
    test = MEASURED.where(outer & (MEASURED.sigma < WELL_KNOWN))
    return rms(fitted.predict(test.z, test.n) - test.binding_energy)


def time_splits() -> Rows:
    for split in SPLITS:
        frame = board("blend", "none", "rms", split=split, by="distance")
        test = massbench.time_split(split).test
        row, errors = frame.iloc[0], massbench.nucleus_errors(frame)
        z, n = errors.Z.to_numpy(), errors.N.to_numpy()
        measured = test.sigma[test.index(z, n)]
        bands = pd.DataFrame(row.by["distance"])
        yield {
            "Split": split,
            "Nuclei": row.n_test,
            "rms": row.rms_test,
            "Known to 0.1": rms(errors.error[measured < WELL_KNOWN]),
            "A < 60": rms(errors.error[z + n < 60]),
            "In 68%": row.coverage_68,
            "In 95%": row.coverage_95,
            "Worst distance": bands.coverage_95[bands.n >= LEAST_BAND].min(),
        }


def inside() -> Rows:
    pairs = [(model, "gp") for model in ("ws4", "dz28", "bw2", "frdm12", "hfb31")]
    for model, learner in [*pairs, ("blend", "none")]:
        left_out = board(model, learner, "cv", folds=2).rms_loo.iloc[0]
        yield {"Test": f"{model} + {learner}, leave-one-out", "rms": left_out}
    yield {"Test": "blend, rim", "rms": rim()}
    (split,) = massbench.time_split("2003:2012").folds
    revised = MEASURED.where(split.train.holds(MEASURED.z, MEASURED.n))
    fitted, test = fit(revised, "bskg", "hfb", **vars(split.auxiliary)), split.test
    errors = (fitted.predict(test.z, test.n) - test.binding_energy)[test.sigma < WELL_KNOWN]
    yield {"Test": "blend, 2003:2012 with AME2020's values", "rms": rms(errors)}


def distance(truths: str) -> Rows:
    for truth in truths.split():
        row = score("distance", truth=truth, observables=DIFFERENCES)
        line = {"Truth": truth, "rms": row.rms_test, "In 95%": row.coverage_95}
        line |= {"Interval score": row.interval_score, "χ²": row.chi2}
        yield line | {f"χ² {name}": row[f"chi2_{name}"] for name in DIFFERENCES}


def samples() -> Rows:
    """Even-even nuclei with 28 ≤ Z ≤ 92, N > 1.3 Z and S2n > 0, at least 10 neutrons out."""
    fitted = fit(MEASURED, **vars(AME.auxiliary))
    z, n = fitted.nuclides()
    far = (z % 2 == 0) & (n % 2 == 0) & (z >= 28) & (z <= 92) & (n > 1.3 * z)
    far &= massbench.isotopic_distance(z, n, MEASURED) >= 10
    draws = fitted.predict(z, n) + fitted.sample(z, n, 500, np.random.default_rng(0))
    surfaces = {name: [table(name)] for name in ("frdm12", "bskg3")}
    surfaces["samples"] = [Masses(z, n, draw) for draw in draws]
    for name, masses in surfaces.items():
        shares = np.mean([irregularities(each, z[far], n[far]) for each in masses], axis=0)
        yield {"": name} | dict(zip(("S2n rises", "S2n crosses", "Pb"), shares, strict=True))


def irregularities(masses: Masses, z: Any, n: Any) -> tuple[float, float, bool]:
    s2n = partial(massbench.OBSERVABLES["s2n"].of, masses.at)
    z, n = z[s2n(z, n) > 0], n[s2n(z, n) > 0]
    rises, crosses = s2n(z, n) > s2n(z, n - 2) + 0.5, s2n(z + 2, n) < s2n(z, n)
    return rises.mean(), crosses.mean(), n[z == 82].max() == 184


def table(name: str) -> Masses:
    return massbench.tabulate_model(massbench.catalogue_model(ENTRIES[name]), MEASURED)


def gaps() -> Rows:
    """The shell gaps of the even elements at N = 82 and 126, below the measured ones."""
    z = np.r_[36:48:2, 56:78:2]
    n = np.where(z < 50, 82, 126)
    gap = partial(massbench.OBSERVABLES["d2n"].of, z=z, n=n)
    for name in DESIGN_TRUTHS.split():
        truth = table(name)
        fitted = fit(truth.where(MEASURED.holds(truth.z, truth.n)), ENTRIES[name].family)
        plain, blended = (gap(at) - gap(truth.at) for at in (fitted.mean.at, fitted.predict))
        line = {"Truth": name, "Mean's rms": rms(plain), "Blend's rms": rms(blended)}
        yield line | {"Mean's bias": np.nanmean(plain), "Blend's bias": np.nanmean(blended)}
    fitted = fit(MEASURED, **vars(AME.auxiliary))
    yield {"Truth": "AME2020", "Ratio": np.mean(gap(fitted.predict) / gap(fitted.mean.at))}


def without_layers(*names: str) -> AbstractContextManager[Any]:
    def layers(*arguments: Any) -> dict[str, Any]:
        return {k: x for k, x in structure.with_weights(*arguments).items() if k not in names}

    return patch.object(predictor, "with_weights", layers)


def ablation() -> Rows:
    """The blend with one part taken out."""
    groups = [("regional",), ("light",), ("proton shells", "neutron shells"), ("Wigner",)]
    groups += [("fine structure",), ("weak protons", "weak neutrons")]
    groups += [("local weights", "overall weights")]
    unpaired = replace(LAYERS["local"], terms=LAYERS["local"].terms[:1])
    learning, nothing = "massbench_plugins.gp.learning.", massbench.MeasuredDifferences()
    changes = {
        "nothing": nullcontext(),
        "pairing terms": patch.dict(LAYERS, local=unpaired),
        **{", ".join(names): without_layers(*names) for names in groups},
        "mirror symmetry": patch.object(predictor, "with_mirror_symmetry", lambda _, x: x),
        "analogue states": patch.object(isospin, "FIRST_ANALOGUE", np.inf),
        "measured differences": patch(learning + "residual_differences", return_value=nothing),
        "light masses": patch(learning + "light_mirrors", return_value=nothing),
        "drift": patch(learning + "drift_layers", return_value={}),
    }
    for name, change in changes.items():
        with change:
            rows = pd.DataFrame([score("rms", split=split) for split in SPLITS[1:]])
            line = {
                "Without": name,
                "Rim": rim(),
                **dict(zip(SPLITS[1:], rows.rms_test, strict=True)),
            }
            yield line | {"In 95%": np.average(rows.coverage_95, weights=rows.n_test)}


def tabulated_once() -> AbstractContextManager[Any]:
    """The members are tables, which no training set changes."""
    kept: dict[tuple[str, ...], tuple[Masses, Floats]] = {}

    def tabulate_members(train: Masses, models: Mapping[str, Any]) -> tuple[Masses, Floats]:
        if (names := tuple(models)) not in kept:
            kept[names] = members.tabulate(train, models)
        return kept[names]

    return patch.object(predictor, "tabulate", tabulate_members)


TABLES: dict[str, Callable[[], Rows]] = {
    "time": time_splits,
    "inside": inside,
    "distance": partial(distance, DESIGN_TRUTHS),
    "held-out": partial(distance, HELD_OUT_TRUTHS),
    "samples": samples,
    "gaps": gaps,
    "ablation": ablation,
}


def main(words: Sequence[str]) -> None:
    if not set(words) <= set(TABLES):
        sys.exit(__doc__)
    with tabulated_once():
        for word in words:
            print(tabulate(list(TABLES[word]()), "keys", "github", floatfmt=".3f"), end="\n\n")


if __name__ == "__main__":
    main(sys.argv[1:] or list(TABLES))
