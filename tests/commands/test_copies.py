from pathlib import Path

import nbformat
import pytest

from course_utils.commands.copies import copy_lessons


@pytest.fixture
def course(tmp_path, write_notebook):
    """The originals of two lessons, and a learner's folder that holds copies of them."""
    originals, mine = tmp_path / "originals", tmp_path / "my work" / "lessons"
    write_notebook(originals / "00.ipynb", "first = 'R²'")
    write_notebook(originals / "01.ipynb", "second = 2")
    copy_lessons(mine, originals)
    return originals, mine


def edit(path, **fields):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells[0].update(fields)
    nbformat.write(notebook, path)
    return path.read_bytes()


def source(path):
    return nbformat.read(path, as_version=4).cells[0].source


def test_missing_lessons_are_added_and_edits_are_kept(course, capsys):
    originals, mine = course
    work = edit(mine / "01.ipynb", source="my answer")
    (mine / "00.ipynb").unlink()
    copy_lessons(mine, originals)
    assert source(mine / "00.ipynb") == "first = 'R²'"
    assert (mine / "01.ipynb").read_bytes() == work
    assert "newer" not in capsys.readouterr().out


def test_the_formula_sheet_is_copied_once(tmp_path):
    copy_lessons(tmp_path)
    sheet = tmp_path / "formulas.md"
    assert "Glossary" in sheet.read_text(encoding="utf-8")
    sheet.write_text("my notes")
    copy_lessons(tmp_path)
    assert sheet.read_text() == "my notes"


def test_a_revised_lesson_is_named_until_the_learner_follows_the_advice(course, capsys):
    originals, mine = course
    work = edit(mine / "01.ipynb", source="my answer")
    edit(originals / "01.ipynb", source="revised")
    edit(originals / "00.ipynb", execution_count=5)
    for _ in range(2):
        copy_lessons(mine, originals)
        said = capsys.readouterr().out
        assert "01.ipynb" in said and "rename your copy" in said and "00.ipynb" not in said

    kept = (mine / "01.ipynb").rename(mine / "01 mine.ipynb")
    copy_lessons(mine, originals)
    assert "newer" not in capsys.readouterr().out
    assert source(mine / "01.ipynb") == "revised" and kept.read_bytes() == work


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b'{"metadata": 1}', b"\xff not JSON"])
def test_a_damaged_copy_is_not_overwritten_either(course, content):
    originals, mine = course
    (mine / "00.ipynb").write_bytes(content)
    copy_lessons(mine, originals)
    assert (mine / "00.ipynb").read_bytes() == content


def test_a_full_disk_leaves_no_half_copy_to_be_mistaken_for_work(course, tmp_path, monkeypatch):
    def write_half(path, text, **_):
        path.write_bytes(text[:20].encode())
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_text", write_half)
    with pytest.raises(OSError, match="No space"):
        copy_lessons(tmp_path / "new", course[0])
    assert not list((tmp_path / "new").iterdir())
