import numpy as np

from course_utils.datasets.temperatures import temperatures


def test_faults_raise_the_first_rows_and_change_nothing_else():
    (X, sound), (same_X, faulty) = temperatures(), temperatures(faulty=5)
    np.testing.assert_array_equal(X, same_X)
    np.testing.assert_array_equal(sound[5:], faulty[5:])
    assert np.all(abs(faulty[:5] - sound[:5] - 20) <= 5)
