"""start.py, on a stand-in project that the real pip installs without the network."""

import ast
import os
import runpy
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

START = Path(__file__).parents[1] / "start.py"
PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = """
import os, time, zipfile

def build_editable(folder, *args, **kwargs):
    if os.environ.get("INSTALL") == "fails":
        raise SystemExit("the disk is on fire")
    if os.environ.get("INSTALL") == "hangs":
        time.sleep(300)
    name, info = "stand_in-1-py3-none-any.whl", "stand_in-1.dist-info/"
    with zipfile.ZipFile(os.path.join(folder, name), "w") as wheel:
        wheel.writestr("course_utils/cli.py", "import sys; print(sys.argv[1:]); sys.exit(7)")
        wheel.writestr(info + "METADATA", "Metadata-Version: 2.1\\nName: stand-in\\nVersion: 1\\n")
        wheel.writestr(info + "WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
        wheel.writestr(info + "RECORD", "")
    return name
"""


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "a folder with spaces"
    folder.mkdir()
    shutil.copy(START, folder)
    (folder / "pyproject.toml").write_text(PYPROJECT)
    (folder / "backend.py").write_text(BACKEND)
    (folder / "constraints.txt").write_text("")
    return folder


def start(project, *arguments, install="works"):
    return subprocess.run(
        [sys.executable, project / "start.py", *arguments],
        cwd=project.parent,
        env={**os.environ, "INSTALL": install},
        capture_output=True,
        text=True,
    )


def test_a_failed_install_says_why_and_the_next_run_mends_it(project):
    failed = start(project, install="fails")
    assert failed.returncode == 1
    assert "the disk is on fire" in failed.stderr and "Installing failed" in failed.stderr

    mended = start(project, "--port", "two words")
    assert mended.stdout.endswith("['--port', 'two words']\n")
    assert mended.returncode == 7

    assert start(project, install="fails").stdout == "[]\n", "it installed a second time"

    assert start(project, "test", install="fails").returncode == 1
    assert start(project, install="fails").stdout == "[]\n", "the tests' set-up broke the course"

    (project / "constraints.txt").write_text("numpy==2.4.6")
    assert "Installing" in start(project).stdout, "it missed a change of versions"


@pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C as a POSIX terminal does")
def test_an_interrupted_install_says_so_and_leaves_nothing_behind(project, start_server, tmp_path):
    process = start_server(
        [sys.executable, project / "start.py"],
        ready="Preparing editable metadata",
        env={**os.environ, "INSTALL": "hangs"},
        # A shell has its background jobs ignore Ctrl-C, and the tests may be one.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait(60) == 1
    assert "Installing was interrupted" in (tmp_path / "server.log").read_text()

    half_installed = project / ".venvs" / "course" / "half-installed"
    half_installed.touch()
    assert start(project).returncode == 7
    assert not half_installed.exists()


def test_an_old_python_is_told_which_are_supported(monkeypatch):
    ast.parse(START.read_text(), feature_version=(3, 6))
    monkeypatch.setattr(sys, "version_info", (3, 10, 13))
    with pytest.raises(SystemExit, match=r"needs Python 3\.11 or later"):
        runpy.run_path(str(START))
