import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

from course_utils import AdaBoost, GradientBoosting, RandomForest, RegressionTree

X, y = np.arange(8.0).reshape(4, 2), np.arange(4.0)
every_class = pytest.mark.parametrize(
    "Model", [RegressionTree, AdaBoost, GradientBoosting, RandomForest]
)


@every_class
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((pd.DataFrame({"a": y, "b": [0, 1, -np.inf, 3]}), y), "infinity in row 2, column 'b'"),
        ((X, [0, np.nan, 1, 2]), "y contains NaN in row 1"),
        ((X, pd.Series([0, 1, None, 2], dtype="Int64")), "y contains NaN in row 2"),
        ((X, list("abcd")), "y must hold numbers"),
        ((X, pd.Series(pd.date_range("2020", periods=4))), "y must hold numbers"),
        ((pd.DataFrame({"a": y, "town": list("wxyz")}), y), r"text or dates: \['town'\]"),
        ((pd.DataFrame({"day": pd.date_range("2020", periods=4)}), y), r"dates: \['day'\]"),
        ((np.empty((0, 2)), []), "0 sample"),
        ((y, y), "Expected 2D array"),
        ((X, y[:3]), "y has 3 values for 4 rows"),
        ((X, y, [1, 1]), "sample_weight has 2 values for 4 rows"),
        ((X, y, [1, -1, 1, 1]), "negative in row 1"),
        ((X, y, np.zeros(4)), "Every sample_weight is zero"),
    ],
)
def test_bad_data_is_named_and_the_model_is_kept(Model, arguments, words):
    model = Model().fit(X, y)
    before = model.predict(X)
    with pytest.raises(ValueError, match=words):
        model.fit(*arguments)
    np.testing.assert_array_equal(model.predict(X), before)


@every_class
@pytest.mark.parametrize("value", [-2.5, np.nan, "many", [1]])
def test_every_parameter_is_checked(Model, value):
    for name in Model().get_params():
        with pytest.raises(ValueError, match=f"{name} must be .* but it is"):
            Model(**{name: value}).fit(X, y)


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (RegressionTree(max_depth=0), "from 1 up or None"),
        (RegressionTree(min_samples_split=1), "from 2 up"),
        (RandomForest(bootstrap=False, oob_score=True), "need bootstrap=True"),
        (RandomForest(max_samples=10**12), "max_samples asks for more"),
        (GradientBoosting(learning_rate=50, n_estimators=1000), "diverged"),
        (GradientBoosting(n_iter_no_change=1, validation_fraction=0.9), "holds out 4 rows"),
    ],
)
def test_parameters_out_of_range(model, words):
    with pytest.raises(ValueError, match=words):
        model.fit(X, y)


@every_class
def test_predicting_needs_a_fit_and_the_same_columns(Model):
    with pytest.raises(NotFittedError, match="call fit first"):
        Model().predict(X)
    for names in ["a", "b"], [0, 1]:
        frame = pd.DataFrame(X, columns=names)
        model = Model().fit(frame, y)
        with pytest.raises(ValueError, match=f"another order: .{names[1]!r}, {names[0]!r}"):
            model.predict(frame[names[::-1]])
        with pytest.raises(ValueError, match=f"Missing now: .{names[1]!r}"):
            model.predict(frame[names[:1]])
        with pytest.raises(ValueError, match="X has 1 features"):
            model.predict(X[:, :1])


def test_a_refit_forgets_the_last_fit():
    forest = RandomForest(oob_score=True).fit(pd.DataFrame(X, columns=["a", "b"]), y)
    forest.set_params(oob_score=False).fit(X, y)
    assert not hasattr(forest, "oob_score_") and not hasattr(forest, "feature_names_in_")
    tree = RegressionTree().fit(X, y)
    assert (tree.get_depth(), tree.fit(X, y > 1).get_depth()) == (2, 1)
