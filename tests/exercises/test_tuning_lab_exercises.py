import numpy as np
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import GroupKFold, cross_val_score

from course_utils.exercises.tuning_lab import exercises


def test_the_hand_worked_folds_are_scikit_learns():
    y = np.arange(2, 13, 2)
    scores = cross_val_score(
        DummyRegressor(), y[:, None], y, cv=3, scoring="neg_mean_squared_error"
    )
    assert exercises.sorted_folds.grade(-scores.mean()).verdict == "right"


def test_scikit_learns_grouped_folds_are_accepted():
    def group_folds(groups, k):
        folds = np.empty(len(groups), int)
        for number, (_, held) in enumerate(GroupKFold(k).split(groups, groups=groups)):
            folds[held] = number
        return list(folds)

    assert exercises.group_folds.grade(group_folds).verdict == "right"


def test_a_plain_search_for_the_fewest_trees_is_accepted():
    def fewest_trees(scores, slack):
        good = [(m, d) for (d, m), r2 in np.ndenumerate(scores) if scores.max() - r2 <= slack]
        return [min(good)[1] + 1, min(good)[0] + 1]

    assert exercises.fewest_trees.grade(fewest_trees).verdict == "right"
