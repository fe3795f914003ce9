"""Trees made of nested dictionaries, as lessons 1 and 2 build them."""

import numpy as np
from matplotlib.axes import Axes
from sklearn.utils import Bunch

from course_utils.plots.labels import Labels, draw_labels
from course_utils.plots.style import MUTED, PREDICTION


def draw_index(ax: Axes, index: dict, answers: dict[str, str]) -> Labels:
    """Lesson 1's sub-tables, opened along one row's `answers`, which go from feature to value."""
    node, x, boxes = index, 0.0, [(0.0, 0, "everyone", PREDICTION)]
    for depth, answer in enumerate(answers.values(), 1):
        places = dict(zip(node, x + np.arange(len(node)) - (len(node) - 1) / 2, strict=True))
        for value, child in node.items():
            colour, width = (PREDICTION, 3) if value == answer else (MUTED, 1.2)
            ax.plot([x, places[value]], [depth - 1, depth], color=colour, linewidth=width)
            text = value if isinstance(child, dict) else f"{value}: {child:.1f}"
            boxes.append((places[value], depth, text, colour))
        node, x = node[answer], places[answer]
    across, down, texts, edges = zip(*boxes, strict=True)
    ax.set(xlim=(min(across) - 0.5, max(across) + 0.5), ylim=(len(answers) + 0.4, -0.4), xticks=[])
    ax.set_yticks(range(1, len(answers) + 1), [f"{feature}?" for feature in answers])
    ax.tick_params(length=0)
    ax.set_frame_on(False)
    return draw_labels(ax, across, down, texts, fill="#F4F4F4", edge=edges)


def as_arrays(tree: dict) -> Bunch:
    """A stand-in for a fitted model, with a `tree_` by scikit-learn's names.

    Every node has a "value", and a split also has "feature", "threshold", "left" and "right".
    """
    nodes, lefts = [tree], []
    for node in nodes:  # the list grows as we go, a level at a time
        lefts.append(len(nodes) if "left" in node else -1)
        if "left" in node:
            nodes += [node["left"], node["right"]]
    left = np.array(lefts)
    arrays = Bunch(
        children_left=left,
        children_right=np.where(left < 0, -1, left + 1),
        feature=np.array([node["feature"] if "left" in node else -2 for node in nodes]),
        threshold=np.array([node["threshold"] if "left" in node else -2.0 for node in nodes]),
        value=np.array([node["value"] for node in nodes], dtype=float),
    )
    return Bunch(tree_=arrays, n_features_in_=max(arrays.feature.max() + 1, 1))
