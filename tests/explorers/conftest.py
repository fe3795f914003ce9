import pytest

from course_utils.explorers.controls import stops


def settings_to_try(control):
    """Both ends and the middle of a slider; everything on a menu."""
    values = stops(control)
    if "Slider" not in type(control).__name__ or len(values) <= 3:
        return values
    return [values[0], values[len(values) // 2], values[-1]]


@pytest.fixture
def drive():
    """`drive(explorer, check)` calls `check(explorer)` at each setting of each control in turn.

    It also tries all controls at their lowest and at their highest, and fails if a callback fails,
    if a control never changes the picture, or if Reset does not bring the first picture back.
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
