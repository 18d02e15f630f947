"""The result cache. It can only save time: whatever goes wrong with it, the run goes on."""

import hashlib
import json
import os
import platform
import zlib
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
_ALIGNMENT = 16  # bytes

_used: dict[Path, int] = {}
"""The bytes in each folder of results, as far as this process knows."""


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
        identities.append(
            [(name, value) for name, value in vars(component).items() if name != "fit"]
        )
    everything = (versions(), platform.machine(), identities, inputs)
    return hashlib.sha256(repr(everything).encode()).hexdigest()


def load(key: str) -> Arrays | None:
    """The stored arrays, or None if they are missing or damaged."""
    path = results_folder() / f"{key}.result"
    try:
        with path.open("rb") as file:
            stored_checksum, heading = file.readline(), file.readline()
            data = np.fromfile(file, np.uint8)
    except OSError:
        return None
    if stored_checksum != _checksum(key, heading, data.data):
        return None
    with suppress(OSError):
        os.utime(path)  # the least recently used go first
    return {
        name: np.ndarray(shape, dtype, data, start)
        for name, dtype, shape, start in json.loads(heading)
    }


def store(key: str, arrays: Arrays) -> None:
    """Keep the arrays, if the disk allows: a checksum, a line that lists them, and their bytes.

    A warm run loads hundreds of results, and numpy's own archives take ten times as long to open.
    """
    contents, data = [], bytearray()
    for name, value in arrays.items():
        array = np.asarray(value)
        if array.dtype.hasobject:
            raise TypeError(f"{name} holds Python objects, which cannot be stored")
        contents.append((name, array.dtype.str, array.shape, len(data)))
        data += array.tobytes() + bytes(-array.nbytes % _ALIGNMENT)
    heading = f"{json.dumps(contents)}\n".encode()
    with suppress(OSError):
        content = _checksum(key, heading, memoryview(data)) + heading + data
        write_atomically(results_folder() / f"{key}.result", content)
        _make_room(len(content))


def entries() -> list[tuple[float, int, Path]]:
    """(last use, size, path) of each result, and of any draft left by a kill, newest first."""
    found = []
    with suppress(OSError):
        for path in [*results_folder().glob("*.result"), *results_folder().glob(".*.part")]:
            with suppress(OSError):
                status = path.stat()
                found.append((status.st_mtime, status.st_size, path))
    return sorted(found, reverse=True)


def prune(room: int) -> None:
    """Delete the least recently used results until the rest fit in `room` bytes."""
    for _, size, path in entries():
        room -= max(size, 1)
        if room < 0:
            with suppress(OSError):
                path.unlink()


def _make_room(added: int) -> None:
    """Keep within the limit, without listing the folder for every result."""
    folder = results_folder()
    _used[folder] = _used[folder] + added if folder in _used else _size()
    if _used[folder] > SIZE_LIMIT:
        prune(SIZE_LIMIT * 9 // 10)
        _used[folder] = _size()


def _size() -> int:
    return sum(size for _, size, _ in entries())


def _checksum(key: str, heading: bytes, data: memoryview) -> bytes:
    return b"%d\n" % zlib.crc32(data, zlib.crc32(key.encode() + heading))
