"""A new plugin project, ready to install."""

import json
import re
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from string import Template

from massbench.discovery.choosing import find
from massbench.discovery.registry import discover
from massbench.errors import InputError


def new(kind: str, name: str, parent: str | Path = ".") -> Path:
    """Start a plugin package, with a working example and its tests.

    Parameters
    ----------
    kind : {"model", "learner"}
        What it provides.
    name : str
        Its name, and that of the new folder.
    parent : str or Path, default "."
        Where to make that folder.

    Returns
    -------
    Path
        The new folder.
    """
    kind = find("kind", kind, {"model": "model", "learner": "learner"})
    if not re.fullmatch(r"[A-Za-z]([A-Za-z0-9_-]*[A-Za-z0-9])?", name):
        nearest = re.sub(r"[^A-Za-z0-9_]+", "-", name).lstrip("-_0123456789").rstrip("-_")
        raise InputError(
            f"{name!r} cannot name a package: use letters, digits, - and _, starting with a "
            f"letter, such as {nearest or f'my-{kind}'!r}"
        )
    if discover().is_taken(kind, name):
        raise InputError(f"the {kind} name {name!r} is taken: try 'my-{name}'")
    folder = Path(parent) / name
    if folder.exists():
        raise InputError(f"{folder} exists: choose another name, or move it away")

    module = f"massbench_{kind}_{name.lower().replace('-', '_')}"
    values = {"kind": kind, "name": name, "module": module, "source": _own_source()}
    templates = {name: name for name in ("pyproject.toml", "tox.ini", "README.md")}
    templates |= {f"{module}.py": f"{kind}.py", f"tests/test_{kind}.py": f"test_{kind}.py"}
    (folder / "tests").mkdir(parents=True)
    for target, template in templates.items():
        text = (files("massbench.api") / "templates" / f"{template}.tmpl").read_text("utf-8")
        (folder / target).write_text(Template(text).substitute(values), "utf-8")
    return folder


def _own_source() -> str:
    """The requirement that installs this massbench again, by pip's record of where it came from."""
    record = json.loads(distribution("massbench").read_text("direct_url.json") or "null")
    if record is None:
        return "massbench"
    url = record["url"]
    if vcs := record.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    return f"massbench @ {url}"
