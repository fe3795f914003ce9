"""Run a lesson and save it with its outputs, in a form that reads well without a kernel."""

import hashlib
import tempfile
from collections import Counter
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from traitlets.config import Config

from course_utils.commands import CommandError, write_whole

WIDGET = "application/vnd.jupyter.widget-view+json"
# No version numbers, so that a lesson's file does not depend on who stored it.
KERNEL = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def store(path: Path) -> None:
    """Run the notebook and rewrite it. After an error or a warning the file stays as it was."""
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise CommandError(f"{path.name} is not a notebook. {error}") from None
    notebook.metadata.update(KERNEL)
    client = NotebookClient(
        notebook,
        record_timing=False,
        store_widget_state=False,
        force_raise_errors=True,
        config=Config(KernelManager=Config(transport_encryption="auto")),
    )
    with tempfile.TemporaryDirectory() as folder:
        try:
            client.execute(cwd=folder)
        except (CellExecutionError, DeadKernelError) as error:
            raise CommandError(f"{path.name} is not stored. {error}") from None
    tidy(notebook)
    if found := faults(notebook):
        raise CommandError("\n".join([f"{path.name} is not stored.", *found]))
    write_whole(path, nbformat.writes(notebook))


def tidy(notebook: NotebookNode) -> None:
    """Remove, in place, all that would differ between two runs or that needs a live kernel."""
    notebook.nbformat_minor = 5
    notebook.metadata.update(KERNEL)
    notebook.metadata.pop("widgets", None)
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        seen[cell.source] += 1
        cell.id = hashlib.sha256(f"{seen[cell.source]} {cell.source}".encode()).hexdigest()[:8]
        for key in ("execution", "trusted"):
            cell.metadata.pop(key, None)
        if cell.cell_type == "code":
            cell.outputs = lasting_outputs(cell.outputs)


def lasting_outputs(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """The outputs that are worth keeping once the kernel has gone.

    A widget leaves the picture or HTML that came with it; one with neither, such as a progress
    bar, leaves nothing. Printed text is joined up, since timing decides where the kernel cuts it.
    """
    kept: list[NotebookNode] = []
    for output in map(nbformat.from_dict, outputs):
        data = output.get("data", {})
        if data.pop(WIDGET, None) and set(data) <= {"text/plain"}:
            continue
        if output.output_type == "stream" and kept and kept[-1].get("name") == output.name:
            kept[-1].text += output.text
        else:
            kept.append(output)
    return kept


def faults(notebook: NotebookNode) -> list[str]:
    """What makes a notebook that has run unfit to store."""
    found = []
    for cell in notebook.cells:
        outputs = cell.get("outputs", [])
        where = f"Cell [{cell.get('execution_count')}]"
        found += [
            f"{where} wrote to stderr:\n{output.text}"
            for output in outputs
            if output.get("name") == "stderr"
        ]
        pictured = any("image/png" in output.get("data", {}) for output in outputs)
        if "explorer" in cell.metadata.get("tags", []) and not pictured:
            found.append(f"{where} is tagged 'explorer' but leaves no picture for a reader.")
    return found
