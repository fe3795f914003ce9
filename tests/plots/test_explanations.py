import numpy as np

from course_utils.plots.explanations import draw_ice, draw_waterfall
from course_utils.plots.style import figure


def test_the_waterfall_runs_from_the_start_to_the_prediction():
    bars = draw_waterfall(figure()[1], "abc", np.zeros(3), 10, np.array([5, -8, 1]))
    assert [list(path.vertices[:2, 0]) for path in bars.get_paths()] == [[10, 15], [15, 7], [7, 8]]


def test_the_thick_line_is_the_mean_of_all_rows_not_of_the_groups():
    _, ax = figure()
    draw_ice(ax, np.arange(2), {"one": np.array([[0, 3]]), "two": np.array([[3, 6], [6, 9]])})
    assert [len(lines.get_segments()) for lines in ax.collections] == [1, 2]
    assert list(ax.lines[-1].get_ydata()) == [3, 6]
