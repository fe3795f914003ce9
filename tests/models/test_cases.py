"""Inputs that break tree libraries, each standing for a kind of fault."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from course_utils import AdaBoost, GradientBoosting, RandomForest, RegressionTree

x, y = np.arange(4.0)[:, None], np.array([0.0, 0, 1, 1])

rng = np.random.default_rng(1)
TABLE = rng.integers(0, 30, (200, 4)).astype(float)
TABLE[rng.random(TABLE.shape) < 0.05] = np.nan
TARGET = np.nansum(TABLE[:, :2], axis=1) // 4 + rng.integers(0, 3, 200)
WEIGHTS = rng.integers(1, 4, 200).astype(float)

every_model = pytest.mark.parametrize(
    "model",
    [
        RegressionTree(),
        RegressionTree(max_features=2, max_bins=8, min_samples_leaf=3),
        AdaBoost(n_estimators=20, max_depth=5),
        RandomForest(20, oob_score=True),
        RandomForest(3, bootstrap=False, max_features=1),
        GradientBoosting(n_estimators=20, subsample=0.6, max_depth=5),
        GradientBoosting(n_iter_no_change=3, learning_rate=0.5),
        GradientBoosting(n_estimators=20, loss="absolute_error", learning_rate=1),
        GradientBoosting(n_estimators=20, loss="huber"),
        GradientBoosting(n_estimators=20, loss="quantile"),
    ],
    ids=repr,
)


def fitted(model, X=TABLE, y=TARGET, weights=WEIGHTS):
    model = clone(model).fit(X, y, weights)
    return model.predict(X), model.feature_importances_


def assert_alike(one, other, atol=1e-9):
    for a, b in zip(one, other, strict=True):
        np.testing.assert_allclose(a, b, rtol=0, atol=atol)


@pytest.mark.parametrize(
    ("X", "target"), [(x + 20240103, y), (x * 1e-8, y), (x, y + 1e8), (x * 5e307, y * 1e308)]
)
def test_extreme_scales_are_fitted_exactly(X, target):
    assert RegressionTree().fit(X, target).predict(X).tolist() == target.tolist()


def test_a_value_just_past_a_cut():
    tree = RegressionTree().fit([[1], [2]], [0, 10])
    assert tree.predict([[1.5], [1.50000001]]).tolist() == [0, 10]


def test_no_gain_at_the_first_cut():
    xor = [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert RegressionTree(max_depth=2).fit(xor, [0, 1, 1, 0]).predict(xor).tolist() == [0, 1, 1, 0]


@every_model
@pytest.mark.parametrize(("scale", "offset"), [(1e-8, 0), (0.1, 1000), (1e200, 0), (1, 20240103)])
def test_the_features_units_do_not_matter(model, scale, offset):
    assert_alike(fitted(model, X=TABLE * scale + offset), fitted(model), atol=0)


@every_model
@pytest.mark.parametrize(("scale", "offset"), [(1e-200, 0), (0.1, 7), (1e200, 0), (1, 1e8)])
def test_the_targets_units_do_not_matter(model, scale, offset):
    predicted, importances = fitted(model, y=TARGET * scale + offset)
    assert_alike([(predicted - offset) / scale, importances], fitted(model), atol=1e-6)


@every_model
@pytest.mark.parametrize("scale", [1e-300, 0.1, 1e300])
def test_the_weights_scale_does_not_matter(model, scale):
    assert_alike(fitted(model, weights=WEIGHTS * scale), fitted(model))
    assert_alike(fitted(model, weights=np.full(200, scale)), fitted(model, weights=None), atol=0)


@every_model
def test_rows_of_weight_zero_are_as_if_absent(model):
    weights = np.where(np.arange(200) % 3, WEIGHTS, 0)
    kept = weights > 0
    without = clone(model).fit(TABLE[kept], TARGET[kept], weights[kept])
    zeroed = clone(model).fit(TABLE, TARGET, weights)
    np.testing.assert_array_equal(zeroed.predict(TABLE), without.predict(TABLE))
    if hasattr(zeroed, "estimators_"):
        rows = np.flatnonzero(kept)[without.estimators_samples_[-1]]
        np.testing.assert_array_equal(zeroed.estimators_samples_[-1], rows)


@every_model
def test_memory_layout_does_not_matter_and_inputs_are_untouched(model):
    frozen = TABLE.copy(), TARGET.copy(), WEIGHTS.copy()
    for array in frozen:
        array.setflags(write=False)
    expected = fitted(model, *frozen)
    for X in (
        np.asfortranarray(TABLE),
        TABLE.repeat(2, axis=1)[:, ::2],
        TABLE.astype(">f4"),
        TABLE.tolist(),
        np.ma.masked_array(np.nan_to_num(TABLE), np.isnan(TABLE)),
        pd.DataFrame(TABLE).astype("Int64"),
    ):
        assert_alike(fitted(model, X=X), expected, atol=0)
    assert_alike(frozen, [TABLE, TARGET, WEIGHTS], atol=0)


@every_model
def test_a_constant_target(model):
    model = clone(model).fit(np.arange(10)[:, None], np.full(10, 1.1))
    assert all(tree.get_n_leaves() == 1 for tree in getattr(model, "estimators_", [model]))
    assert model.feature_importances_.tolist() == [0]
    assert model.predict(x).tolist() == [1.1] * 4


@every_model
def test_two_threads_and_a_pickle(model):
    with ThreadPoolExecutor(2) as pool:
        copies = list(pool.map(lambda _: clone(model).fit(TABLE, TARGET, WEIGHTS), range(4)))
    for copy in copies:
        assert_alike([pickle.loads(pickle.dumps(copy)).predict(TABLE)], fitted(model)[:1], atol=0)


def test_the_number_of_threads_does_not_matter():
    results = [fitted(RandomForest(301, n_jobs=n_jobs, max_features=2)) for n_jobs in (1, 2, 5, -1)]
    for result in results[1:]:
        assert_alike(result, results[0], atol=0)


def test_no_tree_is_too_deep():
    # Every cut takes one row off the end of an alternating target.
    X, target = np.arange(5000.0)[:, None], np.arange(5000) % 2
    tree = pickle.loads(pickle.dumps(RegressionTree().fit(X, target)))
    assert tree.get_depth() == 4999
    assert tree.predict(X).tolist() == target.tolist()
    assert tree.cost_complexity_pruning_path(X, target).impurities[-1] == pytest.approx(0.25)


def test_rows_never_out_of_bag_are_left_out_of_the_score():
    X, target = np.arange(20.0)[:, None], 1000 + np.arange(20.0)
    forest = RandomForest(3, oob_score=True).fit(X, target)
    unseen = np.array([~np.isin(range(20), rows) for rows in forest.estimators_samples_])
    known = unseen.any(axis=0)
    expected = (forest.tree_predictions(X) * unseen).sum(axis=0)[known] / unseen.sum(axis=0)[known]
    assert not known.all() and np.isnan(forest.oob_prediction_[~known]).all()
    np.testing.assert_allclose(forest.oob_prediction_[known], expected)
    mse = np.mean((expected - target[known]) ** 2)
    assert forest.oob_score_ == pytest.approx(1 - mse / target[known].var())


@pytest.mark.parametrize("seed", range(8))
def test_adaboost_with_nothing_to_learn(seed):
    model = AdaBoost(max_depth=1, random_state=seed).fit([[0], [0], [1], [1]], [0, 1, 0, 1])
    assert np.isfinite(model.predict(x)).all() and np.isfinite(model.feature_importances_).all()
    assert "needs less than 0.5" in model.stop_reason_
    assert len(model.estimators_) == len(model.estimator_weights_) < 50
