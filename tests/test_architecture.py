"""Imports run one way, and plugins use only the public API."""

import ast
from pathlib import Path

import massbench

ROOT = Path(__file__).parents[1]
LAYERS = ["errors", "options", "progress", "files", "physics", "data", "models", "running"]
LAYERS += ["scoring", "exporting", "discovery", "predictions", "analysis", "checks", "output"]
LAYERS += ["api", "paper", "cli", "__main__"]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, path
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_core_imports_only_from_earlier_layers():
    core = ROOT / "src" / "massbench"
    for path in set(core.rglob("*.py")) - {core / "__init__.py"}:
        layer = path.relative_to(core).parts[0].removesuffix(".py")
        for name in imports(path):
            package, _, rest = name.partition(".")
            assert package != "massbench_plugins", path
            if package == "massbench":
                # The public names reach up into the API, so only the CLI may use them.
                used = rest.partition(".")[0] if rest.partition(".")[0] in LAYERS else "cli"
                assert LAYERS.index(used) <= LAYERS.index(layer), f"{path} imports {name}"


def test_plugins_import_only_public_names():
    public = {"massbench", *(f"massbench.{name}" for name in massbench.__all__)}
    for path in (ROOT / "plugins").rglob("*.py"):
        used = {name for name in imports(path) if name.partition(".")[0] == "massbench"}
        assert used <= public, path


def test_only_the_downloader_imports_a_network_library():
    network = {"requests", "socket", "http", "httpx"}
    paths = [*(ROOT / "src").rglob("*.py"), *(ROOT / "plugins").rglob("*.py")]
    users = [p.name for p in paths if network & {name.partition(".")[0] for name in imports(p)}]
    assert users == ["download.py"]
