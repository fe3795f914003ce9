"""Matplotlib drawings: each takes an Axes, returns its artists and knows no widgets."""
