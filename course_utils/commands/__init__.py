"""What the `tree-course` command does, one module for each job."""

import os
from pathlib import Path

from course_utils.resources import NOTEBOOKS, PACKAGE

# The clone that holds the tests, the book and the benchmarks. An installed wheel has none.
CHECKOUT = None if NOTEBOOKS.parent == PACKAGE else NOTEBOOKS.parent


class CommandError(Exception):
    """A failure whose message says it all, so the command shows no traceback."""


def checkout() -> Path:
    if CHECKOUT is None:
        raise CommandError("This command needs a clone of the course. Run it there with start.py.")
    return CHECKOUT


def write_whole(path: Path, text: str) -> None:
    """Write all of a file or none of it, even if the disk fills or the user presses Ctrl-C."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_text(text + "\n", encoding="utf-8", newline="\n")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
