import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config

import course_utils as cu

distributed = pytest.importorskip("distributed", reason="Dask is an optional extra")


def test_a_cluster_of_processes_gives_identical_results():
    X, X_valid, y, y_valid = cu.split_rows(*cu.load_boston())
    grid = {"max_depth": [1, 3, 6], "n_estimators": [1, 200]}
    jobs = [
        lambda: pd.DataFrame(cu.RandomForest(200, n_jobs=-1).fit(X, y).stages(X_valid)),
        lambda: cu.sweep(cu.RandomForest(), X, y, X_valid, y_valid, **grid),
        lambda: cu.sweep(cu.GradientBoosting(subsample=0.5), X, y, X_valid, y_valid, **grid),
    ]
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", processes=True, **options) as cluster,
        distributed.Client(cluster) as client,
    ):

        def tasks_run():
            return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

        for job in jobs:
            before = tasks_run()
            with parallel_config(backend="dask"):
                spread = job()
            assert tasks_run() > before
            np.testing.assert_array_equal(spread, job())
