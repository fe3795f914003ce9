from functools import cache

import nbformat
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import log_loss

from course_utils import RandomForest, RegressionTree
from course_utils.explorers.two_classes import LEAST_CHANCE, classifier_explorer, moons
from course_utils.plots.classes import CELLS, shades
from course_utils.resources import NOTEBOOKS


@cache
def lesson():
    """The classifiers live in the notebook, so take their definitions from there."""
    names = {"np": np, "RandomForest": RandomForest, "RegressionTree": RegressionTree}
    exec("from functools import partial", names)
    starts = "def forest", "def share_of_say", "def sigmoid", "def log_loss_boost", "models ="
    for cell in nbformat.read(NOTEBOOKS / "12_classification.ipynb", 4).cells:
        if cell.source.startswith(starts):
            definitions = cell.source.split("\n\n\n")
            exec("\n".join(one for one in definitions if one.startswith(("def", "models"))), names)
    return names["models"]


@pytest.fixture(scope="module")
def explorer():
    return classifier_explorer(lesson())


def test_the_map_and_scores_are_a_fresh_fit(drive, explorer):
    (X, y), (X_valid, y_valid) = moons(200, seed=0), moons(500, seed=1)

    def check(explorer):
        n_trees, depth, name = explorer.values.values()
        fresh = lesson()[name](X, y, np.vstack([CELLS, X_valid]), n_trees, depth)[-1]
        on_map, chances = np.split(fresh, [len(CELLS)])
        drawn = explorer.artist("map").get_array().reshape(-1, 4)
        assert_allclose(drawn, shades(on_map), atol=0.03)
        wrong = 100 * np.mean((chances.round(9) > 0.5) != y_valid)
        loss = log_loss(y_valid, chances.clip(LEAST_CHANCE, 1 - LEAST_CHANCE))
        curves = [one for one in explorer.artists if one.get_label() == "validation"]
        assert_allclose([one.get_ydata()[n_trees - 1] for one in curves], [wrong, loss], atol=1e-5)
        assert f"{wrong:.1f}% of validation" in explorer.readout

    drive(explorer, check)


def test_what_the_lesson_says_to_notice(explorer):
    def run(model, depth):
        return explorer.set(model=model, max_depth=depth).numbers.run

    boosted = run("log-loss boosting", 4)
    assert boosted.wrong[0, -1] == 0
    assert boosted.log_loss[1, -1] > 2 * boosted.log_loss[1].min()
    assert boosted.wrong[1, -1] < 1.4 * boosted.wrong[1].min()
    hard, soft = run("forest, hard vote", 4), run("forest, soft vote", 4)
    assert abs(hard.wrong[1, -1] - soft.wrong[1, -1]) < 2
    assert hard.log_loss[1, 9] > 1.5 * soft.log_loss[1, 9]
    strength = {name: np.abs(run(name, 4).maps[-1] - 0.5).mean() for name in lesson()}
    assert min(strength, key=strength.get) == "AdaBoost"
