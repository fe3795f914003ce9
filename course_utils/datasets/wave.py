"""A made-up table with one feature and a known truth, so that a whole model fits in a picture."""

import numpy as np

# Evenly spaced rows across the table's range, for drawing a model as a curve.
GRID = np.linspace(0, 6, 150)[:, None]


def true_wave(X: np.ndarray) -> np.ndarray:
    """What the target would be with no noise."""
    return np.sin(X[:, 0])


def noisy_wave(
    n_rows: int = 60, noise: float = 0.25, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """(X, y) with x between 0 and 6, in order, and y = sin(x) plus noise of that spread."""
    rng = np.random.default_rng(seed)
    X = np.sort(rng.uniform(0, 6, n_rows))[:, None]
    return X, true_wave(X) + rng.normal(0, noise, n_rows)
