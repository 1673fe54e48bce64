"""The stored form of a notebook: fully executed, and the same bytes on every run."""

import json
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from course.assignments import PROJECT, PROJECT_LESSON, load_assignment, template_of
from course.authoring import figures
from course.authoring.changes import note_run, reuse_outputs
from course.authoring.project import make_project
from course.authoring.prose_numbers import stale_numbers
from course.authoring.translation.faults import output_faults
from course.authoring.translation.po_files import translated
from course.authoring.translation.sources import NOTEBOOKS, notebook_source, original_of
from course.errors import CourseError
from course.files import write_whole
from course.handouts import make_template
from course.running import KERNEL, run_cells
from course.studying.on_save import drop_widget_views
from helpers.language import ORIGINAL, speaking

# What editors and converters add. It varies from one machine to the next.
EDITOR_METADATA = {"jupytext", "widgets", "vscode", "celltoolbar"}
EDITOR_CELL_METADATA = {"execution", "collapsed", "scrolled", "jupyter", "lines_to_next_cell"}


def refresh_notebook(path: Path, always_run: bool) -> dict[Path, list[str]]:
    """Bring a notebook up to date, and what is made from it. Write nothing unless all ran.

    A translation is first made anew from its English and its .po file. Returns each file that was
    run or changed, or that has faults in its figures, its numbers or its translation.
    """
    english, language = original_of(path)
    if english.resolve() == NOTEBOOKS / f"{PROJECT}.ipynb":
        return _refresh_project(path, language)
    if english.resolve().parent in (NOTEBOOKS / "labs", NOTEBOOKS / "homework"):  # a template
        return refresh_notebook(path.resolve().parents[1] / "solutions" / path.name, always_run)
    notebook = _read(english)
    if language != ORIGINAL:
        notebook = nbformat.reads(json.dumps(translated(notebook_source(english, language))), 4)
    wanted = {path: notebook}
    if path.resolve().parent.name == "solutions":
        try:
            with speaking(language):
                blank = make_template(notebook, load_assignment(english).name)
        except ValueError as error:
            raise CourseError(str(error)) from error
        wanted[template_of(path.resolve())] = blank

    runs, faults = set(), {target: list[str]() for target in wanted}
    for target, notebook in wanted.items():
        before = _read(target) if target.exists() else None
        if always_run or not before or not reuse_outputs(target, notebook, before):
            faults[target] += _execute(notebook, target.resolve().parent)
            runs.add(target)
        _tidy(notebook)
        if language == ORIGINAL:
            faults[target] += [f"cell {n} says {it}" for n, it in stale_numbers(notebook, before)]
        else:
            faults[target] += output_faults(_read(original_of(target)[0]), notebook)

    for target, notebook in wanted.items():
        if not (_store(target, notebook) or target in runs or faults[target]):
            del faults[target]
        if not faults.get(target):  # or the next run would not look at its figures again
            note_run(target, notebook)
    if english.resolve() == NOTEBOOKS / PROJECT_LESSON:
        faults |= _refresh_project(path.with_stem(PROJECT), language)
    return faults


def _refresh_project(path: Path, language: str) -> dict[Path, list[str]]:
    _tidy(project := make_project(language))
    return {path: []} if _store(path, project) else {}


def _store(path: Path, notebook: NotebookNode) -> bool:
    """Write a notebook unless it is stored just so, and tell whether it was written."""
    content = (nbformat.writes(notebook) + "\n").encode()
    if is_new := not path.exists() or path.read_bytes() != content:
        write_whole(path, content)
    return is_new


def _read(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        raise CourseError(f"It cannot be read as a notebook: {error}") from error


def _execute(notebook: NotebookNode, folder: Path) -> list[str]:
    folder.mkdir(parents=True, exist_ok=True)
    notebook.cells.append(new_code_cell(figures.REPORT))
    run_cells(notebook, folder, first=[figures.WATCH])
    return "".join(output.get("text", "") for output in notebook.cells.pop().outputs).splitlines()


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
        if cell.cell_type == "code":  # what `check` notes for `course progress` shows nothing
            cell.outputs = [output for output in cell.outputs if output.get("data") != {}]
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise CourseError(f"Cell {number} wrote to stderr:\n{output.text}")
    drop_widget_views(notebook)
