"""The result cache and the worker processes."""
