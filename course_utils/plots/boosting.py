"""Pictures of boosting: the sum so far, what the next tree is fitted to, and the errors."""

import numpy as np
from matplotlib.axes import Axes

from course_utils.plots.curves import curve_axes
from course_utils.plots.style import INK, MUTED, PREDICTION, RESIDUAL, TRAIN, VALID, figure, show

HOURS = np.linspace(0, 24, 289)


def hour_axes(ax: Axes, title: str, ylabel: str, ylim: tuple[float, float]) -> None:
    """A panel that runs through one day, with a rule at zero if zero lies inside it."""
    ax.set(title=title, xlabel="hour", xlim=(0, 24), xticks=range(0, 25, 6))
    ax.set(ylabel=ylabel, ylim=ylim)
    ax.locator_params("y", steps=[1, 2, 5, 10])
    if ylim[0] < 0:
        ax.axhline(0, color=MUTED, linewidth=1)


def draw_sum(ax: Axes, x: np.ndarray, y: np.ndarray, curve: np.ndarray) -> None:
    """The training rows, and the model's prediction at each of `HOURS`."""
    ax.plot(x, y, "o", color=TRAIN, alpha=0.55, ms=4, mew=0, label="training rows")
    ax.plot(HOURS, curve, color=PREDICTION, drawstyle="steps-mid", label="prediction")


def draw_next_tree(
    ax: Axes, x: np.ndarray, targets: np.ndarray, curve: np.ndarray, drawn: np.ndarray
) -> None:
    """A tree over the targets it was fitted to. Rows that are not in `drawn` are hollow."""
    seen = np.isin(np.arange(len(x)), drawn)
    ax.plot(x[~seen], targets[~seen], "o", color=MUTED, mfc="none", ms=4, label="not drawn")
    ax.plot(x[seen], targets[seen], "o", color=RESIDUAL, ms=4, mew=0, label="residuals")
    ax.plot(HOURS, curve, color=INK, lw=1.5, drawstyle="steps-mid", label="next tree")


def show_rounds(X: np.ndarray, y: np.ndarray, curves: dict[str, np.ndarray], alt: str) -> None:
    """The same readings in a row of panels, each under one of the titled `curves`."""
    fig, axes = figure(1, len(curves), height=2.8, sharey=True)
    for ax, (title, curve) in zip(axes, curves.items(), strict=True):
        hour_axes(ax, title, "temperature (°C)", (0, 1.1 * y.max()))
        draw_sum(ax, X[:, 0], y, curve)
        ax.label_outer()
    show(fig, alt)


def show_error_curves(errors: dict[str, np.ndarray], alt: str) -> None:
    """Up to three named curves of validation MSE against the number of trees."""
    fig, ax = figure(height=3)
    top = 4 * min(mse.min() for mse in errors.values())
    n_trees = max(map(len, errors.values()))
    curve_axes(ax, "trees", "validation MSE", (1, n_trees), (0, top), log=True, legend=None)
    for (name, mse), dashes in zip(errors.items(), [":", "-", "--"], strict=False):
        ax.plot(np.arange(1, len(mse) + 1), mse, dashes, color=VALID, label=name)
    ax.legend(loc="lower left", ncols=3, handlelength=2.5)
    show(fig, alt)
