"""All that a result depends on besides its inputs: our source, and the libraries."""

import hashlib
import platform
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from importlib.resources import files
from pathlib import Path

_PACKAGES = ("massbench", "massbench_plugins", "massbench_tables")
_LIBRARIES = ("massbench", "numpy", "pandas", "scikit-learn", "scipy", "xgboost")


@cache
def versions() -> dict[str, str]:
    """The versions of Python and the numerical libraries, and a checksum of our own source."""
    digest = hashlib.sha256()
    for package in _PACKAGES:
        root = Path(str(files(package)))
        for path in sorted([*root.rglob("*.py"), *root.glob("*.toml")]):
            digest.update(path.relative_to(root).as_posix().encode() + path.read_bytes())
    found = {name: _version(name) for name in _LIBRARIES}
    return found | {"python": platform.python_version(), "source": digest.hexdigest()}


def _version(name: str) -> str:
    try:
        return version(name)
    except PackageNotFoundError:  # xgboost also comes as xgboost-cpu
        return version(f"{name}-cpu")
