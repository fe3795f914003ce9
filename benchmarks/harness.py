"""Timing, tables and made-up data, shared by the benchmarks."""

import os
import time
from functools import cache

import numpy as np
from sklearn.datasets import make_friedman1
from sklearn.preprocessing import OrdinalEncoder

import course_utils as cu

CORES = os.cpu_count()


def best_time(work, budget=2.0, most=7):
    """The least of up to `most` runs, stopping once `budget` seconds are spent."""
    times = []
    while len(times) < most and sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def fit_and_score(model, data, **timing):
    X_train, X_test, y_train, y_test = data
    seconds = best_time(lambda: model.fit(X_train, y_train), **timing)
    return seconds, cu.r2_score(y_test, model.predict(X_test))


def clock(seconds):
    for unit, size in ("s", 1), ("ms", 1e-3), ("µs", 1e-6):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.1e} s"


def timed(result):
    return f"{clock(result[0])} ({result[1]:.3f})"


def heading(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    print("|" + "---|" * len(columns))


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


@cache
def bundled(name):
    """X_train, X_test, y_train, y_test as float arrays, split as in the lessons."""
    X, y = getattr(cu, f"load_{name}")()
    text = X.select_dtypes(exclude="number").columns
    if len(text):
        X[text] = OrdinalEncoder().fit_transform(X[text])
    X = X.fillna(-1)  # some peers take no missing values
    share = 0.9 if name.startswith("bike") else 0.8
    return cu.split_rows(X.to_numpy(float), y.to_numpy(float), share)


def friedman(n_rows, n_columns=10, change=lambda X: X):
    """Friedman's first problem, in which every value is distinct, and 5,000 rows to test on."""
    X, y = make_friedman1(n_rows + 5000, n_columns, noise=1.0, random_state=0)
    X = change(X)
    return X[:n_rows], X[n_rows:], y[:n_rows], y[n_rows:]


def with_gaps(X):
    return np.where(np.random.default_rng(0).random(X.shape) < 0.2, np.nan, X)
