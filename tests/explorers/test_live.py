import gc
import io
import re
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from course_utils.explorers import controls
from course_utils.explorers.live import Explorer
from course_utils.plots.labels import draw_labels
from course_utils.plots.style import pixels

X = np.linspace(0, 1, 20)


def two_panels(fig, numbers):
    axes = fig.subplots(1, 2)
    for ax in axes:
        ax.set(xlim=(0, 1), ylim=(0, 10), xlabel="x")
    return axes


def make(**changes):
    parts = {
        "controls": {
            "slope": controls.int_slider("slope", 1, 9, 2),
            "lift": controls.toggle("lift"),
        },
        "compute": lambda slope, lift: slope * X + lift,
        "background": two_panels,
        "draw": lambda axes, y: axes[0].plot(X, y, label="line"),
        "readout": lambda y: f"It ends at {y[-1]:g}.",
        "alt": "A line.",
    }
    return Explorer(**parts | changes)


def words_on_page(explorer):
    return explorer.widget.children[2].value


def test_the_picture_and_readout_follow_the_controls(drive):
    def check(explorer):
        end = explorer.values["slope"] + explorer.values["lift"]
        assert explorer.artist("line").get_ydata()[-1] == end
        assert f"It ends at {end}." in words_on_page(explorer)

    drive(make(), check)


def test_drive_notices_a_control_that_does_nothing(drive):
    with pytest.raises(AssertionError, match="lift never changes"):
        drive(make(compute=lambda slope, lift: slope * X), lambda explorer: None)


