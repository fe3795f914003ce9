"""Pictures of two classes: measures of impurity, and a map of the chance of a yes."""

from collections.abc import Callable, Mapping

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from course_utils.plots.style import DIVERGING, INK, MUTED, figure, show

ACROSS, UP = np.linspace(-1.7, 2.7, 64), np.linspace(-1.3, 1.8, 64)
# A row for each cell of the map.
CELLS = np.column_stack([one.ravel() for one in np.meshgrid(ACROSS, UP)])
MARKS = {"no": {"marker": "o", "mfc": "w"}, "yes": {"marker": "^", "mfc": INK}}


def show_functions(
    grid: np.ndarray, functions: Mapping[str, Callable], xlabel: str, ylabel: str, alt: str
) -> None:
    """One or two named functions, drawn over `grid`."""
    fig, ax = figure(width=7, height=2.6)
    styles = [("-", INK), ("--", MUTED)]
    for (name, function), (dashes, colour) in zip(functions.items(), styles, strict=False):
        ax.plot(grid, function(grid), dashes, color=colour, label=name)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.grid()
    if len(functions) > 1:
        fig.legend(loc="outside right center", handlelength=2.2)
    show(fig, alt)


def shades(chances: np.ndarray) -> np.ndarray:
    """Only the paler part of the colour map, so that the rows show on top of it."""
    return mpl.colormaps[DIVERGING](0.15 + 0.7 * chances)


def map_axes(ax: Axes) -> None:
    """The still part of the map, with a key to the rows and the colours underneath."""
    ax.set(xlim=ACROSS[[0, -1]], ylim=UP[[0, -1]], xticks=[], yticks=[])
    ax.set(xlabel="first feature", ylabel="second feature")
    keys = [Line2D([], [], ls="", color=INK, **mark) for mark in MARKS.values()]  # type: ignore[arg-type]
    swatches = shades(np.array([0, 0.5, 1]))
    keys += [Line2D([], [], ls="", marker="s", ms=11, mfc=one, mec=MUTED) for one in swatches]
    names = [*MARKS, "says 0", "says ½", "says 1"]
    ax.figure.legend(
        keys, names, loc="outside lower left", ncols=5, handletextpad=0.1, columnspacing=1
    )


def draw_map(ax: Axes, X: np.ndarray, y: np.ndarray, chances: np.ndarray) -> None:
    """The model's answer at each of `CELLS`, under the training rows."""
    ax.pcolormesh(ACROSS, UP, shades(chances).reshape(len(UP), len(ACROSS), 4), gid="map")
    for label, mark in enumerate(MARKS.values()):
        ax.plot(*X[y == label].T, ls="", color=INK, ms=4, mew=0.7, **mark)  # type: ignore[arg-type]
