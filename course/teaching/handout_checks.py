"""What `course assign` makes sure of: the master works, and the handout gives nothing away."""

import ast
import copy
import re
from pathlib import Path

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from course.answers import written_answers
from course.assignments import Assignment
from course.errors import CourseError
from course.markers import ANSWER_LABEL, any_word_for
from course.notebooks import ANSWER_STUB, STUBS, Cell, Notebook
from course.running import run_cells
from helpers.language import tr

_LIKE_A_LABEL = re.compile(rf"^\W*{any_word_for('answer')}\W*\d", re.IGNORECASE | re.MULTILINE)
_NAME_THE_RIGHT = """\
import contextlib, helpers.homework
for _name in {names}:
    with contextlib.suppress(Exception):
        helpers.homework.require(globals()[_name])
        print(_name)"""


def confirm_handout(master: NotebookNode, handout: NotebookNode, assignment: Assignment) -> None:
    """Raise `CourseError` unless just the master is solved. Both are run in its folder."""
    folder = assignment.path.resolve().parent
    names = [exercise.name for exercise in assignment.exercises]
    blank = Notebook([Cell(cell.cell_type, cell.source) for cell in handout.cells])
    _confirm_blank_answers(blank, assignment)
    _confirm_stubs(blank, names)
    tests = ["from helpers.homework import require", *(f"require({name})" for name in names)]
    try:
        _run_with(master, "\n".join(tests), folder, allow_errors=False)
    except CourseError as error:
        raise CourseError(f"It must run, and its solutions must pass. {error}") from None
    if right := _run_with(handout, _NAME_THE_RIGHT.format(names=names), folder, allow_errors=True):
        raise CourseError(
            f"{right[0]} would pass `check` as it is handed out. "
            "Put its solution between BEGIN SOLUTION and END SOLUTION."
        )


def _confirm_blank_answers(handout: Notebook, assignment: Assignment) -> None:
    for number, cell in enumerate(handout.cells, start=1):
        labels = len(_LIKE_A_LABEL.findall(cell.source)) if cell.kind == "markdown" else 0
        counts = (labels, cell.source.count(tr(ANSWER_STUB)))
        if counts != ((1, 1) if ANSWER_LABEL.match(cell.source) else (0, 0)):
            raise CourseError(
                f"Cell {number} is not one question's answer. That begins with a label exactly "
                "like **Answer 1**, and has the rest between BEGIN SOLUTION and END SOLUTION."
            )
    for question, answer in written_answers(handout, assignment.questions, handout).items():
        if answer:
            raise CourseError(
                f"Question {question} would be handed out with this for an answer: "
                f"{answer.text[:60]!r}. Put it inside the solution's markers, into the question's "
                "cell, or under a heading of its own."
            )


def _confirm_stubs(handout: Notebook, names: list[str]) -> None:
    """A solution that calls a blank function does not pass `check`, and still gives itself away."""
    for cell in (cell for cell in handout.cells if set(Notebook([cell]).functions()) & set(names)):
        try:
            tree = ast.parse(TransformerManager().transform_cell(cell.source))
        except SyntaxError as error:
            raise CourseError(
                f"Without its solution, the cell with {error.text!r} is not Python. "
                "Indent BEGIN SOLUTION like the code below it."
            ) from None
        for node in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
            if node.name in names and STUBS["code"][-1] not in ast.unparse(node):
                raise CourseError(
                    f"{node.name} would be handed out with its solution. "
                    "Put its body between BEGIN SOLUTION and END SOLUTION."
                )


def _run_with(notebook: NotebookNode, code: str, folder: Path, allow_errors: bool) -> list[str]:
    """Run a copy of `notebook` and then `code`, and return the words that `code` printed."""
    notebook = copy.deepcopy(notebook)
    notebook.cells.append(last := new_code_cell(code))
    run_cells(notebook, folder, allow_errors=allow_errors)
    return "".join(output.get("text", "") for output in last.outputs).split()
