"""Which format a file is in: those that are read, and those that are only named."""

from __future__ import annotations

import io
import json
import re
import warnings
import zipfile
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from massbench.data.reading.input import Input
from massbench.data.reading.notation.marks import is_nuclide
from massbench.data.reading.notation.names import names_nuclides
from massbench.data.reading.sheets.delimited import split_sheet
from massbench.data.reading.sheets.fields import looks_like_row
from massbench.data.reading.sheets.files import (
    MAX_ROWS,
    decode,
    plain,
    read_bytes,
    require_size,
    split_lines,
)
from massbench.data.reading.sheets.fixed_width import fixed_sheet, recognise
from massbench.data.reading.sheets.sheet import Sheet
from massbench.errors import InputError, describe, unknown

if TYPE_CHECKING:
    import pandas as pd

_SAVE = "save it as CSV or xlsx"
_RECORDS = "save its rows as CSV, or as JSON records"
_EXPORT = "write its table as CSV, with pandas.{}(...).to_csv(...)"
_BINARY = {
    rb"\x89HDF": f"an HDF5 file: {_EXPORT.format('read_hdf')} or h5py",
    rb"PAR1": f"a Parquet file: {_EXPORT.format('read_parquet')}",
    rb"ARROW1": f"a Feather file: {_EXPORT.format('read_feather')}",
    rb"SQLite format": f"an SQLite database: {_EXPORT.format('read_sql')}",
    rb"\x80[\x02-\x05]": "a Python pickle: write its table as CSV",
    rb"\x93NUMPY|PK\x03\x04.{26}\w+\.npy": "a NumPy file: write it as text, with numpy.savetxt",
    rb"root\x00": "a ROOT file: write its table as CSV",
    rb"MATLAB \d": "a MATLAB file: write its table as CSV",
    rb"SIMPLE  =": "a FITS file: write its table as CSV",
    rb"%PDF": "a PDF: copy its table, with the header, into a text file",
    rb"\xd0\xcf\x11\xe0": f"an old or encrypted Office file: {_SAVE}",
    rb"PK.{28}mimetype": f"an OpenDocument file: {_SAVE}",
    rb"PK\x03\x04.*word/": "a Word document: copy its table, with the header, into a text file",
    rb"PK\x03\x04": "a zip archive, and not a text file: unpack it",
    rb"BZh\d|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc|.{257}ustar": "an archive other than gzip: unpack it",
}
_MARKUP = {
    r"(?i)\s*<(?:!doctype html|html|table)": f"a web page: {_EXPORT.format('read_html')}",
    r"\s*<(?:\?xml|\w+[ >][^\n]*\s*<)": f"XML: {_EXPORT.format('read_xml')}",
    r"\{\\rtf": "rich text: save it as plain text",
    r"(?:.*\n){0,20}?\[\[\w+\]\]": f"TOML: {_RECORDS}",
}
_YAML = re.compile(r"""[ -]*\{?["']?[\w-]+["']?:(?:\s|$)|---\s*$|\.\.\.\s*$| *- \S""")
_JSON = re.compile(r'(?:\s*+(?://|#|```).*\n){0,20}\s*+(?=\[\s*(?:\{|\[\s*[-\d"])|\{\s*")')


@dataclass(frozen=True)
class Text:
    """A file's lines, before they are cut into cells."""

    source: Input
    lines: list[str]
    form: str = ""
    """What they came from, if not from text."""

    def sheet(self) -> Sheet:
        """The table among them."""
        source, layout = self.source, self.source.layout
        known = layout.format or recognise(self.lines)
        if not known:
            self.refuse_markup()
            return split_sheet(source, self.lines, self.form)
        if layout.columns:
            raise source.error(f"it is in the {known.upper()} layout, whose columns are fixed")
        if known != "ripl" and not (source.measurements or layout.format):
            raise source.error(
                f"it is in the {known.upper()} layout, so it holds measurements and is not scored"
                f" as a model. If it does hold a model's masses, use {source.typed(format=known)}"
            )
        return fixed_sheet(source, self.lines, known)

    def refuse_markup(self) -> None:
        """Refuse text that is no table, by the name of its format."""
        head = [line[:200] for line in self.lines[:100] if line.strip() and line[0] != "#"]
        for signature, what in _MARKUP.items():
            if re.match(signature, "\n".join(head)):
                raise self.source.error(f"it is {what}")
        # A table may have keys and values above it, but then has rows.
        if len(head) > 1 and all(map(_YAML.match, head)):
            raise self.source.error(f"it is YAML: {_RECORDS}")


