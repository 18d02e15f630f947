"""What is being read, and how to tell its user what is wrong with it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from massbench.data.reading.layout import IDENTITIES, VALUES, Layout
from massbench.errors import SHOWN, InputError, counted, listed
from massbench.options import as_typed

STANDARD_INPUT = "-"


@dataclass(frozen=True)
class Input:
    """A file or DataFrame, with what its user has stated about it."""

    path: str | None
    layout: Layout
    measurements: bool = False
    """Whether it holds experimental values, and not a model's."""
    place: str = "line"
    """What its rows are counted in."""

    @property
    def label(self) -> str:
        """What messages call it."""
        return "standard input" if self.path == STANDARD_INPUT else self.path or "the DataFrame"

    def error(self, problem: str) -> InputError:
        """A refusal that names the file."""
        return InputError(f"{self.label}: {problem}")

    def typed(self, **options: Any) -> str:
        """What to type to read it with these options too."""
        for group in (IDENTITIES, VALUES):
            if options.keys() & group:
                options = dict.fromkeys(group) | options
        for key in options.keys() & {"ignore", "where", "omit", "footnotes"}:
            if earlier := getattr(self.layout, key):
                options[key] = f"{earlier}+{options[key]}"
        layout = replace(self.layout, **options)
        if self.path:
            return as_typed(f"{self.path}:{layout}")
        keywords = ", ".join(f"{key}={value!r}" for key, value in layout.options.items())
        return f"massbench.{'load_dataset' if self.measurements else 'table'}(frame, {keywords})"

    def choices(self, ways: Iterable[Mapping[str, Any]]) -> str:
        """What to type for each of several readings."""
        return " or ".join(self.typed(**way) for way in ways)

    def places(self, numbers: Sequence[int]) -> str:
        """Such as `lines 4, 9`."""
        return f"{self.place}{'s' if len(numbers) > 1 else ''} {listed(list(map(str, numbers)))}"

    def tally(self, numbers: Sequence[int], remark: str) -> list[str]:
        """For a summary, such as `2 rows with no value (lines 4, 9)`. Empty if there are none."""
        where = f" ({self.places(numbers)})" if len(numbers) <= 20 else ""
        return [f"{counted(len(numbers), 'row')} {remark}{where}"] if numbers else []

    def refuse(self, faults: Mapping[int, str], advice: str = "") -> None:
        """Raise an error that gives the fault of each line, if there is one."""
        shown = [f"{self.places([line])}: {faults[line]}" for line in sorted(faults)[:SHOWN]]
        if len(faults) > SHOWN:
            shown.append(f"and {counted(len(faults) - SHOWN, 'more row')}")
        if faults:
            raise self.error("; ".join(shown) + (f". {advice}" if advice else ""))


def quoted(text: str) -> str:
    """Text from a file, short and safe enough for a message."""
    text = " ".join(text.split())
    return repr(text if len(text) <= 50 else text[:47] + "...")
