import numpy as np
import pytest

from course_utils.engine.quantiles import running_medians, weighted_medians


def test_the_lower_weighted_median_by_hand():
    votes = np.array([[1.0, 4], [2, 3], [3, 2], [4, 1]])
    assert weighted_medians(votes, np.full(4, 0.1)).tolist() == [2, 2]
    assert weighted_medians(votes, np.array([1.0, 1, 1, 4])).tolist() == [4, 1]


@pytest.mark.parametrize("seed", range(5))
def test_running_medians_match_numpy(seed):
    rng = np.random.default_rng(seed)
    votes, weights = rng.integers(0, 9, (30, 6)) / 1, rng.integers(1, 4, 30) / 1
    running = running_medians(votes, weights / 7)
    for n in range(1, 31):
        expected = np.quantile(votes[:n], 0.5, 0, weights=weights[:n], method="inverted_cdf")
        np.testing.assert_array_equal(running[n - 1], expected)
        np.testing.assert_array_equal(weighted_medians(votes[:n], weights[:n] / 7), expected)
