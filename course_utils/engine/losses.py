"""What boosting does between trees: AdaBoost's reweighting, and gradients and leaf values."""

import numpy as np

from .compiling import kernel, loop, step
from .ordering import row_weight
from .quantiles import ALMOST, lower_quantile
from .workspace import Workspace

LINEAR, SQUARE, EXPONENTIAL = range(3)
SQUARED_ERROR, ABSOLUTE_ERROR, HUBER, QUANTILE = range(4)


@loop
def reweight(
    errors: np.ndarray, chances: np.ndarray, loss: int, learning_rate: float
) -> tuple[float, float]:
    """One round of AdaBoost.R2, from the rows' absolute errors, which become their losses.

    Updates `chances`, which add up to 1, and returns the mean loss and the tree's weight. A
    weight of 0 means that boosting must stop: the mean loss is 0, or one half or more.
    """
    largest = 0.0
    for row in range(len(errors)):
        errors[row] *= chances[row] > 0
        largest = max(largest, errors[row])
    if largest == 0:
        return 0.0, 0.0
    mean_loss = worst = 0.0
    for row in range(len(errors)):
        share = errors[row] / largest
        if loss == SQUARE:
            share *= share
        elif loss == EXPONENTIAL:
            share = -np.expm1(-share)
        errors[row], worst = share, max(worst, share)
        mean_loss += chances[row] * share
    if not 0 < mean_loss < 0.5 * ALMOST:
        return mean_loss, 0.0

    # β^((1 - L)·rate), over its largest value so that the weights cannot all round to 0
    tree_weight, total = learning_rate * (np.log1p(-mean_loss) - np.log(mean_loss)), 0.0
    for row in range(len(errors)):
        chances[row] *= np.exp(tree_weight * (errors[row] - worst))
        total += chances[row]
    for row in range(len(errors)):
        chances[row] /= total
    return mean_loss, tree_weight


reweight_rows = kernel(reweight)


@step
def huber_delta(
    residuals: np.ndarray, weights: np.ndarray, alpha: float, spare: np.ndarray
) -> float:
    """The size of residual beyond which Huber's loss is linear."""
    sizes, copies = spare[: len(weights)], spare[len(weights) : 2 * len(weights)]
    for row in range(len(weights)):
        sizes[row], copies[row] = abs(residuals[row]), weights[row]
    return lower_quantile(sizes, copies, alpha)


@step
def negative_gradient(
    residuals: np.ndarray, loss: int, alpha: float, delta: float, zero: float, out: np.ndarray
) -> None:
    """The target of the next tree under a robust loss. Residuals within `zero` count as 0."""
    up, down = (alpha, alpha - 1) if loss == QUANTILE else (1.0, -1.0)
    for row in range(len(out)):
        if loss == HUBER:
            out[row] = min(max(residuals[row], -delta), delta)
        else:
            out[row] = up if residuals[row] >= -zero else down


@step
def refit_leaves(
    tree: np.ndarray,
    work: Workspace,
    residuals: np.ndarray,
    loss: int,
    alpha: float,
    delta: float,
    spare: np.ndarray,
) -> None:
    """Give each leaf the step that suits a robust loss, and each inner node its leaves' mean."""
    for number in range(len(tree) - 1, -1, -1):
        node = tree[number]
        if node.n_rows == 0:
            continue
        if node.left != number:
            left, right = tree[node.left], tree[node.left + 1]
            node.value = (left.weight * left.value + right.weight * right.value) / node.weight
            continue
        rows = work.rows[work.node_starts[number] :][: node.n_rows]
        values, weights = spare[: len(rows)], spare[len(rows) : 2 * len(rows)]
        for index in range(len(rows)):
            values[index], weights[index] = (
                residuals[rows[index]],
                row_weight(work.weights, rows[index]),
            )
        node.value = lower_quantile(values, weights, alpha if loss == QUANTILE else 0.5)
        if loss == HUBER:
            pull = 0.0
            for row in rows:
                pull += row_weight(work.weights, row) * min(
                    max(residuals[row] - node.value, -delta), delta
                )
            node.value += pull / node.weight
