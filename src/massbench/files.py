"""Writing files so that nobody sees half of one, and nothing of the user's is lost."""

import uuid
from collections.abc import Iterable
from pathlib import Path

from massbench.errors import InputError


def write_atomically(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Write under a temporary name in the same folder, then move into place."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def require_free(path: Path, force: bool) -> None:
    """Refuse an output path that is taken, unless the user asked to overwrite it."""
    if path.is_dir():
        raise InputError(f"{path} is a folder: name a file")
    if path.exists() and not force:
        raise InputError(f"{path} exists: choose another name, or add --force to overwrite it")
