import numpy as np
import pytest

from course_utils import AdaBoost
from course_utils.datasets.wave import GRID, noisy_wave
from course_utils.explorers.reweighting import OUTLIER_ROW, reweighting_explorer


def square_boost(X, y, n_estimators, max_depth):
    model = AdaBoost(n_estimators=n_estimators, max_depth=max_depth, loss="square").fit(X, y)
    return list(zip(model.estimators_, model.estimator_weights_, model.row_weights_, strict=True))


@pytest.mark.parametrize(
    ("loss", "options"), [("linear", {}), ("square", {"boost": square_boost, "most": 10})]
)
def test_what_is_drawn_is_a_fresh_fit(drive, loss, options):
    X_valid, y_valid = noisy_wave(300, seed=100)

    def check(explorer):
        settings, (X, y) = explorer.values, noisy_wave()
        y[OUTLIER_ROW] += settings.pop("outlier")
        fresh = AdaBoost(loss=loss, **settings).fit(X, y)
        kept, rows = len(fresh.estimators_), explorer.artist("rows")
        np.testing.assert_allclose(rows.get_offsets()[:, 1], y)
        np.testing.assert_allclose(rows.get_sizes() / sum(rows.get_sizes()), fresh.row_weights_[-1])
        for name, model in ("vote", fresh), ("newest tree", fresh.estimators_[-1]):
            np.testing.assert_allclose(explorer.artist(name).get_ydata(), model.predict(GRID))
        for name, (rows, targets) in ("training", (X, y)), ("validation", (X_valid, y_valid)):
            mse = np.mean((fresh.predict(rows) - targets) ** 2)
            curve = explorer.artist(name).get_ydata()
            assert curve[kept - 1] == pytest.approx(mse)
        assert f"{mse:.3f}" in explorer.readout
        assert ("Stopped" in explorer.readout) == (kept < settings["n_estimators"])

    drive(reweighting_explorer(**options), check)


def test_it_shows_what_the_lesson_says_to_notice():
    explorer = reweighting_explorer()
    clean, lifted = explorer.numbers.run, explorer.set(outlier=3).numbers.run
    assert lifted.weights[1, OUTLIER_ROW] > 5 * lifted.weights[0, OUTLIER_ROW]
    assert lifted.valid_mse[-1] > 3 * max(lifted.valid_mse[0], clean.valid_mse[-1])
    assert lifted.train_mse[-1] < lifted.train_mse[0]
    assert explorer.set(outlier=0, max_depth=1, n_estimators=200).numbers.kept < 20
