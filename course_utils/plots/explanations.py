"""Drawings that explain a model: a curve for each row, and one prediction taken apart."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.typing import ColorType
from numpy.typing import ArrayLike

from course_utils.plots.style import DIVERGING, INK, MUTED, PREDICTION, TREE, plain


def draw_bars(
    ax: Axes, starts: ArrayLike, ends: ArrayLike, colours: Sequence[ColorType]
) -> PolyCollection:
    """Level bars at heights 0, 1, 2, ..., as one artist that is quick to redraw."""
    spans = enumerate(zip(*np.broadcast_arrays(starts, ends), strict=True))
    boxes = [[(a, i - 0.35), (b, i - 0.35), (b, i + 0.35), (a, i + 0.35)] for i, (a, b) in spans]
    bars = PolyCollection(boxes, facecolors=colours)
    ax.add_collection(bars, autolim=False)
    return bars


def draw_ice(ax: Axes, grid: np.ndarray, groups: Mapping[str, np.ndarray]) -> None:
    """A thin line for each row of one or two named groups, and the mean of them all."""
    for (name, curves), colour in zip(groups.items(), [MUTED, TREE], strict=False):
        lines = [np.column_stack([grid, curve]) for curve in curves]
        ax.add_collection(LineCollection(lines, colors=colour, linewidths=0.7, alpha=0.35))
        ax.plot([], [], color=colour, lw=1, label=plain(name))
    mean = np.vstack(list(groups.values())).mean(axis=0)
    ax.plot(grid, mean, color=PREDICTION, lw=4, label="their mean")


def draw_waterfall(
    ax: Axes, names: Iterable[str], row: np.ndarray, start: float, contributions: np.ndarray
) -> PolyCollection:
    """Each feature's bar begins where the last one ended, from `start` to the prediction."""
    totals = start + np.r_[0, np.cumsum(contributions)]
    shade = colormaps[DIVERGING]
    colours = [shade(0.72 if amount > 0 else 0.25) for amount in contributions]
    bars = draw_bars(ax, totals[:-1], totals[1:], colours)
    for place, amount in enumerate(contributions):
        ax.annotate(
            f"{amount:+,.0f}".replace("-", "−"),
            (totals[place : place + 2].max(), place),
            xytext=(4, 0),
            textcoords="offset points",
            va="center",
            bbox={"color": "white", "pad": 0.5},
        )
    ax.axvline(start, color=INK, lw=1, ls=":", label=f"start: {start:,.0f}")
    ax.axvline(totals[-1], color=PREDICTION, lw=1.5, label=f"prediction: {totals[-1]:,.0f}")
    labels = [f"{plain(name)} = {value:.2g}" for name, value in zip(names, row, strict=True)]
    ax.set_yticks(range(len(labels)), labels)
    room = np.ptp(totals) or 1
    ax.set_xlim(totals.min() - 0.05 * room, totals.max() + 0.25 * room)
    ax.set_ylim(len(labels) - 0.4, -0.6)
    return bars
