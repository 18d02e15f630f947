"""What an export reads, and where its files go."""

import re
from dataclasses import dataclass
from pathlib import Path

from massbench.errors import InputError
from massbench.exporting.exporter import Exporter
from massbench.files import Output, reserve, reserve_folder


@dataclass(frozen=True)
class Original:
    """The user's files that an export copies: none, one, or those of a folder."""

    files: list[Path]
    is_folder: bool = False


def find_original(exporter: Exporter, original: str | Path | None) -> Original:
    """The files that `original` stands for in this format."""
    wanted = exporter.description or f"a {exporter.name} file"
    if original is None:
        if not exporter.write:
            raise InputError(f"{exporter.name} changes a copy of your own: name {wanted}")
        return Original([])
    if not exporter.patch:
        raise InputError(f"{exporter.name} writes a new file and reads none: leave out {original}")
    path = Path(original).expanduser()
    if not path.exists():
        raise InputError(f"{path} does not exist: name {wanted}")
    if not path.is_dir():
        return Original([path])
    if not (files := sorted(path.glob(exporter.patch.pattern)) if exporter.patch.pattern else []):
        raise InputError(f"{path} is not {wanted}")
    return Original(files, is_folder=True)


def reserve_copy(original: Original, out: Path, force: bool) -> list[Output]:
    """Claim the files of one export."""
    if not original.is_folder:
        return [reserve(out, force)]
    return list(reserve_folder(out, [path.name for path in original.files], force).values())


def reserve_set(
    exporter: Exporter, original: Original, out: Path, count: int, force: bool
) -> list[list[Output]]:
    """Claim the files of each sample, in the folder `out`."""
    # A code that looks for its files by name gets a folder for each sample.
    in_folders = original.files and exporter.patch and exporter.patch.pattern
    suffix = "" if in_folders else original.files[0].suffix if original.files else exporter.suffix
    samples = [f"sample_{i:0{len(str(count))}}{suffix}" for i in range(1, count + 1)]
    for earlier in sorted({path.name for path in out.glob("sample_*")} - set(samples)):
        if re.fullmatch(rf"sample_\d+{re.escape(suffix)}", earlier):
            raise InputError(f"{out / earlier} would pass for one of this set: use a new folder")
    inside = [f"/{path.name}" for path in original.files] if in_folders else [""]
    files = reserve_folder(out, [sample + name for sample in samples for name in inside], force)
    return [[files[sample + name] for name in inside] for sample in samples]
