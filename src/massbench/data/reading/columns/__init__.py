"""The second stage: what each column of a sheet holds."""
