from course_utils.plots.curves import curve_axes, draw_curves, mark_curves
from course_utils.plots.style import TRAIN, VALID, figure

CURVES = [1, 2, 3], [9, 4, 1], [10, 6, 7]


def test_each_curve_has_its_own_colour_and_dot():
    _, ax = figure()
    curve_axes(ax, "trees", "MSE", (1, 1000), (0, 10), log=True)
    curves, marker = draw_curves(ax, *CURVES), mark_curves(ax, *CURVES, at=2)
    assert (curves.train.get_color(), list(curves.train.get_ydata())) == (TRAIN, [9, 4, 1])
    assert (marker.train.get_color(), marker.train.get_xydata().tolist()) == (TRAIN, [[2, 4]])
    assert (marker.valid.get_color(), marker.valid.get_xydata().tolist()) == (VALID, [[2, 6]])


def test_after_an_early_stop_the_last_score_holds():
    assert mark_curves(figure()[1], *CURVES, at=50).valid.get_xydata().tolist() == [[50, 7]]
