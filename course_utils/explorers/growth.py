"""Grow a tree on two of Boston's features: its questions, its rectangles and its errors."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from course_utils.datasets.bundled import load_boston, split_rows
from course_utils.explorers import controls
from course_utils.explorers.live import Explorer
from course_utils.models.tree import RegressionTree
from course_utils.plots.curves import curve_axes, draw_curves, mark_curves
from course_utils.plots.nested import as_arrays
from course_utils.plots.partition import draw_regions, node_boxes
from course_utils.plots.style import INK, PREDICTION, SEQUENTIAL
from course_utils.plots.tree import draw_tree

FEATURES = ["RM", "LSTAT"]
LIMITS = np.array([[3.4, 9.0], [0.0, 39.0]])
VALUES = (5, 50)
DEEPEST = {"max_depth": 12, "splits": 4}


class Growth(NamedTuple):
    """One tree, and what it looks like after each step: a split, or a whole level of them."""

    tree: Any
    boxes: np.ndarray
    splits: list[list[int]]
    leaves: list[np.ndarray]
    train_mse: list[float]
    valid_mse: list[float]


class Frame(NamedTuple):
    step: int
    growth: Growth


def grow_tree(X: np.ndarray, y: np.ndarray, max_depth: int, min_samples_leaf: int) -> Any:
    return RegressionTree(max_depth=max_depth, min_samples_leaf=min_samples_leaf).fit(X, y)


def growth_explorer(grow: Callable[..., Any] = grow_tree, by: str = "max_depth") -> Explorer[Frame]:
    """Grow a tree `by` "max_depth" or by "splits".

    `grow(X, y, max_depth, min_samples_leaf)` gives a fitted tree, or lesson 2's dictionaries.
    """
    if by not in DEEPEST:
        raise ValueError(f"by must be one of {list(DEEPEST)}, not {by!r}.")
    features, target = load_boston()
    X_known, _, y_known, _ = split_rows(features[FEATURES], target)
    X, X_valid, y, y_valid = (part.to_numpy() for part in split_rows(X_known, y_known))
    last = 2 ** DEEPEST[by] - 1 if by == "splits" else DEEPEST[by]

    @lru_cache(maxsize=8)
    def fit(min_samples_leaf: int) -> Growth:
        tree = grow(X.copy(), y.copy(), DEEPEST[by], min_samples_leaf)
        tree = as_arrays(tree) if isinstance(tree, dict) else tree
        nodes, order = tree.tree_, _splits_in_order(tree.tree_)
        splits = [
            list(order)[:step] if by == "splits" else [n for n in order if order[n] < step]
            for step in range(last + 1)
        ]
        leaves = [
            np.setdiff1d([0, *nodes.children_left[made], *nodes.children_right[made]], made)
            for made in (np.array(some, dtype=int) for some in splits)
        ]
        boxes = node_boxes(nodes, LIMITS)

        def errors(rows: np.ndarray, targets: np.ndarray) -> list[float]:
            inside = (boxes[:, None, :, 0] < rows) & (rows <= boxes[:, None, :, 1])
            sse = np.sum(inside.all(axis=2) * (targets - nodes.value.reshape(-1, 1)) ** 2, axis=1)
            return [sse[some].sum() / len(targets) for some in leaves]

        return Growth(tree, boxes, splits, leaves, errors(X, y), errors(X_valid, y_valid))

    def background(fig: Figure, _: Frame) -> Any:
        panels = fig.subplot_mosaic("tt;pe", height_ratios=[1.2, 1])
        top, plane, errors = (panels[letter] for letter in "tpe")
        top.set_axis_off()
        plane.set(xlabel="RM (rooms)", ylabel="LSTAT (%)", xlim=LIMITS[0], ylim=LIMITS[1])
        plane.plot(*X.T, "o", ms=2.6, mfc="w", mec=INK, mew=0.5, animated=True, zorder=2)
        shades = ScalarMappable(Normalize(*VALUES), SEQUENTIAL)
        fig.colorbar(shades, ax=plane, label=r"value (\$1000s)", pad=0.02)
        curve_axes(errors, by, "MSE", (0, last), (0, 100))
        return top, plane, errors

    def newest(frame: Frame) -> int | None:
        made = frame.growth.splits[frame.step]
        return made[-1] if by == "splits" and len(made) == frame.step > 0 else None

    def draw(axes: Any, frame: Frame) -> None:
        (top, plane, errors), (step, growth) = axes, frame
        made, leaves, new = set(growth.splits[step]), growth.leaves[step], newest(frame)
        draw_tree(top, growth.tree, FEATURES, splits=made, highlight=new, value_range=VALUES)
        values = np.ravel(growth.tree.tree_.value)[leaves]
        edges = {"edgecolors": "w", "linewidths": 0.6, "antialiaseds": False}
        draw_regions(plane, growth.boxes[leaves], array=values, clim=VALUES, gid="leaves", **edges)
        if new is not None:
            draw_regions(plane, growth.boxes[[new]], fc="none", ec=PREDICTION, lw=2.5, zorder=3)
        # The curves end at the slider, so that they do not give away the learner's guess.
        so_far = range(step + 1), growth.train_mse[: step + 1], growth.valid_mse[: step + 1]
        draw_curves(errors, *so_far)
        mark_curves(errors, *so_far, at=step)

    def readout(frame: Frame) -> str:
        step, growth = frame
        count, nodes = len(growth.leaves[step]), growth.tree.tree_
        if (new := newest(frame)) is not None:
            start = f"Split {step} asks {FEATURES[nodes.feature[new]]} ≤ {nodes.threshold[new]:.4g}"
        elif by == "splits":
            start = "No node can be split further" if step else "No split yet"
        else:
            start = f"Depth limit {step}"
        return (
            f"{start}: {count} {'leaf' if count == 1 else 'leaves'}. The MSE is "
            f"{growth.train_mse[step]:.1f} on training rows and {growth.valid_mse[step]:.1f} on "
            "validation rows."
        )

    main = controls.int_slider(by, 0, last, 2)
    leaf_sizes = controls.step_slider("min_samples_leaf", [1, 2, 5, 10, 20, 50], 1)
    return Explorer(
        controls={by: main, "min_samples_leaf": leaf_sizes},
        compute=lambda min_samples_leaf, **step: Frame(step[by], fit(min_samples_leaf)),
        background=background,
        draw=draw,
        readout=readout,
        alt="A tree, the rectangles that its leaves cover, and its training and validation errors.",
        play=by,
        interval=900,
        height=4.9,
    )


def _splits_in_order(nodes: Any) -> dict[int, int]:
    """Each split node and its depth, in the order of the recursion: left branch, then right."""
    depths, waiting = {}, [(0, 0)]
    while waiting:
        node, depth = waiting.pop()
        if nodes.children_left[node] >= 0:
            depths[int(node)] = depth
            waiting.append((nodes.children_right[node], depth + 1))
            waiting.append((nodes.children_left[node], depth + 1))
    return depths
