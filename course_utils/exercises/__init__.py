"""Checks, hints and solutions: one module for each lesson, on a few shared ones."""
