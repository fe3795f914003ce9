"""The learner's own copies of the lessons, which nothing here ever overwrites."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from course_utils.commands import write_whole
from course_utils.resources import NOTEBOOKS

HOME_LESSONS = Path.home() / "tree-course-lessons"
# A copy remembers, in its notebook metadata, which edition of the lesson it began as.
EDITION = "tree_course_edition"


def copy_lessons(folder: Path, originals: Path = NOTEBOOKS) -> None:
    """Add the lessons that `folder` lacks, and name those that have since been revised."""
    folder.mkdir(parents=True, exist_ok=True)
    added, revised = [], []
    for original in sorted(originals.glob("*.ipynb")):
        lesson, copy = json.loads(original.read_bytes()), folder / original.name
        if not os.path.lexists(copy):
            lesson["metadata"][EDITION] = edition(lesson)
            write_whole(copy, json.dumps(lesson, indent=1, ensure_ascii=False))
            added.append(copy.name)
        elif first_edition(copy) != edition(lesson):
            revised.append(copy.name)
    for page in originals.glob("*.md"):
        if not os.path.lexists(folder / page.name):
            write_whole(folder / page.name, page.read_text(encoding="utf-8"))

    print(f"Your lessons are in {folder}" + (f" ({len(added)} just copied)" if added else ""))
    if revised:
        print(
            "The course has a newer version of these lessons. Your copies are untouched:",
            *(f"    {name}" for name in revised),
            "To get one, rename your copy, which keeps your work, and run this command again.",
            sep="\n",
        )


def edition(lesson: dict[str, Any]) -> str:
    """A fingerprint of the text and code. Fresh timings in the outputs make no new edition."""
    sources = ["".join(cell["source"]) for cell in lesson["cells"]]
    return hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:16]


def first_edition(copy: Path) -> str | None:
    """The edition that a copy began as, or None if the file is no longer a notebook."""
    try:
        lesson = json.loads(copy.read_bytes())
        return lesson["metadata"].get(EDITION) or edition(lesson)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None
