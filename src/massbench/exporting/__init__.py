"""Masses in the files of other codes. Each format is a plugin."""
