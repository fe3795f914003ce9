"""A made-up day of readings from a cheap thermometer."""

import numpy as np


def true_temperature(hours: np.ndarray) -> np.ndarray:
    """The temperature in °C at each hour of the day: cold at dawn, with an afternoon shower."""
    return 14 - 6 * np.cos(np.pi * (hours - 4) / 12) - 5 * np.exp(-(((hours - 15) / 1.5) ** 2))


def temperatures(n_rows: int = 80, seed: int = 0, faulty: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Noisy readings at random times, as (X, y): one column of hours, and degrees Celsius.

    The first `faulty` rows read 15 to 25 degrees too high. The others do not depend on `faulty`.
    """
    rng = np.random.default_rng(seed)
    hours = rng.uniform(0, 24, n_rows)
    readings = true_temperature(hours) + rng.normal(0, 1.5, n_rows)
    readings[:faulty] += rng.uniform(15, 25, n_rows)[:faulty]
    return hours[:, None], readings
