import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from course_utils import RegressionTree

rng = np.random.default_rng(0)
X = rng.random((400, 4)).astype(np.float32).astype(float)
y = 5 * X[:, 0] * X[:, 1] + rng.normal(size=400) / 3


def test_by_hand():
    tree = RegressionTree(max_depth=1).fit([[1], [2], [3], [4]], [0, 0, 1, 2])
    assert tree.tree_.threshold[0] == 2.5
    assert tree.tree_.value.tolist() == [0.75, 0, 1.5]
    assert tree.tree_.impurity.tolist() == [0.6875, 0, 0.25]
    assert tree.tree_.gain[0] == pytest.approx(2.25)
    assert tree.apply([[0], [9]]).tolist() == [1, 2]


def test_a_weighted_leaf():
    tree = RegressionTree().fit(np.zeros((4, 1)), [6000, 8000, 9000, 10000], [1, 1, 1, 3])
    assert tree.predict([[0]])[0] == pytest.approx(53000 / 6)


def test_the_first_split_need_not_matter_most():
    tree = RegressionTree().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 10, 12, 2])
    assert tree.feature_importances_ == pytest.approx([1 / 26, 25 / 26])


@pytest.mark.parametrize(("target", "expected"), [([0, 0, 0, 9], 0), ([0, 9, 9, 9], 9)])
def test_an_unseen_missing_value_follows_the_larger_child(target, expected):
    assert RegressionTree().fit([[1], [2], [3], [4]], target).predict([[np.nan]]) == expected


@pytest.mark.parametrize(
    "limit",
    [
        {"max_depth": 4},
        {"min_samples_leaf": 0.03},
        {"min_samples_split": 40},
        {"min_impurity_decrease": 0.004},
        {"ccp_alpha": 0.004},
    ],
)
@pytest.mark.parametrize("gaps", [0, 0.1])
def test_matches_scikit_learn(limit, gaps):
    table = np.where(np.random.default_rng(1).random(X.shape) < gaps, np.nan, X)
    weights = np.random.default_rng(2).uniform(0.5, 2, 400)
    ours = RegressionTree(**limit).fit(table, y, weights)
    theirs = DecisionTreeRegressor(**limit, random_state=0).fit(table, y, weights)
    np.testing.assert_allclose(ours.predict(table), theirs.predict(table), atol=1e-12)
    assert (ours.get_depth(), ours.get_n_leaves()) == (theirs.get_depth(), theirs.get_n_leaves())


def test_the_pruning_path_matches_scikit_learn_and_each_alpha_prunes_to_it():
    ours = RegressionTree(max_depth=5).cost_complexity_pruning_path(X, y)
    theirs = DecisionTreeRegressor(max_depth=5).cost_complexity_pruning_path(X, y)
    np.testing.assert_allclose(ours.ccp_alphas, theirs.ccp_alphas, atol=1e-12)
    np.testing.assert_allclose(ours.impurities, theirs.impurities)
    for alpha, mse in zip(ours.ccp_alphas, ours.impurities, strict=True):
        tree = RegressionTree(max_depth=5, ccp_alpha=alpha).fit(X, y)
        assert np.mean((tree.predict(X) - y) ** 2) == pytest.approx(mse)


def test_features_are_drawn_per_split_until_one_varies():
    assert set(RegressionTree(max_features=1).fit(X, y).tree_.feature) == {-2, 0, 1, 2, 3}
    padded = np.column_stack([np.zeros((400, 20)), X[:, 0]])
    assert RegressionTree(max_features=1).fit(padded, y).score(padded, y) == 1


def test_ties_favour_no_column():
    copies = X[:, [0, 0, 0]]
    trees = (RegressionTree(max_depth=1, random_state=seed) for seed in range(300))
    roots = [tree.fit(copies, y).tree_.feature[0] for tree in trees]
    assert np.bincount(roots, minlength=3).min() > 75


def test_a_long_table_with_many_values():
    x = np.random.default_rng(0).permutation(210_000)
    table, target = np.column_stack([x, x % 7]), (x >= 70_000) + 4.0 * (x % 7 > 2)
    for max_bins in None, 21:
        tree = RegressionTree(max_bins=max_bins).fit(table, target)
        assert tree.get_n_leaves() == 4
        np.testing.assert_array_equal(tree.predict(table), target)
