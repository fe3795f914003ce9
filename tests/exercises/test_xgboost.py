import numpy as np
import pytest
from numpy.testing import assert_allclose

from course_utils import GradientBoosting
from course_utils.exercises.xgboost import exercises


def first_tree(g, h, **settings):
    """The real library's tree for these gradients and hessians, as a table of nodes."""
    xgboost = pytest.importorskip("xgboost")
    rows = xgboost.DMatrix(np.arange(len(g))[:, None], np.zeros(len(g)))
    settings = {"tree_method": "exact", "max_depth": 1, "eta": 1, "nthread": 1} | settings
    return xgboost.train(settings, rows, 1, obj=lambda *_: (g, h)).trees_to_dataframe()


def test_the_small_split_is_xgboosts():
    nodes = first_tree(np.array([4.0, 2, -7, -3]), np.array([1.0, 1, 2, 1]), reg_lambda=2)
    assert_allclose(exercises.small_split.answer, nodes.Gain[[1, 2, 0]], rtol=1e-6)


def test_the_best_allowed_gain_is_xgboosts():
    for (g, h, lam, least), gain in exercises.best_allowed_gain.cases:
        nodes = first_tree(g, h, reg_lambda=lam, min_child_weight=least)
        assert_allclose(gain.value, nodes.Gain[0] if len(nodes) > 1 else 0, atol=1e-4)


def test_the_sparse_leaf_is_xgboosts():
    for (G, H, lam, alpha), leaf in exercises.sparse_leaf.cases:
        nodes = first_tree(np.array([G]), np.array([H]), reg_lambda=lam, reg_alpha=alpha)
        assert_allclose(leaf.value, nodes.Gain[0], atol=1e-6)  # a leaf's value stands there


def test_in_other_units_only_gamma_changes_and_by_the_square():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(100, 3)), rng.normal(0, 10, 100)
    thousands = GradientBoosting(reg_lambda=10, gamma=100).fit(X, y).predict(X)
    for lam, gamma, same in (10, 1e8, True), (1e4, 1e5, False), (10, 100, False), (10, 1e5, False):
        dollars = GradientBoosting(reg_lambda=lam, gamma=gamma).fit(X, 1000 * y).predict(X)
        assert np.allclose(dollars, 1000 * thousands) == same
