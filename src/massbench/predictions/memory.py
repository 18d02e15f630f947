"""What a predictor has answered before, kept so that it need not be fitted again."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from massbench.physics.arrays import Floats, Ints
from massbench.running import cache
from massbench.running.cache import Arrays

LARGEST = 6_000_000
"""A result of more numbers than this is not kept, since it would crowd out all others."""


@dataclass
class Memory:
    """Results under one key of the cache. With no key, nothing is written to disk."""

    key: str | None
    was_read: bool = False
    """Whether a result has come from the disk."""
    _tables: dict[str, Arrays] = field(default_factory=dict)

    def recall(self, compute: Callable[[], Arrays], *inputs: object) -> Arrays:
        """The result stored for these inputs, which are told apart by `repr`, or a new one."""
        result = self._load(inputs)
        if result is None:
            result = compute()
            self._store(inputs, result)
        return result

    def look_up(self, name: str, keys: Ints, compute: Callable[[Ints], Floats]) -> Floats:
        """A value for each key, from a table that grows: `compute` gets the keys that it lacks."""
        if name not in self._tables:
            empty: Arrays = {"keys": np.empty(0, np.int64), "values": np.empty(0)}
            self._tables[name] = self._load((name,)) or empty
        table = self._tables[name]
        rows = np.searchsorted(table["keys"], keys)
        new = np.unique(keys[np.append(table["keys"], -1)[rows] != keys])
        if len(new):
            places = np.searchsorted(table["keys"], new)
            added = {"keys": new, "values": compute(new)}
            table = {part: np.insert(table[part], places, added[part]) for part in added}
            self._tables[name] = table
            self._store((name,), table)
            rows = np.searchsorted(table["keys"], keys)
        return np.asarray(table["values"][rows])

    def _load(self, inputs: tuple[object, ...]) -> Arrays | None:
        stored = cache.load(self._entry(inputs)) if self.key else None
        self.was_read |= stored is not None
        return stored

    def _store(self, inputs: tuple[object, ...], arrays: Arrays) -> None:
        if self.key and sum(array.size for array in arrays.values()) <= LARGEST:
            cache.store(self._entry(inputs), arrays)

    def _entry(self, inputs: tuple[object, ...]) -> str:
        return hashlib.sha256(repr((self.key, inputs)).encode()).hexdigest()
