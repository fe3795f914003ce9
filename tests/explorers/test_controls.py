import pytest

from course_utils.explorers import controls


@pytest.mark.parametrize(
    "control, expected",
    [
        (controls.int_slider("n", 2, 9, 2, step=3), [2, 5, 8]),
        (controls.float_slider("x", 0, 0.3, 0.1, step=0.1), [0, 0.1, 0.2, 0.3]),
        (controls.log_slider("rate", 0.05, 0.2, 0.12), [0.05, 0.07, 0.1, 0.12, 0.15, 0.2]),
        (controls.step_slider("size", {"few": 5, "all": 0}, 5), [5, 0]),
        (controls.choice("loss", ["linear", "square"]), ["linear", "square"]),
        (controls.toggle("show"), [False, True]),
        (controls.max_depth(), list(range(1, 13))),
        (controls.n_estimators(), list(range(1, 1001))),
    ],
    ids=lambda value: type(value).__name__,
)
def test_stops_are_the_values_a_control_takes(control, expected):
    assert controls.stops(control) == expected
    assert control.value in expected
    for value in expected:
        control.value = value
        assert control.value == value


@pytest.mark.parametrize("step, shown", [(1, ".0f"), (0.5, ".1f"), (0.25, ".2f"), (0.001, ".3f")])
def test_a_float_slider_shows_each_step(step, shown):
    assert controls.float_slider("x", 0, 10, 1, step).readout_format == shown


def test_none_is_not_an_option():
    with pytest.raises(ValueError, match="nothing chosen"):
        controls.choice("max_depth", [1, None])


def test_a_log_slider_refuses_zero():
    with pytest.raises(ValueError, match="rate needs 0 < low"):
        controls.log_slider("rate", 0, 1, 0.1)
