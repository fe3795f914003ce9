import numpy as np
import pytest

from course_utils import RandomForest
from course_utils.datasets.wave import GRID, noisy_wave
from course_utils.exercises.bootstrap_forests import forest_predict
from course_utils.explorers.inside_forest import N_ROWS, NOISE, inside_forest_explorer


@pytest.mark.parametrize("options", [{}, {"forest": forest_predict, "most": 5}])
def test_what_is_drawn_is_a_fresh_fit(drive, options):
    X, y = noisy_wave(N_ROWS, NOISE, seed=3)
    X_valid, y_valid = noisy_wave(200, NOISE, seed=100)

    def check(explorer):
        fresh = RandomForest(**explorer.values).fit(X, y)
        for name, model in ("mean", fresh), ("newest tree", fresh.estimators_[-1]):
            np.testing.assert_allclose(explorer.artist(name).get_ydata(), model.predict(GRID))
        drawn = [
            row - 1
            for dots in explorer.axes[0].lines
            for row, age in dots.get_xydata()
            for _ in range(int(dots.get_gid()[:-1]) * (age == 0))
        ]
        assert sorted(drawn) == list(fresh.estimators_samples_[-1])
        mse = np.mean((fresh.predict(X_valid) - y_valid) ** 2)
        alone = np.mean((fresh.tree_predictions(X_valid) - y_valid) ** 2)
        curve = explorer.artist("validation").get_ydata()
        assert curve[fresh.n_estimators - 1] == pytest.approx(mse)
        assert f"{alone:.3f} for a typical tree, {mse:.3f} for the mean" in explorer.readout

    drive(inside_forest_explorer(**options), check)


def test_the_trees_come_from_the_function_that_is_given():
    explorer = inside_forest_explorer(lambda X, y, samples, new, depth: [depth] * len(new), most=3)
    assert set(explorer.set(max_depth=2).artist("mean").get_ydata()) == {2}
