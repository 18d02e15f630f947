"""The two reference pages, which are written from the code as the site is built."""

import inspect
from collections.abc import Iterator

import typer

import massbench
from massbench.cli import app


def fill_in(sphinx, page: str, source: list[str]) -> None:
    """Add the generated part to a reference page's introduction."""
    generators = {"reference/api": api, "reference/commands": commands}
    if page in generators:
        source[0] += "\n" + "\n\n".join(generators[page]())


def api() -> Iterator[str]:
    kinds = {"Functions": inspect.isfunction, "Classes": inspect.isclass}
    for heading, is_kind in kinds.items():
        yield f"## {heading}"
        for name in sorted(massbench.__all__):
            if is_kind(item := getattr(massbench, name)):
                kind = "class" if inspect.isclass(item) else "function"
                members = "\n   :members:" if inspect.isclass(item) else ""
                yield f"```{{eval-rst}}\n.. auto{kind}:: massbench.{name}{members}\n```"


def commands(context=None) -> Iterator[str]:
    context = context or typer.Context(typer.main.get_command(app), info_name="massbench")
    for name, command in getattr(context.command, "commands", {}).items():
        inner = typer.Context(command, context, name, terminal_width=88)
        yield f"## {inner.command_path}\n\n```text\n{command.get_help(inner)}\n```"
        yield from commands(inner)
