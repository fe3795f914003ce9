import numpy as np
from numpy.testing import assert_allclose

from course_utils import GradientBoosting
from course_utils.datasets.temperatures import temperatures
from course_utils.explorers.boosting import boosting_explorer
from course_utils.plots.boosting import HOURS

X, y = temperatures()
X_valid, y_valid = temperatures(300, seed=1)
GRID = HOURS[:, None]


def check(explorer):
    m = explorer.values["n_estimators"]
    fresh = GradientBoosting(**explorer.values).fit(X, y)
    longer = GradientBoosting(**explorer.values | {"n_estimators": m + 1}).fit(X, y)
    drawn = {name: explorer.artist(name).get_ydata() for name in ("residuals", "not drawn")}
    residuals, sample = y - fresh.predict(X), longer.estimators_samples_[m]
    assert_allclose(explorer.artist("prediction").get_ydata(), fresh.predict(GRID))
    assert_allclose(drawn["residuals"], residuals[sample], atol=1e-9)
    assert_allclose(drawn["not drawn"], np.delete(residuals, sample), atol=1e-9)
    next_tree = longer.estimators_[m].predict(GRID)
    assert_allclose(explorer.artist("next tree").get_ydata(), next_tree, atol=1e-9)
    for name, misses in ("training", residuals), ("validation", y_valid - fresh.predict(X_valid)):
        mse = np.mean(misses**2)
        assert_allclose(explorer.artist(name).get_ydata()[m - 1], mse, atol=1e-9)
        assert f"{mse:.2f} on {name} rows" in explorer.readout


def test_every_panel_shows_a_fresh_fit(drive):
    drive(boosting_explorer(), check)


def test_a_learners_booster_is_the_one_drawn():
    def flat(X, y, X_new, samples, learning_rate, max_depth):
        return [[10.0 + max_depth] * len(X_new) for _ in samples]

    explorer = boosting_explorer(flat, most_trees=5).set(max_depth=3)
    assert_allclose(explorer.artist("prediction").get_ydata(), 13)
