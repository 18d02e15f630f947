"""Parameters: the keywords of a plugin's function, which users set as `name:key=value`."""

import ast
import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from enum import Enum
from functools import partial
from typing import Any, TypeVar

from massbench.errors import InputError, require_within, unknown
from massbench.models.interfaces import Component

C = TypeVar("C", bound=Component)
_WORDS = {"true": True, "false": False, "none": None}
_TYPES = {bool: "true or false", int: "a whole number", float: "a number"}


def defaults(function: Callable[..., Any], handed: int = 2) -> dict[str, Any]:
    """The parameters that follow those that a function is `handed`, with their defaults."""
    parameters = list(inspect.signature(function).parameters.values())[handed:]
    return {p.name: p.default for p in parameters if p.default is not p.empty}


def member_names(component: Component) -> list[str] | None:
    """The models named by a `members="a+b"` parameter, if there is one."""
    members = defaults(component.fit).get("members")
    return members.split("+") if isinstance(members, str) else None


def literal(text: str) -> Any:
    """A number, truth value, None or tuple if the text is one; else the text."""
    try:
        return _WORDS[text.lower()] if text.lower() in _WORDS else ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text


def configure(component: C, options: Mapping[str, str]) -> C:
    """The model or learner with these parameters set, under a name that shows them."""
    if not options:
        return component
    values = parameter_values(component.name, defaults(component.fit), component.limits, options)
    return replace(
        component,
        name=with_settings(component.name, options),
        title=component.title and f"{component.title} ({_settings(options)})",
        fit=partial(component.fit, **values),
        fingerprint=component.fingerprint and f"{component.fingerprint} {sorted(values.items())}",
    )


def with_settings(name: str, options: Mapping[str, str]) -> str:
    """`name:key=value,...`."""
    return f"{name}:{_settings(options)}"


def parameter_values(
    name: str,
    known: Mapping[str, Any],
    limits: Mapping[str, tuple[float, float]],
    options: Mapping[str, str],
) -> dict[str, Any]:
    """What the user typed, as values of the types of the `known` defaults and within `limits`."""
    values = {}
    for key, text in options.items():
        if key not in known:
            raise unknown(f"parameter of {name}", key, known)
        values[key] = _typed(f"{name}: {key}", text, known[key])
        if key in limits:
            if not isinstance(values[key], int | float):
                raise InputError(f"{name}: {key} must be a number, not {text!r}")
            require_within(f"{name}: {key}", values[key], *limits[key])
    return values


def _settings(options: Mapping[str, str]) -> str:
    return ",".join(f"{key}={text}" for key, text in options.items())


def _typed(label: str, text: str, default: Any) -> Any:
    if isinstance(default, Enum):
        choices = {str(member.value).lower(): member for member in type(default)}
        if text.lower() not in choices:
            raise unknown(label, text, choices)
        return choices[text.lower()]
    value: Any = text if isinstance(default, str) else literal(text)
    kind = type(default)
    if kind not in _TYPES:
        return value
    fits = type(value) is kind or (kind is float and type(value) is int)
    if not (fits and math.isfinite(value)):
        raise InputError(f"{label} must be {_TYPES[kind]}, not {text!r} (the default is {default})")
    return kind(value)
