"""Sums of squares drawn as what they are: areas."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba

from course_utils.plots.style import INK, MUTED, PREDICTION, RESIDUAL

COLOURS = {"SST": MUTED, "SSR": PREDICTION, "SSE": RESIDUAL, "C": INK}
PREDICTED: dict[str, Any] = {"marker": "s", "ms": 4, "linestyle": "", "color": PREDICTION}
TITLES = ["SST: target to mean", "SSR: prediction to mean", "SSE: target to prediction"]


def square_axes(
    axes: Sequence[Axes],
    x: np.ndarray,
    y: np.ndarray,
    colour: str,
    legend: str,
    **limits: tuple[float, float],
) -> None:
    """The still part of three panels: the rows and their mean, on one scale across and up."""
    for ax, title in zip(axes, TITLES, strict=True):
        ax.set(aspect="equal", xlabel="x", **limits)
        ax.set_title(title, fontsize=11)
        ax.axhline(y.mean(), color=INK, linewidth=1, linestyle="--", label="mean")
        ax.plot(x, y, "o", color=colour, zorder=3, label="target")
        ax.locator_params(nbins=4, steps=[1, 2, 5, 10])
    axes[0].set_ylabel("y")
    axes[0].plot([], [], label="prediction", **PREDICTED)
    axes[0].legend(loc=legend, fontsize=10, borderaxespad=0)  # type: ignore[call-overload]


def draw_boxes(
    ax: Axes, corners: tuple, opposite: tuple, colours: Sequence[str], label: str
) -> PolyCollection:
    """See-through boxes, each from one of the (x, y) `corners` to its `opposite`."""
    x0, y0, x1, y1 = np.broadcast_arrays(*corners, *opposite)
    outlines = np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]]).transpose(2, 0, 1)
    faces = [to_rgba(colour, 0.3) for colour in colours]
    boxes = PolyCollection(list(outlines), facecolors=faces, edgecolors=colours, lw=1, gid=label)
    ax.add_collection(boxes, autolim=False)
    return boxes


def draw_squares(
    ax: Axes, x: np.ndarray, start: np.ndarray | float, end: np.ndarray, name: str
) -> PolyCollection:
    """A square on each gap from `start` to `end`, reaching towards the middle so that it fits."""
    reach = np.abs(end - start) * np.where(x < np.mean(ax.get_xlim()), 1, -1)
    return draw_boxes(ax, (x, start), (x + reach, end), [COLOURS[name]], name)


def draw_sums(axes: Sequence[Axes], x: np.ndarray, y: np.ndarray, predicted: np.ndarray) -> None:
    """The squares of SST, SSR and SSE, a panel for each."""
    draw_squares(axes[0], x, y.mean(), y, "SST")
    draw_squares(axes[1], x, y.mean(), predicted, "SSR")
    draw_squares(axes[2], x, predicted, y, "SSE")
    for ax in axes[1:3]:
        ax.plot(x, predicted, **PREDICTED)
