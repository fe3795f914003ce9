"""What only a browser can show about the live figure and the slide check."""

from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from tests.browser.slides import present

SLOW_EXPLORER = """
import time
from course_utils.explorers import controls
from course_utils.explorers.live import Explorer

frames = []

def compute(n, broken):
    time.sleep(0.2)
    frames.append(n)
    return n / (not broken)

Explorer(
    controls={
        "n": controls.int_slider("a label that is longer than most", 1, 60, 1),
        "broken": controls.toggle("broken"),
    },
    compute=compute,
    background=lambda fig, n: fig.add_subplot(xlim=(0, 60)),
    draw=lambda ax, n: ax.axvline(n),
    readout=lambda n: f"{n:.0f} in frame {len(frames)} <b>bold</b> " + "words " * int(n / 3),
    alt="A rule.",
    play="n",
    interval=30,
)
"""

# Notes, at every repaint, the explorer's height and whether its picture is there.
WATCH = """root => {
    window.seen = new Set();
    const image = root.querySelector("img");
    const look = () => {
        seen.add(`${root.offsetHeight} ${image.isConnected} ${image.naturalWidth}`);
        requestAnimationFrame(look);
    };
    look();
}"""


def value_and_frame(explorer):
    value, _, _, frame, *_ = explorer.readout.inner_text().split()
    return value, int(frame)


def test_a_slow_explorer(tmp_path, write_notebook, open_notebook):
    cell = new_code_cell(SLOW_EXPLORER, metadata={"tags": ["explorer"]})
    notebook = open_notebook(write_notebook(tmp_path / "slow.ipynb", cell), width=1024, scale=2)
    notebook.run_all()
    (explorer,) = notebook.explorers()
    expect(explorer.picture).to_have_accessible_name("A rule.")
    expect(explorer.readout).to_contain_text("<b>bold</b>")
    assert explorer.picture.evaluate("image => image.naturalWidth >= 2 * image.width")
    for part in [explorer.root, *explorer.root.locator(".widget-label").all()]:
        assert part.evaluate("node => node.scrollWidth <= node.clientWidth")
    explorer.root.evaluate(WATCH)

    # Once the hand stops, only the frames on their way and the last value are left to draw.
    explorer.drag(0, 0.5)
    _, at_release = value_and_frame(explorer)
    explorer.settle()
    value, frame = value_and_frame(explorer)
    assert value == explorer.value(0) != "1" and frame <= at_release + 3

    # The clock ticks far faster than the frames come, so Play has to skip some.
    explorer.root.get_by_role("button", name="Play").press("Space")
    expect(explorer.readout).to_contain_text("60 in frame", timeout=30_000)
    expect(explorer.root.get_by_role("button", name="Play")).to_be_visible()
    assert value_and_frame(explorer)[1] < frame + 60 - int(value)

    explorer.root.get_by_role("checkbox").press("Space")
    expect(explorer.root.get_by_role("alert")).to_contain_text("ZeroDivisionError")
    explorer.click("Reset")
    assert value_and_frame(explorer)[0] == explorer.value(0) == "1"
    assert len(notebook.page.evaluate("[...seen]")) == 1, "the page jumped or the picture blinked"


def test_the_slide_check_finds_what_does_not_fit(tmp_path, write_notebook, open_notebook):
    def slide(make, source, kind="slide"):
        return make(source, metadata={"slideshow": {"slide_type": kind}})

    path = write_notebook(
        tmp_path / "deck.ipynb",
        slide(new_markdown_cell, "# Fits\n\n$$x^2$$"),
        slide(new_markdown_cell, "words " * 900, "skip"),
        slide(new_markdown_cell, "words " * 300),
        slide(new_markdown_cell, "words " * 300, "fragment"),
        slide(new_code_cell, "# " + "wide" * 50, "subslide"),
        slide(new_markdown_cell, "$$" + "x + " * 80 + "x$$"),
        slide(new_markdown_cell, "Shown"),
        slide(new_markdown_cell, "Lost", "-"),
        slide(new_markdown_cell, "Shown", ""),
        slide(new_markdown_cell, "$$x^2^3$$"),
    )
    notebook = open_notebook(path)
    found = [[fault.split()[-1] for fault in shown.faults] for shown in present(notebook)]
    assert found[:-1] == [[], ["tall"], ["wide"], ["wide"], ["hidden"]]
    assert found[-1] in (["broken"], ["wide", "broken"])  # the second in JupyterLab 4.6
