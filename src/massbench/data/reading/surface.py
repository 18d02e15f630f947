from massbench.data.surface import *  # noqa
