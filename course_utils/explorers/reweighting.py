"""AdaBoost round by round, with each row drawn as large as its weight."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from course_utils.datasets.wave import GRID, noisy_wave
from course_utils.engine.quantiles import running_medians
from course_utils.explorers import controls
from course_utils.explorers.live import Explorer
from course_utils.models.adaboost import AdaBoost
from course_utils.plots.curves import curve_axes, draw_curves, mark_curves
from course_utils.plots.style import INK, MUTED, PREDICTION, TRAIN

# boost(X, y, n_estimators, max_depth) gives each round's tree, its say and the weights it drew by.
Boost = Callable[[np.ndarray, np.ndarray, int, int], Sequence[tuple[Any, float, np.ndarray]]]

OUTLIER_ROW = 45
DEEPEST = 6


class Run(NamedTuple):
    """One whole fit. All but `y` have a row per round."""

    y: np.ndarray
    weights: np.ndarray
    trees: np.ndarray
    votes: np.ndarray
    train_mse: np.ndarray
    valid_mse: np.ndarray


class Frame(NamedTuple):
    run: Run
    asked: int
    kept: int


def reweighting_explorer(boost: Boost | None = None, most: int = 200) -> Explorer[Frame]:
    """Step through up to `most` rounds of `AdaBoost`, or of your own `boost` function."""
    X, clean = noisy_wave()
    X_valid, y_valid = noisy_wave(300, seed=100)
    everywhere = np.vstack([X, X_valid, GRID])

    def fit(y: np.ndarray, depth: int) -> Run:
        if boost is None:
            model = AdaBoost(max_depth=depth, n_estimators=most).fit(X, y)
            says, weights = model.estimator_weights_, model.row_weights_
            answers = model.tree_predictions(everywhere)
        else:
            trees, *columns = zip(*boost(X, y, most, depth), strict=True)
            says, weights = (np.array(column, dtype=float) for column in columns)
            answers = np.array([tree.predict(everywhere) for tree in trees])
        votes = running_medians(answers, says)
        train, valid, curve = np.split(votes, [len(X), -len(GRID)], axis=1)
        errors = ((train - y) ** 2).mean(axis=1), ((valid - y_valid) ** 2).mean(axis=1)
        return Run(y, weights, answers[:, -len(GRID) :], curve, *errors)

    @lru_cache(maxsize=16)
    def every_depth(outlier: float) -> list[Run]:
        y = clean.copy()
        y[OUTLIER_ROW] += outlier
        return [fit(y, depth) for depth in range(1, DEEPEST + 1)]

    def compute(n_estimators: int, max_depth: int, outlier: float) -> Frame:
        run = every_depth(outlier)[max_depth - 1]
        return Frame(run, n_estimators, min(n_estimators, len(run.votes)))

    def background(fig: Figure, _: Frame) -> Any:
        left, right = fig.subplots(1, 2, width_ratios=[3, 2])
        left.set(xlabel="x", ylabel="y", xlim=(-0.2, 6.2), ylim=(-1.9, 2.7))
        left.set_title("A row's area is its weight")
        keys = [Line2D([], [], color=PREDICTION), Line2D([], [], color=MUTED)]
        left.legend(keys, ["the vote", "newest tree"], loc="upper left")
        curve_axes(right, "trees", "MSE", (1, most), (0, 0.8), log=True)
        return left, right

    def draw(axes: Any, frame: Frame) -> None:
        (left, right), run, last = axes, frame.run, frame.kept - 1
        areas = 2400 * run.weights[last]
        left.scatter(X, run.y, areas, TRAIN, alpha=0.5, lw=0, gid="rows")
        ring = areas[OUTLIER_ROW] + 70
        left.scatter(X[OUTLIER_ROW], run.y[OUTLIER_ROW], ring, "none", edgecolors=INK, zorder=3)
        left.plot(X, run.y, ".", color=TRAIN, ms=3)  # a row of no weight is still there
        left.plot(GRID, run.trees[last], color=MUTED, lw=1.5, gid="newest tree")
        left.plot(GRID, run.votes[last], color=PREDICTION, gid="vote")
        curves = np.arange(1, len(run.votes) + 1), run.train_mse, run.valid_mse
        draw_curves(right, *curves)
        mark_curves(right, *curves, at=frame.asked)

    def readout(frame: Frame) -> str:
        run, last = frame.run, frame.kept - 1
        where = "Round" if frame.kept == frame.asked else "Stopped after round"
        return (
            f"{where} {frame.kept}: the ringed row holds {run.weights[last, OUTLIER_ROW]:.1%} of "
            f"the weight, and the validation MSE is {run.valid_mse[last]:.3f}."
        )

    return Explorer(
        controls={
            "n_estimators": controls.n_estimators(1, most),
            "max_depth": controls.max_depth(4, DEEPEST),
            "outlier": controls.float_slider("lift the ringed row", 0, 3, 0, 0.25),
        },
        compute=compute,
        background=background,
        draw=draw,
        readout=readout,
        alt="Points on a wave, sized by weight, under AdaBoost's vote, and its errors by round.",
        play="n_estimators",
        interval=300,
    )
