"""Our models against the fastest other libraries, each at its best thread count.

Trees are limited by depth alone, down to one row a leaf and with no regularisation, so that
all grow trees of the same size. Every peer bins its features, so we do too.
"""

from importlib.util import find_spec

import numpy as np
from lightgbm import LGBMRegressor
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import ShuffleSplit, cross_val_score
from threadpoolctl import threadpool_limits
from xgboost import XGBRegressor

import course_utils as cu

from .harness import CORES, bundled, fit_and_score, friedman, heading, row, timed

N_TREES = 100


def _lightgbm(depth, threads, **more):
    return LGBMRegressor(
        n_estimators=N_TREES,
        max_depth=depth,
        num_leaves=2**depth,
        min_child_samples=1,
        min_data_in_bin=1,
        n_jobs=threads,
        verbose=-1,
        **more,
    )


def boosters(depth, threads):
    shared = {"max_depth": depth, "learning_rate": 0.1}
    return {
        "XGBoost": XGBRegressor(n_estimators=N_TREES, reg_lambda=0, n_jobs=threads, **shared),
        "LightGBM": _lightgbm(depth, threads),
        "HistGradientBoosting": HistGradientBoostingRegressor(
            max_iter=N_TREES,
            max_leaf_nodes=None,
            min_samples_leaf=1,
            early_stopping=False,
            **shared,
        ),
    }


def forests(depth, threads):
    # XGBoost and LightGBM cannot draw with replacement; 0.632 gives as many distinct rows.
    peers = {
        "XGBoost": XGBRegressor(
            n_estimators=1,
            num_parallel_tree=N_TREES,
            learning_rate=1,
            subsample=0.632,
            reg_lambda=0,
            max_depth=depth,
            n_jobs=threads,
        ),
        "LightGBM": _lightgbm(
            depth, threads, boosting_type="rf", subsample=0.632, subsample_freq=1
        ),
    }
    if find_spec("sklearnex"):  # built for x86 only
        from sklearnex.ensemble import RandomForestRegressor

        peers["intelex"] = RandomForestRegressor(
            N_TREES, max_depth=depth, n_jobs=threads, random_state=0
        )
    return peers


def mean_gap(model, peer, data):
    """Our test R² less the peer's, over many splits: on a small table, one is mostly luck."""
    X, y = np.vstack(data[:2]), np.concatenate(data[2:])
    n_splits = int(np.clip(100_000 // len(data[2]), 1, 100))
    splits = ShuffleSplit(n_splits, train_size=len(data[2]), random_state=0)
    ours, theirs = (cross_val_score(m, X, y, cv=splits).mean() for m in (model, peer))
    return ours - theirs


def compare(label, model, peers, data, **timing):
    results = []
    for threads in sorted({1, CORES}):
        with threadpool_limits(threads):
            for name, peer in peers(model.max_depth, threads).items():
                results.append((fit_and_score(peer, data, **timing), name, threads, peer))
    theirs, name, threads, peer = min(results, key=lambda result: result[0])
    ours = fit_and_score(model, data, **timing)
    gap = mean_gap(model, peer, data)
    ratio = f"{theirs[0] / ours[0]:.1f}×"
    row(label, f"{name}, {threads}", timed(theirs), timed(ours), ratio, f"{gap:+.3f}")


def _heading(title):
    heading(title, "case", "fastest peer, threads", "its fit", "ours", "ratio", "R² gap")


def peers():
    tables = {name: bundled(name) for name in ("boston", "bike_day", "ames", "bike_hour")}
    tables |= {f"Friedman {n_rows:,}": friedman(n_rows) for n_rows in (2_000, 20_000)}
    _heading(f"Against the fastest peer, {N_TREES} trees")
    for name, data in tables.items():
        for depth in 3, 6:
            model = cu.GradientBoosting(n_estimators=N_TREES, max_depth=depth, max_bins=255)
            compare(f"boosting, depth {depth}, {name}", model, boosters, data, budget=0.7)
        model = cu.RandomForest(N_TREES, max_depth=10, max_bins=255, n_jobs=-1)
        compare(f"forest, depth 10, {name}", model, forests, data, budget=0.7)


def million():
    _heading(f"Boosting with `max_bins=255`, 1,000,000 × 10, {N_TREES} trees")
    data = friedman(1_000_000)
    for depth in 3, 6:
        model = cu.GradientBoosting(n_estimators=N_TREES, max_depth=depth, max_bins=255)
        compare(f"depth {depth}", model, boosters, data, budget=4)
