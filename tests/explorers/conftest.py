from itertools import combinations

import pytest
from matplotlib.text import Text

from course_utils.explorers.controls import stops


def settings_to_try(control):
    """Both ends and the middle of a slider; everything on a menu."""
    values = stops(control)
    if "Slider" not in type(control).__name__ or len(values) <= 3:
        return values
    return [values[0], values[len(values) // 2], values[-1]]


def check_titles(fig):
    """Layout makes room for a title's height but not for its width."""
    children = [child for ax in fig.axes for child in set(ax.get_children()) - set(ax.texts)]
    titles = [child for child in children if isinstance(child, Text) and child.get_text()]
    boxes = {title: title.get_window_extent() for title in titles}
    for title, box in boxes.items():
        assert box.x0 >= 0 and box.x1 <= fig.bbox.x1, f"{title} runs off the picture"
    for one, other in combinations(titles, 2):
        assert not boxes[one].overlaps(boxes[other]), f"{one} overlaps {other}"


@pytest.fixture
def drive():
    """`drive(explorer, check)` calls `check(explorer)` at each setting of each control in turn.

    It also tries all controls at their lowest and at their highest, and fails if a callback fails,
    a title is cut off, a control never changes the picture, or Reset gives another picture.
    """

    def run(explorer, check):
        explorer.reset()
        first = bytes(explorer.picture.value)
        check(explorer)
        tried = {name: settings_to_try(control) for name, control in explorer.controls.items()}
        corners = [{name: values[end] for name, values in tried.items()} for end in (0, -1)]

        def picture_at(setting):
            explorer.set(**setting)
            assert explorer.readout.strip(), f"no readout at {explorer.values}"
            try:
                check_titles(explorer.figure)
                check(explorer)
            except AssertionError as error:
                error.add_note(f"with the controls at {explorer.values}")
                raise
            return bytes(explorer.picture.value)

        def changes_picture(name, others):
            return len({picture_at(others | {name: value}) for value in tried[name]}) > 1

        for name, values in tried.items():
            # A control may matter only once another has moved, so the corners get a say.
            moved = any(changes_picture(name, others) for others in [explorer.defaults, *corners])
            assert moved or len(values) == 1, f"{name} never changes the picture"
        for corner in corners:
            picture_at(corner)
        explorer.reset()
        assert bytes(explorer.picture.value) == first, "Reset gives another picture than at first"

    return run
