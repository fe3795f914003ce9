"""Memory per student, with a whole class running one lesson at the same time. Linux only.

python -m benchmarks.classroom [--students 30] [--lesson 04]
"""

import argparse
import asyncio
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient
from traitlets.config import Config

from course_utils.engine.warm_up import warm_up
from course_utils.resources import NOTEBOOKS

MB = 1e6
PATIENCE = 1800  # seconds for a server or a kernel to start on a crowded machine


def class_memory() -> int:
    """Bytes held by all that we started. A page that n processes share counts 1/n for each."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total


def start_servers(students: int, folder: Path, running: ExitStack) -> None:
    """A hub gives each student a JupyterLab server, which takes memory beside their kernel."""
    homes = [folder / str(student) for student in range(students)]
    for home in homes:
        home.mkdir()
        command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--port=0"]
        private = os.environ | {"JUPYTER_RUNTIME_DIR": str(home)}
        server = subprocess.Popen(
            command, cwd=home, env=private, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        running.enter_context(server)
        running.callback(server.terminate)
    deadline = time.monotonic() + PATIENCE
    while not all(any(home.glob("jpserver-*.json")) for home in homes):
        if time.monotonic() > deadline:
            sys.exit("The servers did not start.")
        time.sleep(0.5)


async def run_lesson(lesson: Path, folders: list[Path]) -> tuple[int, int]:
    """The class's memory at its peak, and at the end, while every kernel is still alive."""
    # Sockets in files, since kernels that start together can pick the same free port.
    clients = [
        NotebookClient(
            nbformat.read(lesson, as_version=4),
            startup_timeout=PATIENCE,
            iopub_timeout=PATIENCE,
            config=Config(KernelManager=Config(transport="ipc", ip=str(folder / "kernel"))),
        )
        for folder in folders
    ]
    runs = asyncio.gather(
        *(
            client.async_execute(cwd=str(folder), cleanup_kc=False)
            for client, folder in zip(clients, folders, strict=True)
        )
    )
    try:
        peak = 0
        while not runs.done():
            await asyncio.wait([runs], timeout=1)
            peak = max(peak, now := class_memory())
        runs.result()
        return peak, now
    finally:
        for client in clients:
            if client.km and client.km.has_kernel:
                await client.km.shutdown_kernel(now=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30)
    lessons = {path.name[:2]: path for path in sorted(NOTEBOOKS.glob("*.ipynb"))}
    parser.add_argument("--lesson", choices=lessons, default="04")
    options = parser.parse_args()
    lesson, students = lessons[options.lesson], options.students

    warm_up()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        start_servers(students, Path(folder), running)
        servers, started = class_memory(), time.perf_counter()
        peak, end = asyncio.run(run_lesson(lesson, sorted(Path(folder).iterdir())))
        seconds = time.perf_counter() - started

    print(f"{students} students ran {lesson.stem} in {seconds:.0f} s on {os.cpu_count()} cores.\n")
    print("| Memory | Per student | Class |\n|---|---|---|")
    rows = {
        "JupyterLab server": servers,
        "Kernel, after the lesson": end - servers,
        "Both, at the peak": peak,
    }
    for name, size in rows.items():
        print(f"| {name} | {size / students / MB:.0f} MB | {size / MB / 1000:.1f} GB |")


if __name__ == "__main__":
    main()
