import numpy as np
import pytest

from course_utils.plots.labels import draw_labels
from course_utils.plots.style import figure, pixels


@pytest.mark.parametrize("align", ["left", "center", "right"])
def test_a_label_lands_where_matplotlib_would_put_it(align):
    def inked_box(write):
        fig, ax = figure(width=3, height=1)
        ax.set_axis_off()
        write(ax)
        fig.canvas.draw()
        rows, columns = np.nonzero(np.asarray(pixels(fig).convert("L")) < 128)
        return [rows.min(), rows.max(), columns.min(), columns.max()]

    text = "Ty $1 ≤ $2"
    ours = inked_box(lambda ax: draw_labels(ax, 0.5, 0.4, [text], size=11, align=align))
    usual = inked_box(
        lambda ax: ax.text(0.5, 0.4, text, size=11, ha=align, va="center", parse_math=False)
    )
    np.testing.assert_allclose(ours, usual, atol=12)
