"""The stored form of a notebook: fully executed, and the same bytes on every run."""

import json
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
from course.edition.catalogues import translated, updated_catalogue
from course.edition.faults import output_faults
from course.edition.progress import to_do
from course.edition.sources import LANGUAGE, notebook_source, original_of
from course.errors import CourseError
from course.saving import drop_widget_views
from course.templates import make_template
from helpers.language import speaking

CELL_SECONDS = 120
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
# What editors and converters add. It varies from one machine to the next.
EDITOR_METADATA = {"jupytext", "widgets", "vscode", "celltoolbar"}
EDITOR_CELL_METADATA = {"execution", "collapsed", "scrolled", "jupyter", "lines_to_next_cell"}
TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def refresh_notebook(path: Path) -> dict[Path, list[str]]:
    """Re-execute a notebook, and a master's template too. Write nothing unless all of it ran.

    A notebook under zh/ is first made anew from its English and its catalogue.
    Returns each file written, with the faults found in its figures and its translation.
    """
    english = original_of(path) or path
    try:
        notebook = nbformat.reads(english.read_text(encoding="utf-8-sig"), as_version=4)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        raise CourseError(f"It cannot be read as a notebook: {error}") from error
    folder, language = path.resolve().parent, "en"
    if english != path:
        language, source = LANGUAGE, notebook_source(english)
        notebook = nbformat.reads(json.dumps(translated(source)), as_version=4)
        folder.mkdir(parents=True, exist_ok=True)
    stored = {path: _execute(notebook, folder)}
    if folder.name == "solutions":
        try:
            with speaking(language):
                blank = make_template(notebook, load_assignment(english).name)
        except ValueError as error:
            raise CourseError(str(error)) from error
        template = template_of(path.resolve())
        template.parent.mkdir(exist_ok=True)
        stored[template] = _execute(blank, template.parent)
    for target, (text, _) in stored.items():
        write_whole(target, text.encode())
    if english != path:
        if tasks := to_do(source, updated_catalogue(source)):
            stored[path][1].append(f"`course translate {path.stem}` lists {len(tasks)} texts")
        for target, (text, faults) in stored.items():
            original = original_of(target) or target
            faults += output_faults(json.loads(original.read_bytes()), json.loads(text))
    return {target: faults for target, (_, faults) in stored.items()}


def run_cells(notebook: NotebookNode, folder: Path) -> None:
    """Execute `notebook` in a new kernel, or raise `CourseError` at the first cell that fails."""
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


def _execute(notebook: NotebookNode, folder: Path) -> tuple[str, list[str]]:
    notebook.cells.append(new_code_cell(figures.REPORT))
    run_cells(notebook, folder)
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
