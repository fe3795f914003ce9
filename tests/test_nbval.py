"""The check on the notebooks can fail, and lets only timings and pixels change."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output

from course_utils.commands.store import faults, store, tidy
from course_utils.resources import NOTEBOOKS

ROOT = Path(__file__).parents[1]
MAY_CHANGE = {
    "fit in   9.5 ms, R² 0.82": "fit in 1,210 µs, R² 0.82",
    "0.31 s: 18× faster": "12.00 s: 1.2× slower",
    '<img src="data:image/png;base64,aGk=">': '<img src="data:image/png;base64,b2g+">',
}
MAY_NOT_CHANGE = {
    "fit in 9.5 ms, R² 0.82": "fit in 9.5 ms, R² 0.83",
    "15 splits": "16 splits",
    "3× larger": "4× larger",
    "7, 2 s": "8, 2 s",
}


def failing_cells(path):
    command = [sys.executable, "-m", "pytest", "--nbval", "-c", "pyproject.toml", "-v", path]
    report = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    outcomes = re.findall(r"::Cell (\d+) .*?(PASSED|FAILED)", report)
    assert len(outcomes) == len(nbformat.read(path, as_version=4).cells), report
    return [int(number) for number, outcome in outcomes if outcome == "FAILED"]


def ran(code, printed):
    return new_code_cell(code, execution_count=1, outputs=[new_output("stream", text=printed)])


def test_only_timings_pixels_and_progress_bars_may_change(tmp_path, write_notebook):
    passing = [ran(f"print({now!r})", f"{then}\n") for then, now in MAY_CHANGE.items()]
    passing.append(ran("import ipywidgets; display(ipywidgets.IntProgress()); print(1)", "1\n"))
    failing = [ran(f"print({now!r})", f"{then}\n") for then, now in MAY_NOT_CHANGE.items()]
    failing.append(ran("import warnings; warnings.warn('new'); print(1)", "1\n"))
    failing.append("print('never stored')")
    path = write_notebook(tmp_path / "a.ipynb", *failing, *passing)
    assert failing_cells(path) == list(range(len(failing)))


def test_a_wrong_result_from_a_model_fails_a_notebook(tmp_path, write_notebook):
    path = write_notebook(
        tmp_path / "a.ipynb",
        "from course_utils import RegressionTree, load_boston",
        "X, y = load_boston()\nprint(f'{RegressionTree(max_depth=4).fit(X, y).score(X, y):.3f}')",
    )
    store(path)
    assert failing_cells(path) == []

    notebook = nbformat.read(path, as_version=4)
    notebook.cells[0].source += (
        "\nright = RegressionTree.predict"
        "\nRegressionTree.predict = lambda tree, X: 1.02 * right(tree, X)"
    )
    nbformat.write(notebook, path)
    assert failing_cells(path) == [1]


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_lesson_is_as_the_store_command_leaves_it(path):
    stored, tidied = (nbformat.read(path, as_version=4) for _ in range(2))
    tidy(tidied)
    # Editing the prose changes a cell's id, but is no reason to run a lesson again.
    for cell in stored.cells + tidied.cells:
        del cell["id"]
    assert stored == tidied and not faults(stored), f"run `tree-course store {path.name}`"
    assert not re.search("nbval.(ignore|skip)", path.read_text("utf-8"), re.IGNORECASE)
