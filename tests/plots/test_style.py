import base64
import io
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from course_utils.plots import style


def test_importing_changes_no_setting_and_leaves_pyplot_alone():
    code = (
        "import sys, matplotlib; before = matplotlib.rcParams['font.size'];"
        "import course_utils.explorers.live;"
        "assert matplotlib.rcParams['font.size'] == before;"
        "assert 'matplotlib.pyplot' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_stored_picture_is_sharp_true_and_described():
    fig, ax = style.figure(width=4, height=3)
    ax.imshow(np.add.outer(np.arange(12), np.arange(50)), aspect="auto")
    fig.canvas.draw()
    data, metadata = style.picture_bundle(fig, 'A "b" <c>')
    picture = Image.open(io.BytesIO(base64.b64decode(data["image/png"]))).convert("RGB")
    assert picture.size == (800, 600) and metadata["image/png"]["width"] == 400
    assert picture.getpixel((0, 0)) == (255, 255, 255)
    error = np.asarray(picture, dtype=int) - np.asarray(style.pixels(fig).convert("RGB"))
    assert np.abs(error).mean() < 2
    assert 'alt="A &quot;b&quot; &lt;c&gt;"' in data["text/html"]


def test_show_needs_alt_text():
    with pytest.raises(ValueError, match="alt is empty"):
        style.show(style.figure()[0], " ")


@pytest.mark.parametrize("text", [r"$\nonsense$", "cost in $ or $_", r"a\$b$"])
def test_plain_text_is_drawn_letter_for_letter(text):
    fig, ax = style.figure()
    escaped, literal = ax.text(0, 0, style.plain(text)), ax.text(0, 0, text, parse_math=False)
    assert escaped.get_window_extent().width == literal.get_window_extent().width