def test_the_manuals_example_works(drive):
    manual = (Path(__file__).parents[2] / "docs/explorers.md").read_text(encoding="utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[1:3]), names)
    names["test_the_line_is_a_fresh_fit"](drive)


DRAWINGS = {
    "plot": lambda ax, y: ax.plot(X, y),
    "step": lambda ax, y: ax.step(X, y),
    "scatter": lambda ax, y: ax.scatter(X, y, s=y * 10, c=y),
    "bar": lambda ax, y: ax.bar(X, y, 0.02),
    "barh": lambda ax, y: ax.barh(y, X, 0.02),
    "hist": lambda ax, y: ax.hist(y / 10),
    "stairs": lambda ax, y: ax.stairs(y[1:], X),
    "fill_between": lambda ax, y: ax.fill_between(X, y),
    "vlines": lambda ax, y: ax.vlines(X, 0, y),
    "axhline": lambda ax, y: ax.axhline(y[-1]),
    "axvspan": lambda ax, y: ax.axvspan(0, y[-1] / 10),
    "errorbar": lambda ax, y: ax.errorbar(X, y, 0.2),
    "annotate": lambda ax, y: ax.annotate("a", (0.5, y[-1]), (0.2, 5), arrowprops={}),
    "imshow": lambda ax, y: ax.imshow([y], extent=(0, 1, 0, y[-1]), aspect="auto"),
    "contour": lambda ax, y: ax.contour(X, y, np.outer(X, X)),
    "legend": lambda ax, y: ax.legend(ax.plot(X, y), ["a"], loc="upper left"),
    "labels": lambda ax, y: draw_labels(ax, X, y, range(20)),
    "figure text": lambda ax, y: ax.figure.text(0.5, 0.5, y[-1]),
}


@pytest.mark.parametrize("kind", DRAWINGS)
def test_a_frame_leaves_nothing_behind(kind):
    explorer = make(draw=lambda axes, y: DRAWINGS[kind](axes[0], y))
    first, count = explorer.picture.value, len(explorer.artists)
    assert explorer.set(slope=7).picture.value != first
    assert explorer.set(slope=2).picture.value == first
    assert len(explorer.artists) == count and len(explorer.axes[0].containers) <= 1


def test_a_frame_is_the_whole_figure_at_double_density():
    explorer = make().set(slope=5)
    frame = np.asarray(Image.open(io.BytesIO(explorer.picture.value)), dtype=int)
    explorer.figure.canvas.draw()
    whole = np.asarray(pixels(explorer.figure).convert("RGB"))
    assert frame.shape[1] == 2 * int(explorer.picture.width)
    assert np.mean(np.abs(frame - whole).max(axis=2) > 40) < 1e-4


def test_twins_insets_and_colour_bars_can_be_drawn_on():
    def background(fig, y):
        ax = fig.subplots()
        fig.colorbar(ax.imshow(np.eye(3), aspect="auto"))
        return ax, ax.twinx(), ax.inset_axes([0, 0, 0.3, 0.3])

    explorer = make(background=background, draw=lambda axes, y: [ax.plot(X, y) for ax in axes])
    assert len(explorer.set(slope=3).set(slope=4).artists) == 3


def test_only_the_named_controls_redo_the_background():
    made = []

    def background(fig, y):
        made.append(y[0])
        return two_panels(fig, y)

    explorer = make(background=background, redraw_on=["lift"])
    explorer.set(slope=5).set(lift=True).set(slope=6)
    assert made == [0, 1]
    assert len(explorer.figure.axes) == 2


@pytest.mark.parametrize(
    "draw",
    [
        lambda axes, y: axes[0].set_ylim(0, y[-1]),
        lambda axes, y: axes[0].set_title(y[-1]),
        lambda axes, y: axes[0].set_xlabel(y[-1]),
        lambda axes, y: axes[0].set_xticks([0, 1], ["a", y[-1]]),
    ],
)
def test_a_change_that_would_not_show_is_refused(draw):
    with pytest.raises(RuntimeError, match="in the background"):
        make(draw=draw)


def test_an_animated_title_moves():
    def background(fig, y):
        ax = fig.subplots()
        ax.set_title("any text", animated=True)
        return ax

    explorer = make(background=background, draw=lambda ax, y: ax.set_title(y[-1]))
    first = explorer.picture.value
    assert explorer.set(slope=3).picture.value != first
    assert explorer.set(slope=2).picture.value == first


@pytest.mark.parametrize("part", ["compute", "background", "draw", "readout"])
def test_a_failure_is_shown_and_raised_and_the_explorer_recovers(part):
    working = {
        "compute": lambda slope, lift: slope * X,
        "background": two_panels,
        "draw": lambda axes, y: axes[0].plot(X, y),
        "readout": lambda y: "fine",
    }
    broken = []

    def fragile(*args, **values):
        result = working[part](*args, **values)
        if broken:
            raise ValueError("<b>no</b>")
        return result

    explorer = make(**working | {part: fragile}, redraw_on=["slope"])
    first = explorer.picture.value
    broken.append(True)
    with pytest.raises(ValueError):
        explorer.controls["slope"].value = 9
    assert 'role="alert"' in words_on_page(explorer)
    assert "ValueError: &lt;b&gt;no&lt;/b&gt;" in words_on_page(explorer)
    broken.clear()
    explorer.reset()
    assert (explorer.readout, explorer.picture.value) == ("fine", first)


def test_setting_several_controls_draws_one_frame():
    frames = []
    explorer = make(draw=lambda axes, y: frames.append(y[-1]))
    explorer.set(slope=5, lift=True)
    explorer.reset()
    assert frames == [2, 6, 2]


def test_buttons_act_and_reset_forgets():
    pins = []
    explorer = make(
        buttons={"Pin": lambda y: pins.append(y[-1])},
        on_reset=pins.clear,
        details=lambda y: f"<{len(pins)} pins>",
    )
    explorer.set(slope=4).buttons["Pin"].click()
    assert pins == [4]
    assert "&lt;1 pins&gt;" in explorer.widget.children[3].value
    explorer.buttons["Reset"].click()
    assert (explorer.details, explorer.values) == ("<0 pins>", explorer.defaults)


def play(explorer):
    """Tick as the browser would, and return the values that the first control went through."""
    player, seen = explorer.player, []
    player.button.value = True
    while player.clock.playing:
        player.clock.value += 1
        seen.append(next(iter(explorer.values.values())))
    return seen


def test_play_goes_on_from_here_and_then_starts_over():
    explorer = make(play="slope").set(slope=6)
    assert play(explorer) == [7, 8, 9]
    assert explorer.player.button.description == "Play"
    assert play(explorer) == list(range(1, 10))


def test_play_strides_through_a_thousand_rounds():
    explorer = make(controls={"n": controls.n_estimators(1000)}, compute=lambda n: X, play="n")
    seen = play(explorer)
    assert seen[:10] == list(range(1, 11)) and seen[-1] == 1000 and len(seen) <= 100


def test_a_tick_that_arrives_after_pause_moves_nothing():
    explorer = make(play="slope")
    explorer.player.button.value = True
    explorer.player.button.value = False
    explorer.player.clock.value = 1
    assert explorer.values == explorer.defaults


def test_the_output_holds_the_widget_and_a_described_picture():
    data, _ = make(readout=lambda y: "a < b")._repr_mimebundle_()
    assert {"application/vnd.jupyter.widget-view+json", "image/png"} < set(data)
    assert data["text/plain"] == "A line."
    assert 'alt="A line."' in data["text/html"] and "a &lt; b" in data["text/html"]


def test_an_unknown_control_is_named():
    with pytest.raises(ValueError, match="'depth'"):
        make().set(depth=3)
    with pytest.raises(ValueError, match="'depth'"):
        make(redraw_on=["depth"])


def test_moves_leave_memory_flat():
    explorer = make(draw=lambda axes, y: axes[0].bar(X[:2], y[:2]), width=2, height=1.5)

    def memory_after(moves):
        for move in range(moves):
            explorer.set(slope=1 + move % 9)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    before, after = memory_after(45), memory_after(180)
    tracemalloc.stop()
    assert after - before < 100_000
