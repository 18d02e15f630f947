"""webnucleo's XML, which SkyNet and libnucnet read.

The parser only says where each <source> and <mass_excess> stands. Writing a tree out again would
change the comments and spacing, and take a hundred times as long for each file of a set.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from xml.parsers import expat

from massbench import ExportedMass, Exporter, InputError, MassRecord, Patch

_VALUES = {"z", "a", "source", "mass_excess"}


@dataclass
class _Element:
    """A <nuclide>, one of its <state>s, or one of their values."""

    name: str
    line: int
    start: int
    stop: int = 0
    text: list[str] = field(default_factory=list)
    values: dict[str, "_Element"] = field(default_factory=dict)
    states: list["_Element"] = field(default_factory=list)


def records(content: bytes) -> Iterator[MassRecord]:
    for nuclide in _nuclides(content):
        for state in nuclide.states or [nuclide]:
            try:
                z, a = (int("".join(nuclide.values[name].text)) for name in "za")
                mass = state.values["mass_excess"]
                excess = float("".join(mass.text))
            except (KeyError, ValueError):
                expected = "a number in each of <z>, <a> and <mass_excess>"
                raise InputError(f"line {state.line}: expected {expected}") from None
            source = state.values.get("source") or _Element("source", 0, mass.start, mass.start)
            yield MassRecord(z, a - z, excess, [(e.start, e.stop) for e in (source, mass)])


def _nuclides(content: bytes) -> list[_Element]:
    parser = expat.ParserCreate()
    path: list[str] = [""]
    nuclides: list[_Element] = []
    unclosed: list[_Element] = []

    def start(name: str, attributes: object) -> None:
        parent = path[-1]
        path.append(name)
        is_value = name in _VALUES and unclosed and parent == unclosed[-1].name
        is_state = name == "state" and unclosed
        if not (is_value or is_state or (name, parent) == ("nuclide", "nuclear_data")):
            return
        element = _Element(name, parser.CurrentLineNumber, parser.CurrentByteIndex)
        if not content.startswith(f"<{name}".encode(), element.start):
            raise InputError(f"line {element.line}: expected plain UTF-8, with no entities")
        if is_value:
            unclosed[-1].values[name] = element
            parser.CharacterDataHandler = element.text.append
        else:
            (unclosed[-1].states if is_state else nuclides).append(element)
        unclosed.append(element)

    def end(name: str) -> None:
        path.pop()
        if unclosed and unclosed[-1].name == name:
            element, here = unclosed.pop(), parser.CurrentByteIndex
            closing = content.startswith(f"</{name}".encode(), here)  # <source/> has no closing tag
            element.stop = content.index(b">", here) + 1 if closing else here
            parser.CharacterDataHandler = None

    parser.StartElementHandler, parser.EndElementHandler = start, end
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise InputError(f"line {error.lineno}: expected XML, but: {cause}") from None
    return nuclides


def fields(mass: ExportedMass) -> list[str]:
    # Character references hold in whichever encoding the file declares.
    origin = escape(mass.origin).encode("ascii", "xmlcharrefreplace").decode()
    return [f"<source>{origin}</source>", f"<mass_excess>{mass.mass_excess:z.6f}</mass_excess>"]


EXPORTER = Exporter(
    "webnucleo",
    patch=Patch(records, fields),
    description="webnucleo's XML file of nuclear data",
    advice="Give {file} to SkyNet or libnucnet in place of the original.",
)
