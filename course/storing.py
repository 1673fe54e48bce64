"""The stored form of a notebook: fully executed, and the same bytes on every run."""

import re
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from course import figures
from course.assignments import load_assignment, template_of
from course.copies import write_whole
from course.errors import CourseError
from course.saving import drop_widget_views
from course.templates import make_template

CELL_SECONDS = 120
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
# What editors and converters add. It varies from one machine to the next.
EDITOR_METADATA = {"jupytext", "widgets", "vscode", "celltoolbar"}
EDITOR_CELL_METADATA = {"execution", "collapsed", "scrolled", "jupyter", "lines_to_next_cell"}
TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def refresh_notebook(path: Path) -> dict[Path, list[str]]:
    """Re-execute a notebook, and a master's template too. Write nothing unless all of it ran.

    Returns each file written, with the faults found in its figures.
    """
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        raise CourseError(f"It cannot be read as a notebook: {error}") from error
    folder = path.resolve().parent
    stored = {path: _execute(notebook, folder)}
    if folder.name == "solutions":
        try:
            blank = make_template(notebook, load_assignment(path).name)
        except ValueError as error:
            raise CourseError(str(error)) from error
        template = template_of(path.resolve())
        template.parent.mkdir(exist_ok=True)
        stored[template] = _execute(blank, template.parent)
    for target, (text, _) in stored.items():
        write_whole(target, text.encode())
    return {target: faults for target, (_, faults) in stored.items()}


def _execute(notebook: NotebookNode, folder: Path) -> tuple[str, list[str]]:
    notebook.cells.append(new_code_cell(figures.REPORT))
    client = NotebookClient(
        notebook,
        kernel_name=KERNEL["name"],
        timeout=CELL_SECONDS,
        record_timing=False,
        # The log level hides the kernel's own start-up notices.
        extra_arguments=["--log-level=ERROR", f"--IPKernelApp.exec_lines={figures.WATCH}"],
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(folder)}},
    )
    try:
        client.execute()
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        raise CourseError(TERMINAL_COLOUR.sub("", str(error))) from error
    faults = "".join(output.get("text", "") for output in notebook.cells.pop().outputs)
    _tidy(notebook)
    return nbformat.writes(notebook) + "\n", faults.splitlines()


def _tidy(notebook: NotebookNode) -> None:
    for key in EDITOR_METADATA:
        notebook.metadata.pop(key, None)
    notebook.metadata.update(
        kernelspec=KERNEL, language_info={"name": "python", "pygments_lexer": "ipython3"}
    )
    notebook.nbformat_minor = 5
    for number, cell in enumerate(notebook.cells, start=1):
        cell.id = f"cell-{number:03}"
        for key in EDITOR_CELL_METADATA:
            cell.metadata.pop(key, None)
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise CourseError(f"Cell {number} wrote to stderr:\n{output.text}")
    drop_widget_views(notebook)
