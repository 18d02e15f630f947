"""Figures for print. They are built without pyplot, so that they leave its state alone."""
