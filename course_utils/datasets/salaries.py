"""Made-up salaries, in thousands a year. We wrote the rule, so we know what there is to find."""

import numpy as np
import pandas as pd

# What each answer adds to the base salary.
EFFECTS = {
    "age": {"young": 0, "middle": 4, "older": 6},
    "education": {"school": 0, "bachelor": 9, "master": 15},
    "experience": {"none": 0, "some": 6, "solid": 14, "long": 20},
    "gender": {"female": 0, "male": 0},
}
BASE = 26
NOISE = 4


def make_salaries(n_rows: int = 1_000_000) -> pd.DataFrame:
    """People described by four categories, and a salary that depends on all but gender."""
    rng = np.random.default_rng(0)
    table, salary = {}, BASE + rng.normal(0, NOISE, n_rows)
    for feature, effects in EFFECTS.items():
        codes = rng.integers(len(effects), size=n_rows)
        table[feature] = pd.Categorical.from_codes(codes, list(effects))
        salary += np.array(list(effects.values()))[codes]
    return pd.DataFrame(table | {"salary": salary.round(1)})


def make_careers(n_rows: int = 30) -> tuple[np.ndarray, np.ndarray]:
    """Years of experience, from 0 to 20 in no order, and salaries that rise and then level off."""
    rng = np.random.default_rng(1)
    years = (rng.permutation(n_rows) + rng.uniform(0.2, 0.8, n_rows)) * 20 / n_rows
    salary = 30 + 26 / (1 + np.exp((7 - years) / 2)) + rng.normal(0, NOISE, n_rows)
    return years, salary.round(1)
