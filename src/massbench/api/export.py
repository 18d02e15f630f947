"""Masses for other codes: patched copies of the user's own files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

import pandas as pd

from massbench.api.sources import SourceOptions, one_source, source_record
from massbench.discovery.choosing import find
from massbench.errors import InputError
from massbench.files import require_free, write_atomically
from massbench.models.interfaces import Model
from massbench.physics.masses import Masses
from massbench.predictions.layouts import TALYS, WINVN
from massbench.predictions.patching import patch
from massbench.progress import log

SIZE_LIMIT = 50_000_000  # bytes


@dataclass(frozen=True)
class Export:
    """What an export wrote."""

    nuclides: pd.DataFrame
    """Each record's `source` (measured, model or original), and its old and new mass excess."""
    seams: pd.DataFrame
    """Each pair of neighbours from two sources, with the `step` in mass excess between those."""


def export(
    code: str,
    original: str | Path,
    out: str | Path,
    model: str | Model | None = None,
    *,
    measured: bool = True,
    force: bool = False,
    **options: Unpack[SourceOptions],
) -> Export:
    """Copy TALYS's mass folder or a winvn file to `out`, with new masses.

    They are the measured ones wherever those exist, unless `measured` is false, and the model's
    elsewhere. The original is never changed, and `out` is overwritten only with `force`.
    """
    layout = find("code", code, {"talys": TALYS, "winvn": WINVN})
    targets = _targets(Path(original).expanduser(), Path(out).expanduser(), layout is TALYS, force)
    if sum(path.stat().st_size for path in targets) > SIZE_LIMIT:
        raise InputError(f"{original} is over {SIZE_LIMIT // 10**6} MB, more than any mass file")
    source = one_source(model, **options)
    values, known = source.everywhere(), (source.evaluation or source.data).masses
    sources = {"measured": known.without_estimates()} if measured else {}
    sources["model"] = Masses(values["Z"], values["N"], values["binding_energy"])

    patched = patch({str(path): path.read_bytes() for path in targets}, layout, sources)
    for path, target in targets.items():
        write_atomically(target, patched.files[str(path)])
    log.warning("Reaction rates are not updated by new masses. %s", layout.advice)
    patched.nuclides.attrs["run"] = source_record([source])
    return Export(patched.nuclides, patched.seams)


def _targets(original: Path, out: Path, talys: bool, force: bool) -> dict[Path, Path]:
    """Each file to read, and where its copy goes."""
    if talys and original.is_dir():
        if out.is_file():
            raise InputError(f"{out} is a file: name a folder for the new .mass files")
        targets = {path: out / path.name for path in sorted(original.glob("*.mass"))}
    else:
        targets = {original: out} if original.is_file() else {}
    if not targets:
        wanted = "a folder of <Symbol>.mass files" if talys else "a winvn file"
        raise InputError(f"{original} is not {wanted}")
    for target in targets.values():
        if target.exists() and any(target.samefile(path) for path in targets):
            raise InputError(f"{target} is the original, which is never changed: write elsewhere")
        require_free(target, force)
    return targets
