import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_utils.commands import CommandError
from course_utils.commands.store import store

EXPLORER = """
from ipywidgets import IntSlider
bundle = IntSlider()._repr_mimebundle_() | {"image/png": "aGk="}
display(bundle, metadata={"image/png": {"alt": "A slider"}}, raw=True)
"""
PROGRESS = """
from ipywidgets import IntProgress
print("before", flush=True)
display(IntProgress())
print("after")
"""


def test_a_stored_notebook_keeps_pictures_and_nothing_that_needs_a_kernel(tmp_path, write_notebook):
    twice = [new_markdown_cell("The same text"), new_markdown_cell("The same text")]
    path = write_notebook(tmp_path / "a.ipynb", EXPLORER, PROGRESS, *twice)
    store(path)
    first, notebook = path.read_bytes(), nbformat.read(path, as_version=4)

    [picture], [printed] = notebook.cells[0].outputs, notebook.cells[1].outputs
    assert set(picture.data) == {"image/png", "text/plain"}
    assert picture.metadata == {"image/png": {"alt": "A slider"}}
    assert printed.text == "before\nafter\n"
    assert set(notebook.metadata) == {"kernelspec", "language_info"}
    assert not any(cell.metadata for cell in notebook.cells)
    assert len({cell.id for cell in notebook.cells}) == 4

    store(write_notebook(path, EXPLORER, PROGRESS, *twice))
    assert path.read_bytes() == first


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import warnings; warnings.warn('careful')", "(?s)wrote to stderr.*careful"),
        ("import os; os._exit(1)", "Kernel died"),
        (new_code_cell("1", metadata={"tags": ["explorer"]}), "leaves no picture"),
    ],
)
def test_a_faulty_notebook_is_left_as_it_was(tmp_path, write_notebook, cell, message):
    path = write_notebook(tmp_path / "a.ipynb", "print('fine')", cell)
    before = path.read_bytes()
    with pytest.raises(CommandError, match=message):
        store(path)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_another_kind_of_file_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("my notes")
    with pytest.raises(CommandError, match="notes.txt is not a notebook"):
        store(tmp_path / "notes.txt")
