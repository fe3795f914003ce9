"""The `tree-course` command."""

import argparse
import sys
import time
from pathlib import Path

from course_utils.commands import CommandError
from course_utils.commands.store import store
from course_utils.resources import NOTEBOOKS


def main() -> None:
    parser = argparse.ArgumentParser(prog="tree-course")
    commands = parser.add_subparsers(required=True)
    commands.add_parser("store").add_argument("notebooks", nargs="*", type=Path)
    for path in parser.parse_args().notebooks or sorted(NOTEBOOKS.glob("*.ipynb")):
        started = time.perf_counter()
        try:
            store(path)
        except CommandError as error:
            sys.exit(str(error))
        print(f"Stored {path.name} in {time.perf_counter() - started:.0f} s")
