"""Lesson 8: its explorer, and the functions that the notebook itself defines."""

import ast
import re
from functools import cache
from itertools import permutations

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.ensemble import RandomForestRegressor
from sklearn.inspection import PartialDependenceDisplay, partial_dependence
from sklearn.linear_model import LinearRegression

from course_utils import AdaBoost, GradientBoosting, RandomForest, RegressionTree
from course_utils.exercises.importance import exercises
from course_utils.explorers.ranking import N_TREES, ranking_explorer, rents
from course_utils.resources import NOTEBOOKS

CELLS = nbformat.read(NOTEBOOKS / "08_importance.ipynb", 4).cells
MODELS = [
    RegressionTree(max_depth=6),
    AdaBoost(n_estimators=10),
    GradientBoosting(n_estimators=10, subsample=0.7),
    RandomForest(10),
]
every_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)


@pytest.fixture(scope="module")
def lesson():
    """The notebook's imports, functions, measures and bike forest, with nothing drawn."""
    names = {}
    for cell in CELLS:
        if cell.cell_type == "code":
            whole = cell.source.startswith(("from ", "days, rentals", "def shuffled("))
            for part in ast.parse(cell.source).body:
                if whole or isinstance(part, ast.FunctionDef):
                    exec(ast.unparse(part), names)
    return names


@pytest.fixture(scope="module")
def explorer(lesson):
    return ranking_explorer(lesson["measures"])


def table(gaps=False):
    """Features that interact, and a last one that is never of use."""
    rng = np.random.default_rng(0)
    X = np.c_[rng.integers(0, 8, (60, 4)), np.ones(60)]
    y = X[:, 0] * X[:, 1] + 5 * (X[:, 2] > X[:, 3]) + rng.normal(size=60)
    if gaps:
        X[rng.random(X.shape) < 0.15] = np.nan
    return X, y


def run_printed_code(start, names):
    """Run a call that the lesson only prints, and return the value of its last line."""
    text = "\n".join(cell.source for cell in CELLS)
    [code] = re.findall(rf"```python\n({start}.*?)\n```", text, re.S)
    first, _, last = code.rpartition("\n")
    exec(first, names)
    return eval(last, names)


def test_the_lessons_shap_call_gives_the_lessons_values(lesson):
    pytest.importorskip("shap")
    day = lesson["valid_days"].loc["2012-01-26", lesson["names"]].to_numpy()
    their_start, theirs = run_printed_code("import shap", lesson | {"day": day})
    start, values = lesson["shapley_values"](lesson["forest"], day, lesson["X"])
    assert_allclose([start, *values], [their_start, *theirs], rtol=1e-9)


@every_model
def test_shapley_values_are_shaps_for_each_model(lesson, model):
    shap = pytest.importorskip("shap")
    X, y = table()
    theirs = shap.ExactExplainer(model.fit(X, y).predict, X)(X[:4])
    for row, their_start, their_values in zip(X, theirs.base_values, theirs.values, strict=False):
        start, values = lesson["shapley_values"](model, row, X)
        assert_allclose([start, *values], [their_start, *their_values], atol=1e-9)
        assert values[-1] == 0


def test_shapley_values_are_those_of_shaps_shortcut_for_trees(lesson):
    shap = pytest.importorskip("shap")
    X, y = table()
    model = RandomForestRegressor(5, random_state=0).fit(X, y)
    theirs = shap.TreeExplainer(model, X, feature_perturbation="interventional").shap_values(X[:3])
    ours = [lesson["shapley_values"](model, row, X)[1] for row in X[:3]]
    assert_allclose(ours, theirs, atol=1e-5)  # it works in float32


@pytest.mark.parametrize("gaps", [False, True])
def test_path_contributions_add_up(lesson, gaps):
    X, y = table(gaps)
    tree, _, booster, forest = (model.fit(X, y) for model in MODELS)
    for model, explain in [
        (tree, lambda row: lesson["path_contributions"](tree, row)),
        (forest, lambda row: lesson["forest_contributions"](forest.estimators_, row)),
        (booster, lambda row: exercises.boosted_contributions.answer(booster, row)),
    ]:
        starts, contributions = map(np.array, zip(*map(explain, X), strict=True))
        assert np.ptp(starts) == 0
        assert_allclose(starts + contributions.sum(axis=1), model.predict(X), atol=1e-10)


