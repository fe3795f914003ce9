"""The nested dictionaries of lesson 2, laid out as the arrays that the drawings read."""

import numpy as np
from sklearn.utils import Bunch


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
