"""Made-up taxi rides, whose fares lie near a straight line."""

import numpy as np


def taxi_fares() -> tuple[np.ndarray, np.ndarray]:
    """Forty rides as (x, y), both 1-D: kilometres, and £4 plus £2 a kilometre, give or take £1."""
    rng = np.random.default_rng(0)
    distances = rng.uniform(0.3, 5, 40)
    return distances, 4 + 2 * distances + rng.normal(0, 1, 40)
