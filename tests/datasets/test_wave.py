import numpy as np
import pytest

from course_utils.datasets.wave import GRID, noisy_wave, true_wave


def test_the_rows_are_in_order_and_scatter_round_the_truth():
    X, y = noisy_wave(5000, noise=0.4)
    assert X.shape == (5000, 1)
    assert (np.diff(X[:, 0]) > 0).all() and GRID.min() <= X.min() < X.max() <= GRID.max()
    assert np.std(y - true_wave(X)) == pytest.approx(0.4, rel=0.05)


def test_the_seed_decides_the_table():
    np.testing.assert_array_equal(noisy_wave(seed=1)[1], noisy_wave(seed=1)[1])
    assert not np.array_equal(noisy_wave(seed=1)[1], noisy_wave(seed=2)[1])
