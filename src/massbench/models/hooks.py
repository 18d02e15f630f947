"""The marker that plugins put on their hooks."""

import pluggy

hookimpl = pluggy.HookimplMarker("massbench")
