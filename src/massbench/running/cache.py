"""The result cache. It can only save time: whatever goes wrong with it, the run goes on."""

import hashlib
import io
import os
import platform
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from massbench.data.store import cache_folder
from massbench.files import write_atomically
from massbench.models.interfaces import Component
from massbench.running.environment import versions

Arrays: TypeAlias = dict[str, NDArray[Any]]

SIZE_LIMIT = 500_000_000  # bytes
_DIGEST_SIZE = 32


def results_folder() -> Path:
    """Where the results are, apart from the downloads."""
    return cache_folder() / "results"


def key_for(components: Iterable[Component], *inputs: object) -> str | None:
    """The key for a result, or None if a component gives no fingerprint."""
    identities = []
    for component in components:
        if not component.fingerprint:
            return None
        # Every field counts: a member's family or edition changes what a blend does with it.
        identities.append(sorted((k, repr(v)) for k, v in vars(component).items() if k != "fit"))
    everything = (versions(), platform.machine(), identities, inputs)
    return hashlib.sha256(repr(everything).encode()).hexdigest()


def load(key: str) -> Arrays | None:
    """The stored arrays, or None if they are missing or damaged."""
    path = results_folder() / f"{key}.result"
    try:
        content = path.read_bytes()
    except OSError:
        return None
    digest, payload = content[:_DIGEST_SIZE], content[_DIGEST_SIZE:]
    if digest != _digest(key, payload):
        return None
    with suppress(OSError):
        os.utime(path)  # the least recently used go first
    return dict(np.load(io.BytesIO(payload), allow_pickle=False))


def store(key: str, arrays: Arrays) -> None:
    """Keep the arrays, if the disk allows."""
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)  # type: ignore[arg-type]
    payload = buffer.getvalue()
    with suppress(OSError):
        write_atomically(results_folder() / f"{key}.result", _digest(key, payload) + payload)


def entries() -> list[tuple[float, int, Path]]:
    """(last use, size, path) of each result, and of any draft left by a kill, newest first."""
    found = []
    with suppress(OSError):
        for path in [*results_folder().glob("*.result"), *results_folder().glob(".*.part")]:
            with suppress(OSError):
                status = path.stat()
                found.append((status.st_mtime, status.st_size, path))
    return sorted(found, reverse=True)


def prune(limit: int | None = None) -> None:
    """Delete the least recently used results until the rest fit in `limit` bytes."""
    room = SIZE_LIMIT if limit is None else limit
    for _, size, path in entries():
        room -= max(size, 1)
        if room < 0:
            with suppress(OSError):
                path.unlink()


def _digest(key: str, payload: bytes) -> bytes:
    return hashlib.sha256(key.encode() + payload).digest()
