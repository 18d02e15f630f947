"""Download tables and editions."""

import re
from collections.abc import Iterable, Sequence

import pandas as pd

from massbench.api.arguments import as_list
from massbench.data.catalogue import Entry, edition_entries, table_entries
from massbench.data.datasets import DataSpec
from massbench.data.store import locate, source_path
from massbench.discovery.choosing import find
from massbench.models.interfaces import Component
from massbench.options import parse_options
from massbench.progress import log


def fetch(names: str | int | Sequence[str | int] | None = None) -> pd.DataFrame:
    """Download tables and editions into the cache, going on past any failure.

    Parameters
    ----------
    names : str, int or a list of those, optional
        Tables by name, and editions by name or year. By default, every download.

    Returns
    -------
    DataFrame
        A row for each, with `name`, `status` and `note`. The status is ``downloaded``,
        ``cached``, ``bundled``, ``unreachable`` or ``failed``.

    Examples
    --------
    >>> import massbench
    >>> massbench.fetch("dz28").status.item()
    'bundled'
    """
    entries = table_entries() | edition_entries()
    asked = [str(name) for name in as_list(names)]
    chosen = [find("table", f"ame{n}" if n.isdecimal() else n, entries) for n in asked]
    return _download(chosen or [entry for entry in entries.values() if entry.download])


def fetch_for_run(
    components: Iterable[str | Component | None],
    data: Iterable[DataSpec | None] = (),
    *,
    every_table: bool = False,
) -> None:
    """Download what a run needs. A failure is reported, and stops nothing.

    `components` are its models and learners as typed, and `data` its measurements or splits.
    """
    tables = [name for spec in components if isinstance(spec, str) for name in _models_in(spec)]
    editions = [name for spec in data if isinstance(spec, str | int) for name in _editions_in(spec)]
    entries = table_entries() | edition_entries()
    names = [*(table_entries() if every_table else ()), *tables, *editions]
    result = _download([entries[name] for name in names if name in entries])
    unreachable = result[result["status"] == "unreachable"]
    if len(unreachable):
        log.warning(
            "no network (%s): going on with the tables at hand", unreachable["note"].iloc[0]
        )
    for row in result[result["status"] == "failed"].itertuples():
        log.warning("could not download %s: %s", row.name, row.note)


def _models_in(spec: str) -> list[str]:
    """The name in `name:key=value,...`, and those of its `members`."""
    name, _, options = spec.lower().partition(":")
    members = parse_options(options).get("members", "").split("+") if "members" in options else []
    return [word.strip() for word in (name, *members)]


def _editions_in(spec: str | int) -> list[str]:
    """The entry that each part of `2020+new.csv:2026` would name, if it were an edition."""
    return [
        f"ame{part.strip().removeprefix('ame')}" for part in re.split("[:+]", str(spec).lower())
    ]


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
