"""The one reader of mass files, for the built-in tables and users' own alike.

`reader` runs three stages: `sheets` cuts a file into cells, `columns` finds what each column
holds, and `rows` decides which rows count.
"""

from massbench.data.reading.layout import LAYOUT_KEYS, TABLE_KEYS, Layout
from massbench.data.reading.nuclide_lists import read_nuclides
from massbench.data.reading.reader import read_masses
from massbench.data.reading.rows.reading import Reading

__all__ = ["LAYOUT_KEYS", "TABLE_KEYS", "Layout", "Reading", "read_masses", "read_nuclides"]