def open_file(source: Input) -> Text | Sheet:
    """A file's lines or, where its format has cells of its own, those."""
    data = read_bytes(source)
    if data.startswith(b"PK") and b"xl/workbook.xml" in data:
        return _workbook(replace(source, place="row"), data)
    for signature, what in _BINARY.items():
        if re.match(signature, data, re.DOTALL):
            raise source.error(f"it is {what}")
    text = plain(decode(data))
    if "\0" in text:
        raise source.error("not a text file, gzip or xlsx: write its table as CSV")
    if found := _JSON.match(text):
        return _records(replace(source, place="record"), text[found.end() :].rstrip("` \r\n"))
    return Text(source, split_lines(source, text))


def frame_sheet(source: Input, frame: pd.DataFrame, first: int = 0) -> Sheet:
    """A DataFrame's cells. An index that has a name, or holds text, counts as columns."""
    if frame.empty:
        raise source.error("it has no rows")
    if len(frame) > MAX_ROWS:
        raise source.error(f"longer than the limit of {MAX_ROWS} rows: keep one for each nuclide")
    labels = [name for name in frame.index.names if name not in frame.columns]
    if any(labels) or (labels and isinstance(frame.index[0], str | tuple)):
        frame = frame.reset_index(allow_duplicates=True, names=[n or "" for n in frame.index.names])
    names = [
        "" if isinstance(name, int) else plain(" ".join(map(str, np.atleast_1d(name))))
        for name in frame.columns.tolist()
    ]
    cells = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    rows = [[plain(str(cell)) for cell in row] for row in cells]
    return Sheet(source, names, rows, range(first, first + len(rows)))


def _workbook(source: Input, data: bytes) -> Text:
    """One sheet as lines, since it may have a title, units and a footer as any text may."""
    import pandas as pd

    try:
        require_size(source, sum(f.file_size for f in zipfile.ZipFile(io.BytesIO(data)).filelist))
        with warnings.catch_warnings(action="ignore"):  # of styles that the library passes over
            tabs = pd.read_excel(io.BytesIO(data), None, header=None, dtype=str, na_filter=False)
    except InputError:
        raise
    except Exception as error:
        raise source.error(f"a damaged xlsx file ({describe(error)}): {_SAVE} again") from None
    tabs = {name: tab for name, tab in tabs.items() if not tab.empty}
    if not source.layout.sheet:
        # A sheet of notes has no rows of nuclides.
        tabs = {name: tab for name, tab in tabs.items() if _has_rows(tab)} or tabs
    wanted = source.layout.sheet or next(iter(tabs), "")
    if len(tabs) > 1 and not source.layout.sheet:
        ways = source.choices({"sheet": name} for name in list(tabs)[:5])
        raise source.error(f"it has {len(tabs)} sheets: choose one, as in {ways}")
    if wanted not in tabs:
        raise source.error(str(unknown("sheet", wanted, tabs)) if tabs else "the file is empty")
    text = tabs[wanted].replace(r"\s+", " ", regex=True).to_csv(sep="\t", header=False, index=False)
    return Text(source, split_lines(source, plain(text)), f"sheet {wanted!r}")


def _has_rows(tab: pd.DataFrame) -> bool:
    return any(map(looks_like_row, tab.head(100).fillna("").to_numpy().tolist()))


def _records(source: Input, text: str) -> Sheet:
    """JSON: records in a list, a line or a nuclide's name each, or a list for each column."""
    import pandas as pd

    if text.count("{") > MAX_ROWS:
        raise source.error(f"more than the limit of {MAX_ROWS} records: keep one for each nuclide")
    try:
        lines = re.match(r"\s*\{.*\}\s*\n\s*\{", text)
        content = json.loads(
            "[" + re.sub(r"\}\s*\n(?=\s*\{)", "},\n", text) + "]" if lines else text
        )
        content = _unwrapped(content) if isinstance(content, dict) else content
        frame = pd.json_normalize(content) if _are_records(content) else pd.DataFrame(content)
    except (ValueError, TypeError, RecursionError) as error:
        raise source.error(
            f'JSON, but not one list of records such as [{{"nuclide": "132Sn", "ME": -76.5}}]:'
            f" {describe(error)}"
        ) from None
    return replace(frame_sheet(source, frame, first=1), notes=["JSON"])


def _unwrapped(content: dict[str, Any]) -> Any:
    """The records in an object, in any shape that pandas writes, or else its columns."""
    values = list(content.values())
    if len(lists := list(filter(_are_records, values))) == 1:
        return lists[0]
    if content.keys() >= {"columns", "data"}:
        return [dict(zip(content["columns"], row, strict=True)) for row in content["data"]]
    if _are_records(values) and all(is_nuclide(key, marked=True) for key in content):
        return [{"nuclide": name} | record for name, record in content.items()]
    if _are_records(values) and names_nuclides(values[0]):
        return values
    return content if any(isinstance(each, list | dict) for each in values) else [content]


def _are_records(content: object) -> bool:
    return isinstance(content, list) and {type(each) for each in content} == {dict}
