"""The AME's editions, by year."""

from massbench.data.catalogue import Entry, edition_entries
from massbench.data.store import locate
from massbench.errors import InputError


def edition_entry(year: int) -> Entry:
    """The catalogue's entry for an AME year."""
    entries = {entry.edition: entry for entry in edition_entries().values()}
    if year not in entries:
        nearest = min(entries, key=lambda known: abs(known - year) % 2000)
        choices = ", ".join(map(str, entries))
        raise InputError(f"no AME edition {year}: the nearest is {nearest} (choices: {choices})")
    return entries[year]


def years_at_hand() -> list[int]:
    """The editions that are bundled or downloaded, oldest first."""
    return [entry.edition for entry in edition_entries().values() if locate(entry).source]
