"""Set the course up, then hand every argument to the `tree-course` command.

python3 start.py          open the lessons in JupyterLab
python3 start.py test     run the tests
python3 start.py --help   list the rest
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

# An old Python must get this far, so the file keeps to the syntax of Python 3.6.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        f"This is Python {sys.version.split()[0]}, and the course needs Python 3.11 or later.\n"
        "Get one from https://www.python.org/downloads/ and run start.py with that."
    )

ROOT = Path(__file__).resolve().parent
# Each of these commands has an extra of its name and an environment of its own, so a learner
# installs none of their tools and trouble with them cannot break the course.
EXTRAS = ("test", "book", "benchmark")


def set_up(extra: str) -> Path:
    """Return the environment's Python, after installing whatever is missing or out of date."""
    home = ROOT / ".venvs" / (extra or "course")
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    recipe = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    wanted = hashlib.sha256(ascii([ROOT, sys.version_info[:2], recipe]).encode()).hexdigest()
    # Written last: an environment without it is half made, and is made again from nothing.
    receipt = home / f"installed-{wanted[:16]}"
    if python.exists() and receipt.exists():
        return python

    receipt.unlink(missing_ok=True)
    print(f"Making a private Python environment in {home}", flush=True)
    run("Making the environment", [sys.executable, "-m", "venv", "--clear", str(home)])
    print("Installing the libraries. This needs the internet, and takes minutes.", flush=True)
    project = f".[{extra}]" if extra else "."
    pip = [str(python), "-m", "pip", "--disable-pip-version-check"]
    run("Installing", [*pip, "install", "--constraint", "constraints.txt", "--editable", project])
    receipt.touch()
    return python


def run(step: str, command: list[str]) -> None:
    try:
        failed = subprocess.call(command, cwd=ROOT)
    except KeyboardInterrupt:
        sys.exit(f"\n{step} was interrupted. Run the same command again to start it afresh.")
    if failed:
        sys.exit(f"\n{step} failed, for the reason above. Mend that and run the command again.")


def main(arguments: list[str]) -> None:
    python = set_up(arguments[0] if arguments and arguments[0] in EXTRAS else "")
    os.environ["PATH"] = os.pathsep.join([str(python.parent), *os.get_exec_path()])
    command = [str(python), "-P", "-m", "course_utils.cli", *arguments]
    if os.name == "posix":
        os.execv(python, command)
    # Windows cannot replace a process. Wait instead, and leave Ctrl-C to the child.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main(sys.argv[1:])
