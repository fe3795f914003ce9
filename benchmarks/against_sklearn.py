"""Our models against scikit-learn's, with the same parameters and cores."""

import os
import subprocess
import sys
import tracemalloc
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn import ensemble
from sklearn.base import clone
from sklearn.tree import DecisionTreeRegressor

import course_utils as cu

from .harness import (
    best_time,
    bundled,
    clock,
    fit_and_score,
    friedman,
    heading,
    row,
    timed,
    with_gaps,
)

COLUMNS = "scikit-learn", "ours", "ratio"


def twin(model):
    """scikit-learn's model with the same parameters."""
    parameters = model.get_params()
    if isinstance(model, cu.AdaBoost):
        tree = DecisionTreeRegressor(max_depth=parameters.pop("max_depth"))
        return ensemble.AdaBoostRegressor(tree, **parameters)
    theirs = {
        cu.RegressionTree: DecisionTreeRegressor,
        cu.GradientBoosting: ensemble.GradientBoostingRegressor,
        cu.RandomForest: ensemble.RandomForestRegressor,
    }[type(model)]()
    return theirs.set_params(**{k: v for k, v in parameters.items() if k in theirs.get_params()})


def compare_fits(label, model, data):
    other = twin(model)
    theirs, ours = fit_and_score(other, data), fit_and_score(model, data)
    row(label, timed(theirs), timed(ours), f"{theirs[0] / ours[0]:.1f}×")
    return theirs[0] / ours[0], other


def forest(**parameters):
    return cu.RandomForest(n_jobs=-1, **parameters)


def reference():
    cases = [
        ("AdaBoost, Boston", cu.AdaBoost(max_depth=4, n_estimators=400, random_state=7), "boston"),
        ("boosting, Boston", cu.GradientBoosting(max_depth=10, n_estimators=1000), "boston"),
        ("forest, bikes by day", forest(max_depth=10, n_estimators=1000), "bike_day"),
        ("forest, bikes by hour", forest(max_depth=10, n_estimators=1000), "bike_hour"),
    ]
    heading("Fitting the reference cases", "case", *COLUMNS)
    results = [compare_fits(label, model, bundled(name)) for label, model, name in cases]
    row("geometric mean", "", "", f"{geometric_mean(ratio for ratio, _ in results):.1f}×")

    tree, (X, _, y, _) = cu.RegressionTree(max_depth=10), bundled("bike_hour")
    cases.append(("tree, bikes by hour", tree.fit(X, y), "bike_hour"))
    results.append((None, twin(tree).fit(X, y)))
    heading("Predicting", "model", "training rows", "test rows", "one row", "one DataFrame row")
    for (label, model, name), (_, other) in zip(cases, results, strict=True):
        train, test = bundled(name)[:2]
        cells = []
        for X in train, test, test[:1], pd.DataFrame(test[:1]):
            theirs, ours = (
                best_time(lambda m=m, X=X: m.predict(X), budget=0.5, most=200)
                for m in (other, model)
            )
            cells.append(f"{clock(ours)}, {theirs / ours:.1f}×")
        row(label, *cells)


def _sklearn_sweep(model, X_train, X_valid, y_train, y_valid):
    """One fit per depth, with every stage scored at once, on as many cores as ours may use."""

    def scores(depth):
        fitted = clone(model).set_params(max_depth=depth).fit(X_train, y_train)
        for X, y in (X_train, y_train), (X_valid, y_valid):
            if hasattr(fitted, "staged_predict"):
                stages = np.array(list(fitted.staged_predict(X)))
            else:
                X = X.astype(np.float32)
                stages = np.cumsum([t.predict(X, check_input=False) for t in fitted], axis=0)
                stages /= np.arange(1, len(stages) + 1)[:, None]
            r2 = 1 - ((stages - y) ** 2).mean(axis=1) / y.var()
        return r2.max()

    return max(Parallel(-1)(delayed(scores)(depth) for depth in range(1, 13)))


def sweep():
    heading("`sweep`, depths 1..12 by 1..1000 trees, Boston (best R²)", "model", *COLUMNS)
    X_train, X_valid, y_train, y_valid = data = bundled("boston")
    grid = {"max_depth": range(1, 13), "n_estimators": range(1, 1001)}
    for model in cu.RandomForest(n_estimators=1000), cu.GradientBoosting(n_estimators=1000):
        best = _sklearn_sweep(twin(model), *data)  # this also starts the worker processes
        theirs = best_time(lambda m=model: _sklearn_sweep(twin(m), *data)), best

        def run(model=model):
            return cu.sweep(model, X_train, y_train, X_valid, y_valid, **grid)

        ours = best_time(run), run()["valid_r2"].max()
        row(type(model).__name__, timed(theirs), timed(ours), f"{theirs[0] / ours[0]:.1f}×")


def large():
    heading("One exact tree, 1,000,000 × 10, depth 10", "case", *COLUMNS)
    model, data = cu.RegressionTree(max_depth=10), friedman(1_000_000)
    compare_fits("fit", model, data)
    tracemalloc.start()  # the kernels allocate nothing, so NumPy's allocations are all there is
    model.fit(data[0], data[2])
    row("peak extra memory", "", f"{tracemalloc.get_traced_memory()[1] / data[0].nbytes:.2f} X", "")
    tracemalloc.stop()


def shapes():
    for n_rows in 2_000, 20_000:
        heading(f"Other shapes, {n_rows:,} rows, 20 trees", "case", *COLUMNS)
        plain, few = friedman(n_rows), friedman(n_rows, change=lambda X: (5 * X).round())
        wide, frames = friedman(n_rows // 4, 300), [pd.DataFrame(X) for X in plain[:2]]
        bagging = forest(n_estimators=20)
        cases = {
            "tree, unlimited depth": (cu.RegressionTree(), plain),
            "forest, distinct values": (bagging, plain),
            "forest, six values": (bagging, few),
            "forest, 20% missing": (bagging, friedman(n_rows, change=with_gaps)),
            "forest, DataFrame": (bagging, (*frames, *plain[2:])),
            "forest, out-of-bag score": (forest(n_estimators=20, oob_score=True), plain),
            "forest, wide (¼ the rows × 300)": (bagging, wide),
            'forest, wide, "sqrt"': (forest(n_estimators=20, max_features="sqrt"), wide),
            "AdaBoost": (cu.AdaBoost(n_estimators=20), plain),
            "boosting, six values": (cu.GradientBoosting(n_estimators=20), few),
            "boosting, subsample": (cu.GradientBoosting(n_estimators=20, subsample=0.5), plain),
        }
        for loss in "squared_error", "absolute_error", "huber", "quantile":
            cases[f"boosting, {loss}"] = cu.GradientBoosting(n_estimators=20, loss=loss), plain
        for label, (model, data) in cases.items():
            compare_fits(label, model, data)


def compiling():
    heading("Compiling every kernel", "run", "time")
    code = (
        "from time import perf_counter as now; from course_utils.engine.warm_up import warm_up;"
        "start = now(); warm_up(); print(now() - start)"
    )
    with TemporaryDirectory() as cache:
        environment = {**os.environ, "NUMBA_CACHE_DIR": cache}
        for label in "first", "cached":
            seconds = subprocess.check_output([sys.executable, "-c", code], env=environment)
            row(label, clock(float(seconds)))