@every_model
def test_curves_are_scikit_learns(lesson, model):
    X, y = table()
    theirs = partial_dependence(model.fit(X, y), X, [1], kind="both")
    grid = theirs.grid_values[0]
    assert_allclose(lesson["ice"](model, X, 1, grid), theirs.individual[0])
    assert_allclose([exercises.dependence_at.answer(model, X, 1, z) for z in grid], *theirs.average)


def test_the_lessons_display_call_draws(lesson):
    display = run_printed_code("from sklearn", dict(lesson))
    plt.close(display.figure_)
    assert isinstance(display, PartialDependenceDisplay) and display.axes_.size == 2


def test_shuffling_a_sum_costs_twice_the_variance(lesson):
    X = np.array([[0.0, 3], [1, 1], [2, 4], [5, 2]])
    y = X.sum(axis=1)
    model = LinearRegression().fit(X, y)
    falls = lesson["shuffle_importances"](model, X, y, np.array(list(permutations(range(4)))))
    assert_allclose(falls, 2 * X.var(axis=0) / y.var())


def test_the_hand_worked_exercise(lesson):
    X = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    _, values = lesson["shapley_values"](RegressionTree().fit(X, [1, 3, 9, 15]), X[1], X)
    assert_allclose(exercises.shapley_by_hand.answer, values)


def test_the_bars_are_a_fresh_fit(drive, explorer, lesson):
    @cache
    def fresh(id_values, max_depth, copies):
        X, y, *valid = rents(id_values, copies)
        model = RandomForest(N_TREES, max_depth=max_depth).fit(X, y)
        bars = {name: one(model, X, y, *valid) for name, one in lesson["measures"].items()}
        return bars | {"impurity": model.feature_importances_}, model.score(*valid)

    def check(explorer):
        bars, score = fresh(**explorer.values)
        for ax in explorer.axes:
            name = ax.get_title("left")
            drawn = [path.vertices[1, 0] for path in explorer.artist(name).get_paths()]
            assert_allclose(drawn, bars[name])
            assert ax.get_xlim()[0] < min(drawn) <= max(drawn) < ax.get_xlim()[1]
        assert f"R²: {score:.2f}" in explorer.readout

    drive(explorer, check)


def test_what_the_lesson_says_to_notice(explorer):
    def at(id_values, max_depth=12, copies=0):
        return explorer.set(id_values=id_values, max_depth=max_depth, copies=copies).numbers

    balcony, random_id = 2, 3
    gains = [at(k).importances[0, random_id] for k in (1, 2, 5, 20, 100, 600)]
    assert gains == sorted(gains)
    for k in 1, 2, 5, 20, 100, 600:
        impurity, train, valid = at(k).importances
        assert (train[random_id] > train[balcony]) == (k >= 100)
        assert (impurity[random_id] > impurity[balcony]) == (k >= 5)
        assert abs(valid[random_id]) < 0.02 < valid[balcony]
    assert np.abs(at(600, max_depth=2).importances[:, [balcony, random_id]]).max() < 0.01
    alone, copied = at(2), at(2, copies=1)
    assert list(alone.importances.argmax(axis=1)) == [0, 0, 0]
    assert list(copied.importances.argmax(axis=1)) == [1, 1, 1]
    assert abs(alone.valid_r2 - copied.valid_r2) < 0.01
    assert np.all(copied.importances[1:, 0] < 0.4 * alone.importances[1:, 0])


def test_a_measure_may_refit_the_forest_it_is_given(explorer):
    def refit(model, X, y, X_valid, y_valid):
        model.set_params(n_estimators=1).fit(X[:, 1:], y)
        return np.zeros(X.shape[1])

    theirs = ranking_explorer({"refitted": refit})
    ours = explorer.set(**theirs.values).numbers
    assert_allclose(theirs.numbers.importances[0], ours.importances[0])
    assert theirs.numbers.valid_r2 == ours.valid_r2
