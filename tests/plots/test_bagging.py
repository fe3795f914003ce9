import numpy as np

from course_utils.plots.bagging import draw_pairs, draw_variances
from course_utils.plots.style import figure


def test_the_title_is_the_measured_correlation():
    _, ax = figure()
    draw_pairs(ax, np.array([1, 2, 3]), np.array([1, 3, 2]))
    assert ax.get_title(loc="left") == "correlation 0.50"


def test_the_formula_falls_from_one_trees_variance_towards_the_floor():
    formula, dots, floor, uncorrelated = draw_variances(figure()[1], {1: 7, 10: 5}, 8, 0.5)
    np.testing.assert_allclose(formula.get_ydata()[[0, -1]], [8, 4.4])
    np.testing.assert_allclose(uncorrelated.get_ydata()[[0, -1]], [8, 0.8])
    assert dots.get_xydata().tolist() == [[1, 7], [10, 5]]
    assert floor.get_ydata()[0] == 4
