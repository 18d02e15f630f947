"""Masses, separation energies and Q values; drip lines; samples."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

import numpy as np
import pandas as pd

from massbench.api.arguments import as_list
from massbench.api.sources import SourceOptions, mass_sources, one_source, source_record
from massbench.data.reading import read_nuclides
from massbench.errors import InputError, require_within
from massbench.models.interfaces import Model
from massbench.physics.arrays import Ints
from massbench.physics.energies import to_mass_excess
from massbench.physics.masses import MAX_N, MAX_Z
from massbench.physics.nuclides import element_number, nuclide_name, parse_nuclide
from massbench.predictions.columns import nuclide_columns, prediction_frame
from massbench.predictions.driplines import drip_lines
from massbench.predictions.source import MassSource
from massbench.progress import log

Nuclide = str | tuple[int, int]
Models = str | Model | Sequence[str | Model] | None

MOST_SAMPLES = 3000  # so that the process stays under 1.5 GB
_NAMED_IN_A_MESSAGE = 8


def predict(
    nuclides: Nuclide | Sequence[Nuclide] | pd.DataFrame | None = None,
    models: Models = None,
    *,
    chain: str | None = None,
    file: str | Path | None = None,
    **options: Unpack[SourceOptions],
) -> pd.DataFrame:
    """Masses and their differences, in a row for each nuclide and model.

    Give `nuclides` as names or (Z, N), a `file` of them, a `chain` (`Sn`, `Z=50`, `N=82` or
    `A=132`), or none of these for each model's whole chart. A nuclide that a model lacks has NaN,
    and a line in `attrs["run"]["problems"]`.
    """
    listed = nuclides is not None or file is not None
    if chain is not None and listed:
        raise InputError("give a chain or nuclides, not both")
    along = None if chain is None else parse_chain(chain)
    z, n = _nuclides(nuclides, file).T
    sources = mass_sources(models, **options)

    frames, problems = [], []
    for source in sources:
        frame = prediction_frame(source, source.at(z, n) if listed else source.everywhere())
        if along:
            frame = frame[frame[along[0]] == along[1]]
        if frame.empty and along:
            problems.append(f"{source.name} has no nuclide with {along[0]} = {along[1]}")
        elif frame["binding_energy"].isna().any():
            problems.append(_lacks(source, frame))
        frames.append(frame)
    for problem in problems:
        log.error("%s", problem)
    result = pd.concat(frames)
    result = (
        result.sort_index(kind="stable")
        if listed
        else result.sort_values(["Z", "N"], kind="stable")
    )
    result = result.reset_index(drop=True)
    result.attrs["run"] = source_record(sources) | {"problems": problems}
    return result


def driplines(
    elements: str | int | Sequence[str | int] | None = None,
    model: str | Model | None = None,
    **options: Unpack[SourceOptions],
) -> pd.DataFrame:
    """The last bound isotope before the one- and two-nucleon drip lines, for each element."""
    wanted = [_element(str(element)) for element in as_list(elements)]
    source = one_source(model, **options)
    lines = drip_lines(source.everywhere())
    for z in set(wanted) - set(lines["Z"]):
        raise InputError(f"{source.name} has no isotope with Z = {z}")
    lines = lines[lines["Z"].isin(wanted)].reset_index(drop=True) if wanted else lines
    if source.evaluation:
        log.warning("these drip lines rest on %s's estimates too", source.evaluation.label)
    lines.attrs["run"] = source_record([source])
    return lines


def sample(
    count: int = 100, model: str | Model | None = None, **options: Unpack[SourceOptions]
) -> pd.DataFrame:
    """Joint draws of the whole surface's mass excesses, in the columns `sample_1` and onwards."""
    require_within("count", count, 1, MOST_SAMPLES)
    source = one_source(model, **options)
    chart, draws = source.sample(count)
    z, n = chart.z, chart.n
    centre = nuclide_columns(z, n) | {"mass_excess": to_mass_excess(z, n, chart.binding_energy)}
    names = [f"sample_{i}" for i in range(1, count + 1)]
    excesses = pd.DataFrame(to_mass_excess(z, n, draws).T, columns=names, copy=False)
    result = pd.concat([pd.DataFrame(centre), excesses], axis="columns")
    result.attrs["run"] = source_record([source])
    return result


def parse_chain(chain: str | int) -> tuple[str, int]:
    """The column that is constant along a chain, and its value: `Sn` gives ("Z", 50)."""
    text = f"Z={chain}" if str(chain).isdecimal() else str(chain)
    if match := re.fullmatch(r"\s*([ZNA])\s*=\s*(\d+)\s*", text, re.IGNORECASE):
        return match[1].upper(), int(match[2])
    if any(character.isdigit() for character in text):
        raise InputError(f"chain {text!r}: write an element such as Sn, or Z=50, N=82 or A=132")
    return "Z", element_number(text)


def _element(text: str) -> int:
    return int(text) if text.isdecimal() else element_number(text)


def _nuclides(
    nuclides: Nuclide | Sequence[Nuclide] | pd.DataFrame | None, file: str | Path | None
) -> Ints:
    if isinstance(nuclides, pd.DataFrame):
        if not {"Z", "N"} <= set(nuclides.columns):
            raise InputError("a DataFrame of nuclides needs the columns Z and N")
        nuclides = nuclides[["Z", "N"]].to_numpy().tolist()
    items = as_list(nuclides)
    if len(items) == 2 and all(isinstance(item, int | np.integer) for item in items):
        items = [items]
    pairs = [parse_nuclide(item) if isinstance(item, str) else item for item in items]
    for pair in pairs:
        if not (
            np.shape(pair) == (2,)
            and pair[0] in range(MAX_Z + 1)
            and pair[1] in range(MAX_N + 1)
            and any(pair)
        ):
            raise InputError(f"{pair!r} is no nuclide: give a name such as '132Sn', or (Z, N)")
    given = np.array(pairs, np.int64).reshape(-1, 2)
    return given if file is None else np.vstack([given, np.column_stack(read_nuclides(Path(file)))])


def _lacks(source: MassSource, frame: pd.DataFrame) -> str:
    missing = frame[frame["binding_energy"].isna()].drop_duplicates("nuclide")
    names = ", ".join(missing["nuclide"].head(_NAMED_IN_A_MESSAGE))
    if len(missing) > _NAMED_IN_A_MESSAGE:
        names += f" and {len(missing) - _NAMED_IN_A_MESSAGE} more"
    z, whole = int(missing["Z"].iloc[0]), source.everywhere()
    held = whole["N"][whole["Z"] == z].tolist()
    if held:
        hint = f"it runs from {nuclide_name(z, held[0])} to {nuclide_name(z, held[-1])}"
    else:
        hint = f"it has no isotope with Z = {z}"
    if missing["measured_mass_excess"].notna().any():
        hint += "; --model ame2020 gives the evaluation"
    return f"{source.name} has no mass for {names}: {hint}"
