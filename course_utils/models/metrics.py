"""R², without the rounding faults of the plain formula."""

import numpy as np
from numpy.typing import ArrayLike

from .checks import check_column, check_weights


def unit_of(values: np.ndarray) -> float:
    """A power of two near the largest value. Dividing by it is exact and keeps squares in range."""
    return float(np.ldexp(1.0, np.frexp(max(values.max(), -values.min()))[1] - 1))


def r2_scores(y: np.ndarray, predictions: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """R² for each row of `predictions`. The weights are above 0."""
    if y.min() == y.max():
        return np.all(predictions == y, axis=1).astype(float)
    unit, weights = unit_of(y), weights / weights.max()
    deviations = y / unit - y[0] / unit
    deviations -= np.average(deviations, weights=weights)
    errors = predictions / unit
    errors -= y / unit
    return 1 - np.einsum("ij,ij,j->i", errors, errors, weights) / np.sum(weights * deviations**2)


def r2_score(y: ArrayLike, predicted: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """R² = 1 - SSE/SST: 1 is perfect, 0 is as good as the mean of y, and below 0 is worse.

    A constant y has no spread to explain: a perfect match scores 1.0 and anything else 0.0.
    """
    y = check_column(y, "y")
    if not len(y):
        raise ValueError("y is empty, so there is nothing to score.")
    predicted = check_column(predicted, "predicted", len(y))
    weights = check_weights(sample_weight, len(y))
    kept = weights > 0
    return float(r2_scores(y[kept], predicted[None, kept], weights[kept])[0])
