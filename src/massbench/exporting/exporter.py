"""What an export format provides, and what it is handed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from massbench.errors import PluginError


class ExportedMass(NamedTuple):
    """One mass to write.

    Attributes
    ----------
    z, n : int
        The nuclide.
    mass_excess : float
        Atomic, in MeV. Its size is below 9999.
    measured : bool
        Whether it is a measurement, and not the model's.
    origin : str
        The name of the measurements or the model, on one line: ``AME2020``, ``ws4 + gp``.
    """

    z: int
    n: int
    mass_excess: float
    measured: bool
    origin: str


class MassRecord(NamedTuple):
    """Where one mass stands in the user's own file.

    Attributes
    ----------
    z, n : int
        The nuclide. A second record of it is an isomer, and keeps its excitation energy.
    mass_excess : float
        The file's value in MeV, or NaN if it has none.
    spans : sequence of (int, int)
        The start and stop, in bytes from the top of the file, of each field to rewrite.
    """

    z: int
    n: int
    mass_excess: float
    spans: Sequence[tuple[int, int]]


@dataclass(frozen=True)
class Patch:
    """How to change the masses in a file that holds more than masses, and no other byte.

    Attributes
    ----------
    records : callable
        ``records(content)`` gives a `MassRecord` for each mass in the bytes of a file. It raises
        `InputError`, as in "line 3: expected ...", if they are not of this format.
    fields : callable
        ``fields(mass)`` gives the new text of each of a record's spans, for an `ExportedMass`.
    pattern : str
        For a code that keeps its masses in a folder, the files there, such as ``*.mass``.
    """

    records: Callable[[bytes], Iterable[MassRecord]]
    fields: Callable[[ExportedMass], Sequence[str]]
    pattern: str = ""


@dataclass(frozen=True)
class Exporter:
    r"""A format for `export`. It needs `write` or `patch`, and may have both.

    Attributes
    ----------
    name : str
        What users type.
    write : callable, optional
        ``write(masses)`` gives the text of a new file, for a list of `ExportedMass` in order of Z
        and N.
    patch : Patch, optional
        How to put the masses into a copy of the user's own file.
    description : str
        The format in a few words, such as "WinNet's winvn file".
    advice : str
        What users must do for their code to use the masses. ``{file}`` and ``{folder}`` stand for
        the file that was written and the folder that it is in.
    suffix : str
        The ending of the files of a Monte Carlo set, if there is no original to take it from.

    Examples
    --------
    >>> import massbench
    >>> def write(masses):
    ...     return "".join(f"{m.z} {m.n} {m.mass_excess:.3f}\n" for m in masses)
    >>> massbench.Exporter("plain", write).name
    'plain'
    """

    name: str
    write: Callable[[Sequence[ExportedMass]], str] | None = None
    patch: Patch | None = None
    description: str = ""
    advice: str = ""
    suffix: str = ".txt"

    def __post_init__(self) -> None:
        if not (callable(self.write) or isinstance(self.patch, Patch)):
            raise PluginError(f"the exporter {self.name} needs a function to write, or a Patch")
