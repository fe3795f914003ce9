import numpy as np
import pytest
from sklearn import metrics

from course_utils import r2_score


@pytest.mark.parametrize(
    ("y", "predicted", "expected"),
    [
        ([1, 2, 3], [3, 2, 1], -3),
        ([1, 2, 3], [1, 3, 2], 0),
        ([0.1] * 3, [0.1, 0.1, 0.2], 0),
        ([0.1] * 3, [0.1] * 3, 1),
        ([1e-200, 2e-200, 3e-200], [3e-200, 2e-200, 1e-200], -3),
        ([1e200, 2e200, 3e200], [3e200, 2e200, 1e200], -3),
        ([1e15, 1e15, 1e15 + 1], [1e15] * 3, -0.5),
    ],
)
def test_by_hand(y, predicted, expected):
    assert r2_score(y, predicted) == pytest.approx(expected, abs=1e-12)


def test_matches_scikit_learn_with_weights():
    y, predicted, weights = np.random.default_rng(0).random((3, 50))
    expected = metrics.r2_score(y, predicted, sample_weight=weights)
    assert r2_score(y, predicted, weights) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("y", "predicted", "words"),
    [([], [], "empty"), ([1, 2], [1], "lengths differ"), ([1, 2], [1, np.nan], "NaN")],
)
def test_bad_input(y, predicted, words):
    with pytest.raises(ValueError, match=words):
        r2_score(y, predicted)
