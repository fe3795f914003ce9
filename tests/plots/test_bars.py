import pytest

from course_utils.plots.bars import draw_importances
from course_utils.plots.style import figure


@pytest.mark.parametrize("horizontal", [False, True])
def test_bars_are_sorted_and_keep_their_names(horizontal):
    fig, ax = figure()
    names = ["a", r"$\b$", "c"]
    bars = draw_importances(ax, names, [0.1, 0.6, 0.3], top=2, horizontal=horizontal)
    fig.canvas.draw()
    ticks = ax.get_yticklabels() if horizontal else ax.get_xticklabels()
    assert list(bars.datavalues) == [0.6, 0.3]
    assert [tick.get_text() for tick in ticks] == [r"\$\b\$", "c"]


def test_names_and_importances_must_pair_up():
    with pytest.raises(ValueError, match="2 names for 3"):
        draw_importances(figure()[1], "ab", [1, 2, 3])
