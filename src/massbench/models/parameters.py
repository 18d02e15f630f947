"""A component's parameters: the keywords of its `fit`, set as `name:key=value`."""

import ast
import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from massbench.errors import InputError, require_within, unknown
from massbench.models.interfaces import Component

C = TypeVar("C", bound=Component)
_WORDS = {"true": True, "false": False, "none": None}
_TYPES = {bool: "true or false", int: "a whole number", float: "a number"}


def defaults(function: Callable[..., Any]) -> dict[str, Any]:
    """The parameters that follow a function's first two, with their defaults."""
    parameters = list(inspect.signature(function).parameters.values())[2:]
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
    """The component with these parameters set, under a name that shows them."""
    if not options:
        return component
    known = defaults(component.fit)
    values = {}
    for key, text in options.items():
        if key not in known:
            raise unknown(f"parameter of {component.name}", key, known)
        values[key] = _value(component, key, text, known[key])
    settings = ",".join(f"{key}={text}" for key, text in options.items())
    return replace(
        component,
        name=f"{component.name}:{settings}",
        fit=partial(component.fit, **values),
        fingerprint=component.fingerprint and f"{component.fingerprint} {sorted(values.items())}",
    )


def _value(component: Component, key: str, text: str, default: Any) -> Any:
    value: Any = text if isinstance(default, str) else literal(text)
    kind = type(default)
    if kind in _TYPES:
        fits = type(value) is kind or (kind is float and type(value) is int)
        if not (fits and math.isfinite(value)):
            raise InputError(
                f"{component.name}: {key} must be {_TYPES[kind]}, not {text!r} "
                f"(the default is {default})"
            )
        value = kind(value)
    if key in component.limits:
        require_within(f"{component.name}: {key}", value, *component.limits[key])
    return value
