"""Why averaging works: correlated pairs, and the variance of a mean of trees."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from course_utils.plots.curves import curve_axes
from course_utils.plots.style import FOREST, INK, MUTED


def draw_pairs(ax: Axes, u: np.ndarray, v: np.ndarray) -> Line2D:
    """Two random quantities against each other, under their measured correlation."""
    (dots,) = ax.plot(u, v, "o", color=INK, ms=3, alpha=0.35, mew=0)
    ax.set(xlabel="U", ylabel="V", xlim=(-3.5, 3.5), ylim=(-3.5, 3.5), aspect="equal")
    ax.set_title(f"correlation {np.corrcoef(u, v)[0, 1]:.2f}")
    return dots


def draw_variances(
    ax: Axes, measured: Mapping[int, float], variance: float, correlation: float
) -> list[Line2D]:
    """The measured variance of a mean of so many trees, against the formula and its floor."""
    most, floor = max(measured), correlation * variance
    sizes = np.geomspace(1, most, 100)
    curve_axes(
        ax,
        "trees, B",
        "variance of their mean",
        (1, most),
        (0, 1.1 * variance),
        log=True,
        legend=None,
    )
    lines = [
        *ax.plot(sizes, floor + (variance - floor) / sizes, color=FOREST, label="the formula"),
        *ax.plot(list(measured), list(measured.values()), "o", color=INK, label="measured"),
        ax.axhline(floor, color=INK, ls="--", lw=1, label="the floor, ρσ²"),
        *ax.plot(sizes, variance / sizes, color=MUTED, ls=":", label="if ρ were 0"),
    ]
    ax.legend(loc="upper right")
    return lines
