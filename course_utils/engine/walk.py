"""Prediction: walking rows down fitted trees."""

import numpy as np

from .compiling import kernel, loop, read_only

# Rows step down a tree together, a level at a time. No step waits for another or branches.
BLOCK = 32


@loop
def descend(tree: np.ndarray, X: np.ndarray, max_depth: int, reached: np.ndarray) -> None:
    """Find the node that each row of X reaches in at most `max_depth` steps."""
    for start in range(0, len(X), BLOCK):
        rows, at = X[start : start + BLOCK], reached[start : start + BLOCK]
        for row in range(len(rows)):
            at[row] = 0
        for _ in range(max_depth):
            moved = np.uint32(0)
            for row in range(len(rows)):
                node = tree[at[row]]
                value = rows[row, node.feature]
                right = node.missing_right if np.isnan(value) else value > node.threshold
                child = np.uint32(node.left + right)
                moved = np.uint32(moved | (child ^ at[row]))
                at[row] = child
            if not moved:
                break


@kernel
def _add_values(
    nodes: np.ndarray,
    starts: np.ndarray,
    X: np.ndarray,
    max_depth: int,
    reached: np.ndarray,
    out: np.ndarray,
) -> None:
    for number in range(len(starts) - 1):
        tree, totals = nodes[starts[number] :], out[number % len(out)]
        descend(tree, X, max_depth, reached)
        for row in range(len(X)):
            totals[row] += tree[reached[row]].value


def walk(
    nodes: np.ndarray, starts: np.ndarray, X: np.ndarray, max_depth: int, summed: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Return the trees' values as [tree, row], or their sum as [1, row], and the last's nodes."""
    out = np.zeros((1 if summed else len(starts) - 1, len(X)))
    reached = np.empty(len(X), np.uint32)
    _add_values(nodes, starts, read_only(X), max_depth, reached, out)
    return out, reached
