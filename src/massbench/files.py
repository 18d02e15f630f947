"""Writing files so that nobody sees half of one, and nothing of the user's is lost.

A run, which is one command or one call of the API, reserves each output before it starts work,
and the readers note each input. Whichever comes second finds a clash, before anything is written.
"""

import os
import shutil
import stat
import sys
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from massbench.errors import InputError, MassbenchError

Content: TypeAlias = str | bytes | Iterable[str] | Iterable[bytes]
_Identity: TypeAlias = tuple[int, int] | Path
"""What all names of a file share: its device and inode, or its real path if it is yet to be."""


@dataclass
class _Run:
    inputs: set[_Identity] = field(default_factory=set)
    outputs: dict[_Identity, Path] = field(default_factory=dict)
    folders: set[Path] = field(default_factory=set)
    """Those that the outputs lie in."""


_current: ContextVar[_Run] = ContextVar("run")


@contextmanager
def one_run() -> Iterator[None]:
    """Hold the outputs of a block or function against its inputs. An inner run joins the outer."""
    token = _current.set(_current.get(_Run()))
    try:
        yield
    finally:
        _current.reset(token)


def note_input(file: str | Path | int) -> None:
    """Keep this run from overwriting a file that it reads, given by its path or descriptor."""
    run = _current.get(_Run())
    if identity := _regular_file(file):
        if identity in run.outputs:
            raise _is_input(run.outputs[identity])
        run.inputs.add(identity)


@dataclass(frozen=True)
class Output:
    """A place that this run may write to."""

    path: Path
    is_stream: bool = False
    """True for a pipe or a device, which is written into and not replaced."""

    def write(self, content: Content) -> None:
        """Write text as UTF-8, or bytes, whole or piece by piece."""
        pieces = [content] if isinstance(content, str | bytes) else content
        data = (p.encode(errors="backslashreplace") if isinstance(p, str) else p for p in pieces)
        try:
            if not self.is_stream:
                write_atomically(self.path.resolve(), data)
            elif is_standard_output(self.path):
                sys.stdout.flush()
                sys.stdout.buffer.writelines(data)
                sys.stdout.flush()
            else:
                with self.path.open("ab") as stream:
                    stream.writelines(data)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise MassbenchError(f"cannot write {self.path}: {error.strerror or error}") from error


def is_standard_output(path: Path) -> bool:
    """Whether the path is `-`, `/dev/stdout` or another name for that."""
    return _descriptor(path) == "1"


def reserve(out: str | Path, force: bool, suffixes: Sequence[str] = ()) -> Output:
    """Claim an output, once. Only `force` overwrites, and never an input or another output.

    A file must end in one of `suffixes`, if there are any; a stream may have any name.
    """
    path, run = Path(out).expanduser(), _current.get(_Run())
    if _is_stream(path):
        return Output(path, is_stream=True)
    if (real := path.resolve()).is_dir():
        raise InputError(f"{path} is a folder: name a file")
    if suffixes and path.suffix.lower() not in suffixes:
        example = f"{path.stem}{suffixes[0]}"
        raise InputError(f"{path} must end in {' or '.join(suffixes)}, as in {example}")

    identity = _regular_file(real) or real
    if identity in run.inputs:
        raise _is_input(path)
    new_folders = set() if real.parent in run.folders else set(real.parents)
    taken = identity in run.outputs or identity == _printed_file()
    if taken or real in run.folders or new_folders & run.outputs.keys():
        raise InputError(f"{path} is needed for two outputs: give each a name of its own")
    if real.exists() and not force:
        raise InputError(f"{path} exists: choose another name, or add --force to overwrite it")
    folder = next(parent for parent in real.parents if parent.exists())
    if not os.access(folder, os.W_OK):
        raise InputError(f"cannot write {path}: the folder {folder} is read-only")
    run.outputs[identity] = path
    run.folders |= new_folders
    return Output(path)


def reserve_folder(out: str | Path, names: Iterable[str], force: bool) -> dict[str, Output]:
    """Claim these files in a folder, which is made when the first is written."""
    folder = Path(out).expanduser()
    if _descriptor(folder) or (folder.exists() and not folder.is_dir()):
        raise InputError(f"{folder} is a file: name a folder")
    return {name: reserve(folder / name, force) for name in names}


def write_atomically(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Write under a temporary name in the same folder, then move into place."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("wb") as file:
            with suppress(OSError):
                shutil.copymode(path, draft)
            file.writelines([content] if isinstance(content, bytes) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _is_stream(path: Path) -> bool:
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        mode = stat.S_IFREG
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    return bool(_descriptor(path)) or not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))


def _is_input(path: Path) -> InputError:
    return InputError(f"{path} is an input of this run, so it is never changed: write elsewhere")


def _regular_file(file: str | Path | int) -> _Identity | None:
    try:
        status = os.stat(file)  # noqa: PTH116 - it may be a descriptor
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _printed_file() -> _Identity | None:
    """The file that the shell sends standard output to, if it does."""
    try:
        return _regular_file(sys.stdout.fileno())
    except (AttributeError, OSError, ValueError):
        return None


def _descriptor(path: Path) -> str | None:
    """The number of the open file that a path such as `/dev/stdout` stands for."""
    if path == Path("-"):
        return "1"
    for _ in range(40):  # the links that Linux follows
        if path.name.isdigit() and path.parent.resolve() == Path("/dev/fd").resolve():
            return path.name
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None
