"""What is being read, and how to tell its user what is wrong with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from massbench.data.reading.layout import IDENTITIES, QUANTITIES, Layout
from massbench.errors import InputError

SHOWN = 5
"""How many lines a message names before it counts the rest."""


@dataclass(frozen=True)
class Source:
    """A file or DataFrame, with what its user has stated about it."""

    path: str | None
    layout: Layout

    @property
    def label(self) -> str:
        """What messages call it."""
        return self.path or "the DataFrame"

    def error(self, problem: str) -> InputError:
        """A refusal that names the file."""
        return InputError(f"{self.label}: {problem}")

    def typed(self, **options: Any) -> str:
        """What to type to read it with these options too."""
        for group in (IDENTITIES, QUANTITIES):
            if options.keys() & group:
                options = dict.fromkeys(group) | options
        layout = replace(self.layout, **options)
        return f"{self.path}:{layout}" if self.path else f"the options {layout}"

    def places(self, numbers: Sequence[int]) -> str:
        """Such as `lines 4, 9`. A DataFrame has rows, counted from 0."""
        word = ("line" if self.path else "row") + "s" * (len(numbers) > 1)
        return f"{word} {listed([str(number) for number in numbers])}"

    def bad_rows(self, faults: Mapping[int, str], advice: str = "") -> InputError:
        """A refusal that gives the fault of each line."""
        shown = [f"{self.places([line])}: {faults[line]}" for line in sorted(faults)[:SHOWN]]
        if len(faults) > SHOWN:
            shown.append(f"and {counted(len(faults) - SHOWN, 'more row')}")
        return self.error("; ".join(shown) + (f". {advice}" if advice else ""))


def listed(items: Sequence[str]) -> str:
    """The first few items, and how many follow."""
    rest = f" and {len(items) - SHOWN} more" if len(items) > SHOWN else ""
    return ", ".join(items[:SHOWN]) + rest


def counted(count: int, noun: str, plural: str = "") -> str:
    """Such as `1 row` or `2 rows`."""
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def quoted(text: str) -> str:
    """Text from a file, short and safe enough for a message."""
    text = " ".join(text.split())
    return repr(text if len(text) <= 50 else text[:47] + "...")
