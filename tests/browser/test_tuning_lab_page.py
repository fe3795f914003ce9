"""The lab's progress bar, pins and copying, which need a real page."""

import nbformat
from playwright.sync_api import expect

OPEN_THE_LAB = """
from course_utils import RandomForest, RegressionTree
from course_utils.explorers.tuning_lab import tuning_lab

tuning_lab(models={"forest": RandomForest(), "one tree": RegressionTree()})
"""


def test_progress_shows_and_the_code_can_be_copied(open_notebook, tmp_path):
    cell = nbformat.v4.new_code_cell(OPEN_THE_LAB, metadata={"tags": ["explorer"]})
    kernel = {"name": "python3", "display_name": "Python 3"}
    path = tmp_path / "lab.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel}), path)
    notebook = open_notebook(path, width=1024, dark=True)
    notebook.run_all()
    [lab] = notebook.explorers()

    lab.cell.locator("select").first.select_option("Ames houses")
    expect(lab.readout).to_contain_text("Scoring every setting of forest on Ames houses")
    expect(lab.readout).to_contain_text("100 trees of depth 3", timeout=120_000)
    before = lab.pixels()
    lab.root.get_by_role("button", name="Pin", exact=True).click()
    lab.settle()
    assert lab.pixels() != before

    notebook.page.context.grant_permissions(["clipboard-read"])
    lab.cell.locator(".course-explorer pre").click()
    notebook.page.keyboard.press("ControlOrMeta+c")
    names = {}
    exec(notebook.page.evaluate("navigator.clipboard.readText()"), names)
    assert (names["model"][-1].max_depth, len(names["model"][-1].estimators_)) == (3, 100)
