import numpy as np
import pytest

from course_utils import RandomForest
from course_utils.datasets.wave import GRID, noisy_wave, true_wave
from course_utils.explorers.parallel_sets import NOISE, parallel_sets_explorer


def test_what_is_drawn_is_a_fresh_fit(drive):
    def check(explorer):
        settings = explorer.values
        seed = settings.pop("training_set") - 1
        fresh = RandomForest(random_state=seed, **settings)
        expected = fresh.fit(*noisy_wave(noise=NOISE, seed=seed)).predict(GRID)
        curves = np.array(explorer.artist("models").get_segments())[..., 1]
        np.testing.assert_allclose(curves[seed], expected)
        np.testing.assert_allclose(explorer.artist("chosen").get_ydata(), expected)
        np.testing.assert_allclose(explorer.artist("mean").get_ydata(), curves.mean(axis=0))
        bias, variance, total = (
            explorer.artist(name).get_ydata()[settings["max_depth"] - 1]
            for name in ("bias²", "variance", "their sum")
        )
        assert variance == pytest.approx(curves.var(axis=0).mean())
        assert bias + variance == pytest.approx(np.mean((curves - true_wave(GRID)) ** 2))
        assert f"≈ {total:.3f}" in explorer.readout

    drive(parallel_sets_explorer(), check)
