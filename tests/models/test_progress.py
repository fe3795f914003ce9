"""Progress and the stop button, in a real kernel."""

import pytest
from jupyter_client.manager import start_new_kernel

from course_utils.models import progress
from course_utils.models.progress import Progress

SET_UP = """
import numpy as np, course_utils as cu
from course_utils.models import progress
progress.DELAY = 0
X = np.random.default_rng(0).random((100_000, 10))
y = X.sum(axis=1)
"""


@pytest.fixture(scope="module")
def kernel():
    manager, client = start_new_kernel()
    assert client.execute_interactive(SET_UP, timeout=120)["content"]["status"] == "ok"
    yield manager, client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.parametrize(
    "endless",
    [
        "cu.RandomForest(10**5, n_jobs=2).fit(X, y)",
        "cu.GradientBoosting(n_estimators=10**6).fit(X, y)",
        "cu.RegressionTree().fit(np.arange(10**6)[:, None], np.arange(10**6) % 2)",
        "cu.sweep(cu.AdaBoost(learning_rate=1e-9), X, y, X, y, max_depth=[5, 6], "
        "n_estimators=[10**6])",
    ],
)
def test_an_endless_fit_shows_a_bar_and_stops_whole(kernel, endless):
    manager, client = kernel
    shown = []

    def watch(message):
        if data := message["content"].get("data"):
            shown.append(data)
            if len(shown) == 1:
                manager.interrupt_kernel()

    reply = client.execute_interactive(endless, output_hook=watch, allow_stdin=True, timeout=120)
    assert reply["content"]["ename"] == "KeyboardInterrupt"
    assert "<progress" in shown[0]["text/html"] and shown[-1] == {"text/plain": ""}
    # No worker may go on in the background.
    code = """
import threading
for thread in threading.enumerate():
    if thread.name.startswith("course_utils"):
        thread.join()
"""
    assert client.execute_interactive(code, timeout=60)["content"]["status"] == "ok"


def test_a_batch_run_stores_no_bar(kernel):
    messages = []
    code = "model = cu.GradientBoosting(n_estimators=30).fit(X, y)"
    kernel[1].execute_interactive(code, output_hook=messages.append, allow_stdin=False, timeout=120)
    assert {message["msg_type"] for message in messages} == {"status", "execute_input"}


def test_inner_work_fills_the_outer_step(monkeypatch, capsys):
    monkeypatch.setattr(progress, "INTERVAL", 0)
    monkeypatch.setattr(progress, "DELAY", 0)
    shares = []
    with Progress("outer", 2, show=shares.append) as outer:
        outer.advance()
        with Progress("inner", 4) as inner:
            inner.advance()
    with Progress("in a pipe", 1) as piped:
        piped.advance()
    assert shares == [0.5, 0.625] and capsys.readouterr() == ("", "")
