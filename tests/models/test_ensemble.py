import numpy as np
import pytest
from sklearn import ensemble
from sklearn.inspection import permutation_importance
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import course_utils as cu
from course_utils import AdaBoost, GradientBoosting, RandomForest, RegressionTree

X, X_test, y, y_test = cu.split_rows(*cu.load_boston())
MODELS = [RegressionTree(), AdaBoost(n_estimators=10), GradientBoosting(), RandomForest(10)]


def expected_failures(model):
    if isinstance(model, RegressionTree):
        return {}
    return {"check_sample_weight_equivalence_on_dense_data": "as in scikit-learn's own ensembles"}


@parametrize_with_checks(MODELS, expected_failed_checks=expected_failures)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_scikit_learns_tools(model):
    name = f"{type(model).__name__.lower()}__max_depth"
    search = GridSearchCV(make_pipeline(StandardScaler(), model), {name: [1, 4]}).fit(X, y)
    assert search.best_params_ == {name: 4}
    drops = permutation_importance(search, X_test, y_test, random_state=0).importances_mean
    assert set(X.columns[drops.argsort()[-2:]]) == {"RM", "LSTAT"}


@pytest.mark.parametrize(
    ("model", "table", "share", "lowest", "highest"),
    [
        (AdaBoost(max_depth=4, n_estimators=400, random_state=7), "boston", 0.8, 0.9, 0.91),
        (GradientBoosting(max_depth=10, n_estimators=1000), "boston", 0.8, 0.835, 0.855),
        (RandomForest(1000, max_depth=10, n_jobs=-1), "bike_day", 0.9, 0.889, 0.895),
        (RandomForest(1000, max_depth=10, n_jobs=-1), "bike_hour", 0.9, 0.917, 0.919),
    ],
)
def test_reference_cases_score_as_scikit_learns_do(model, table, share, lowest, highest):
    X, X_test, y, y_test = cu.split_rows(*getattr(cu, f"load_{table}")(), share)
    assert lowest < model.fit(X, y).score(X_test, y_test) < highest


@pytest.mark.parametrize("model", MODELS[1:], ids=repr)
def test_the_last_stage_is_the_prediction_in_blocks_of_any_size(model):
    many = np.tile(X, (30, 1))
    *_, last = model.fit(X, y).staged_predict(many)
    np.testing.assert_array_equal(last, model.predict(many))
    np.testing.assert_array_equal(list(model.staged_predict(X)), model.stages(X))
    np.testing.assert_array_equal(last, np.tile(model.predict(X), 30))
    np.testing.assert_array_equal(model.estimators_[-1].predict(X), model.tree_predictions(X)[-1])


@pytest.mark.parametrize("model", [MODELS[1], MODELS[3]], ids=repr)
def test_importances_average_the_trees(model):
    each = [tree.feature_importances_ for tree in model.fit(X, y).estimators_]
    expected = np.average(each, axis=0, weights=getattr(model, "estimator_weights_", None))
    np.testing.assert_allclose(model.feature_importances_, expected)


def test_adaboost_predicts_the_weighted_median():
    model = AdaBoost().fit(X, y)
    votes, weights = model.tree_predictions(X_test), model.estimator_weights_
    expected = np.quantile(votes, 0.5, axis=0, weights=weights, method="inverted_cdf")
    np.testing.assert_array_equal(model.predict(X_test), expected)


def test_adaboost_stops_at_a_perfect_tree():
    model = AdaBoost().fit([[0], [1]] * 20, [0, 1] * 20)
    assert "exactly" in model.stop_reason_ and model.estimator_errors_.tolist() == [0]


def test_default_boosting_matches_scikit_learn_on_training_rows():
    theirs = ensemble.GradientBoostingRegressor(random_state=0).fit(X, y).predict(X)
    np.testing.assert_allclose(GradientBoosting().fit(X, y).predict(X), theirs, atol=1e-9)


def test_early_stopping_follows_the_held_out_rows():
    model = GradientBoosting(n_estimators=1000, n_iter_no_change=5, tol=0).fit(X, y)
    held = ~np.isin(range(len(y)), model.estimators_samples_[0])
    losses = ((model.stages(X[held]) - y[held].to_numpy()) ** 2).mean(axis=1)
    stalled = [n + 1 for n in range(5, len(losses)) if losses[n] >= losses[n - 5 : n].max()]
    assert held.sum() == 41 and stalled == [model.n_estimators_]
