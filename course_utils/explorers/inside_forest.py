"""Inside a forest: which rows each tree drew, what the trees say alone, and their mean."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from course_utils.datasets.wave import GRID, noisy_wave
from course_utils.explorers import controls
from course_utils.explorers.live import Explorer
from course_utils.models.forest import RandomForest
from course_utils.plots.curves import curve_axes, draw_curves, mark_curves
from course_utils.plots.style import INK, MUTED, PREDICTION, TRAIN

# forest(X, y, samples, X_new, max_depth) predicts X_new by one tree per sample of row numbers.
Forest = Callable[[np.ndarray, np.ndarray, list[np.ndarray], np.ndarray, int], ArrayLike]

N_ROWS = 30
NOISE = 0.25
DEEPEST = 8
SHOWN = 12  # trees, counting back from the newest


class Frame(NamedTuple):
    n_estimators: int
    counts: np.ndarray  # how often each shown tree drew each row, newest tree first
    trees: np.ndarray
    mean: np.ndarray
    train_mse: np.ndarray
    valid_mse: np.ndarray
    alone_mse: float


def inside_forest_explorer(forest: Forest | None = None, most: int = 1000) -> Explorer[Frame]:
    """Add up to `most` trees to a `RandomForest`, or to your own `forest` function."""
    X, y = noisy_wave(N_ROWS, NOISE, seed=3)
    X_valid, y_valid = noisy_wave(200, NOISE, seed=100)
    everywhere = np.vstack([X, X_valid, GRID])
    model = RandomForest(most, max_depth=DEEPEST).fit(X, y)
    samples = list(model.estimators_samples_)
    counts = np.array([np.bincount(rows, minlength=N_ROWS) for rows in samples])
    sizes = np.arange(1, most + 1)

    def fit(depth: int) -> tuple[np.ndarray, ...]:
        if forest is None:
            answers = model.tree_predictions(everywhere, depth)
        else:
            answers = np.array([forest(X, y, [rows], everywhere, depth) for rows in samples])
        train, valid, curves = np.split(answers, [N_ROWS, -len(GRID)], axis=1)
        train_mse, valid_mse = (
            ((part.cumsum(axis=0) / sizes[:, None] - targets) ** 2).mean(axis=1)
            for part, targets in [(train, y), (valid, y_valid)]
        )
        return curves.copy(), train_mse, valid_mse, ((valid - y_valid) ** 2).mean(axis=1)

    fits = [fit(depth) for depth in range(1, DEEPEST + 1)]

    def compute(n_estimators: int, max_depth: int) -> Frame:
        curves, train_mse, valid_mse, alone = fits[max_depth - 1]
        newest = np.arange(n_estimators)[::-1][:SHOWN]
        mean, alone_mse = curves[:n_estimators].mean(axis=0), alone[:n_estimators].mean()
        return Frame(
            n_estimators, counts[newest], curves[newest], mean, train_mse, valid_mse, alone_mse
        )

    def background(fig: Figure, _: Frame) -> Any:
        draws, fitted, errors = fig.subplots(1, 3, width_ratios=[3.1, 3.6, 2.3])
        draws.set(xlabel="row, in order of x", xlim=(0, N_ROWS + 1), ylim=(SHOWN - 0.3, -0.7))
        draws.set_yticks([0, SHOWN - 1], ["newest", "older"], rotation=90, va="center")
        draws.set_title("Who drew which row")
        fitted.set(xlabel="x", ylabel="y", xlim=(0, 6), ylim=(-1.7, 2.4), title="Trees and mean")
        keys = [Line2D([], [], color=colour) for colour in (INK, MUTED, PREDICTION)]
        fitted.legend(keys, ["newest", "older", "mean of all"], loc="upper right")
        top = 1.35 * max(valid_mse.max() for _, _, valid_mse, _ in fits)
        curve_axes(errors, "trees", "MSE", (1, most), (0, top), log=True)
        errors.set_title("Error of the mean")
        return draws, fitted, errors

    def draw(axes: Any, frame: Frame) -> None:
        draws, fitted, errors = axes
        for times in np.unique(frame.counts[frame.counts > 0]):
            ages, rows = np.nonzero(frame.counts == times)
            draws.plot(rows + 1, ages, "o", color=TRAIN, ms=3 * times**0.5, mew=0, gid=f"{times}×")
        older = [np.column_stack([GRID, curve]) for curve in frame.trees[1:]]
        fitted.add_collection(LineCollection(older, colors=MUTED, lw=0.6, alpha=0.7))
        fitted.plot(GRID, frame.trees[0], color=INK, lw=1, gid="newest tree")
        fitted.plot(GRID, frame.mean, color=PREDICTION, lw=2.5, gid="mean")
        fills = np.where(frame.counts[0] > 0, TRAIN, "white")
        fitted.scatter(X, y, 22, fills, edgecolors=TRAIN, zorder=3)
        draw_curves(errors, sizes, frame.train_mse, frame.valid_mse)
        mark_curves(errors, sizes, frame.train_mse, frame.valid_mse, at=frame.n_estimators)

    def readout(frame: Frame) -> str:
        return (
            f"Tree {frame.n_estimators} missed {np.sum(frame.counts[0] == 0)} of {N_ROWS} rows. "
            f"Validation MSE: {frame.alone_mse:.3f} for a typical tree, "
            f"{frame.valid_mse[frame.n_estimators - 1]:.3f} for the mean of the trees."
        )

    return Explorer(
        controls={
            "n_estimators": controls.n_estimators(min(12, most), most),
            "max_depth": controls.max_depth(6, DEEPEST),
        },
        compute=compute,
        background=background,
        draw=draw,
        readout=readout,
        alt="The rows that each tree drew, the trees with their mean, and the mean's errors.",
        play="n_estimators",
        interval=250,
    )
