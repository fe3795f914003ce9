"""Figures with sliders: one module each, all built on `live.Explorer`."""
