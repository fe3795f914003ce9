from itertools import combinations

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from course_utils.exercises.mse_splitting import exercises


def sse(y):
    return len(y) * y.var()


def test_scikit_learns_weighted_stump_passes():
    def stump(x, y, w):
        if y.min() == y.max():  # it makes no split, and every cut is as good as any other
            return np.unique(x)[-2:].mean()
        return DecisionTreeRegressor(max_depth=1).fit(x[:, None], y, w).tree_.threshold[0]

    assert exercises.weighted_split.grade(stump).verdict == "right"


def test_the_gain_by_its_definition_passes():
    def gain(left, right):
        return sse(np.r_[left, right]) - sse(left) - sse(right)

    assert exercises.gain_from_means.grade(gain).verdict == "right"


def test_trying_every_group_of_categories_finds_none_better():
    def brute_force(labels, y):
        kinds = sorted(set(labels), reverse=True)
        groups = [group for k in range(1, len(kinds)) for group in combinations(kinds, k)]
        return min(groups, key=lambda g: sse(y[np.isin(labels, g)]) + sse(y[~np.isin(labels, g)]))

    assert exercises.best_group.grade(brute_force).verdict == "right"


def test_a_split_with_an_empty_side_fails():
    assert exercises.best_group.grade(lambda labels, y: []).verdict == "wrong"
    assert exercises.weighted_split.grade(lambda x, y, w: 99).verdict == "wrong"


def test_a_stump_on_each_categorys_mean_passes():
    def by_means(labels, y):
        means = np.array([y[labels == label].mean() for label in labels])
        stump = DecisionTreeRegressor(max_depth=1).fit(means[:, None], y)
        return set(labels[means <= stump.tree_.threshold[0]])

    assert exercises.best_group.grade(by_means).verdict == "right"
