"""The errors that users are meant to read, and the pieces of their messages."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from traceback import walk_tb

SHOWN = 5
"""How many items a message names before it counts the rest."""


class MassbenchError(Exception):
    """Something failed for a known cause. The CLI prints the message and exits with 1."""


class InputError(MassbenchError, ValueError):
    """Wrong usage or input. The CLI prints the message and exits with 2."""


class UnavailableError(MassbenchError):
    """A table or edition has not been downloaded."""


class PluginError(MassbenchError):
    """A plugin broke its contract."""


def unknown(kind: str, name: str, choices: Iterable[str]) -> InputError:
    """The error for a name that is none of `choices`, with the nearest of them.

    Parameters
    ----------
    kind : str
        What was asked for, such as ``model``.
    name : str
        What the user typed.
    choices : iterable of str
        The valid names.

    Returns
    -------
    InputError
        For the caller to raise.
    """
    known = list(choices)
    if not known:
        return InputError(f"unknown {kind} {name!r}: there are none")
    nearest = max(known, key=lambda choice: _likeness(name, choice))
    others = f" (choices: {', '.join(known)})" if 1 < len(known) <= 12 else ""
    return InputError(f"unknown {kind} {name!r}: the nearest is {nearest!r}{others}")


def _likeness(typed: str, choice: str) -> float:
    # The second term ignores order, so that swapped characters count for little.
    matcher = SequenceMatcher(None, typed.lower(), choice.lower())
    return matcher.ratio() + matcher.quick_ratio()


def require_within(name: str, value: float, low: float, high: float) -> None:
    """Refuse a number outside its range, naming the nearest inside it.

    Parameters
    ----------
    name : str
        What the message calls it.
    value : float
        The number.
    low, high : float
        The least and greatest that are allowed.

    Raises
    ------
    InputError
        If it is outside.
    """
    if not low <= value <= high:
        raise InputError(
            f"{name} must be from {low:g} to {high:g}, not {value:g}: "
            f"the nearest valid value is {min(max(low, value), high):g}"
        )


def listed(items: Sequence[str]) -> str:
    """The first few items, and how many follow."""
    rest = f" and {len(items) - SHOWN} more" if len(items) > SHOWN else ""
    return ", ".join(items[:SHOWN]) + rest


def counted(count: int, noun: str, plural: str = "") -> str:
    """Such as `1 row` or `2 rows`."""
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def describe(error: BaseException) -> str:
    """An exception's cause, on one line."""
    text = " ".join(str(error).split("Stack trace:")[0].split())
    if isinstance(error, MassbenchError):
        return text
    return f"{type(error).__name__}: {text}".removesuffix(": ")


def blame(error: BaseException) -> str:
    """The same, with the line of the plugin's file at which it arose."""
    # A module's own name for its file outlasts the journey to a worker; its code's does not.
    places = [
        (Path(frame.f_globals.get("__file__") or frame.f_code.co_filename), line)
        for frame, line in walk_tb(error.__traceback__)
    ]
    inside = [i for i, (file, _) in enumerate(places) if Path(__file__).parent in file.parents]
    called = places[inside[-1] + 1 :] if inside else []
    own = [line for file, line in called if file == called[0][0]]
    if isinstance(error, MassbenchError) or not own:
        return describe(error)
    return f"{describe(error)} ({called[0][0].name}, line {own[-1]})"
