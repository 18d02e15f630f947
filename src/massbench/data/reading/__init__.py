"""The one reader of mass files, for the built-in tables and users' own alike.

text -> splitting or formats -> sheet -> identity, columns -> guard -> masses
"""

from massbench.data.reading.layout import LAYOUT_KEYS, Layout
from massbench.data.reading.nuclide_lists import read_nuclides
from massbench.data.reading.reader import Reading, read_masses

__all__ = ["LAYOUT_KEYS", "Layout", "Reading", "read_masses", "read_nuclides"]
