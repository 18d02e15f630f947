"""Download tables and editions."""

import re
from collections.abc import Iterable, Sequence

import pandas as pd

from massbench.api.arguments import as_list
from massbench.data.catalogue import Entry, edition_entries, table_entries
from massbench.data.store import locate, source_path
from massbench.discovery.choosing import find
from massbench.progress import log


def fetch(names: str | int | Sequence[str | int] | None = None) -> pd.DataFrame:
    """Download the named tables and editions, or all of them, going on past any failure.

    Returns a row for each, with `name`, `status` and `note`. The status is `downloaded`,
    `cached`, `bundled`, `unreachable` or `failed`.
    """
    entries = table_entries() | edition_entries()
    asked = [str(name) for name in as_list(names)]
    chosen = [find("table", f"ame{n}" if n.isdecimal() else n, entries) for n in asked]
    return _download(chosen or [entry for entry in entries.values() if entry.download])


def fetch_for_run(typed: Iterable[object], every_table: bool) -> None:
    """Download whatever is named anywhere in these options. A failure stops nothing."""
    text = " ".join(str(option) for option in typed if isinstance(option, str | int))
    words = re.findall(r"[\w-]+", text.lower())
    names = [*words, *(f"ame{word}" for word in words), *(table_entries() if every_table else ())]
    entries = table_entries() | edition_entries()
    result = _download([entries[name] for name in names if name in entries])
    unreachable = result[result["status"] == "unreachable"]
    if len(unreachable):
        log.warning(
            "no network (%s): going on with the tables at hand", unreachable["note"].iloc[0]
        )
    for row in result[result["status"] == "failed"].itertuples():
        log.warning("could not download %s: %s", row.name, row.note)


def _download(entries: Iterable[Entry]) -> pd.DataFrame:
    from massbench.data.download import UnreachableError, download_all

    rows, missing = {}, {}
    for entry in entries:
        if entry.download is None:
            rows[entry.name] = ("bundled", "comes with massbench")
            continue
        rows[entry.name] = ("cached", str(source_path(entry.download)))
        if locate(entry).remedy:
            missing[entry.name] = entry.download
    for name, error in zip(missing, download_all(list(missing.values())), strict=True):
        status = "unreachable" if isinstance(error, UnreachableError) else "failed"
        rows[name] = (status, str(error)) if error else ("downloaded", rows[name][1])
    return pd.DataFrame([(n, *row) for n, row in rows.items()], columns=["name", "status", "note"])
