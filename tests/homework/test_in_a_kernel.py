"""What only a real kernel shows: `check` there agrees with the grade, and can be interrupted."""

import nbformat
import pytest
from nbclient import NotebookClient

from support.grading import grade_paths, shared_runners
from support.homework import MASTERS

pytestmark = pytest.mark.slow

SETUP = """import numpy as np
from matplotlib.pyplot import show, xlabel
from helpers.homework import check"""
ANSWERS = {
    "mean_squared_miss": """def mean_squared_miss(y, predictions):
    return np.mean((y.astype(np.longdouble) - predictions) ** 2)""",
    "draw_choice": """def draw_choice(ax, degrees, errors, label):
    ax.plot(degrees, errors, label=label)
    ax.plot(degrees[errors.argmin()], errors.min(), "ko")
    ax.set(ylabel="J", yscale="log")
    ax.legend()
    show()
    xlabel("degree")""",
}
ENDLESS = """import _thread, threading
def three_parts(n, seed):
    threading.Timer(0.2, _thread.interrupt_main).start()
    while n > 0: seed += 1
check(three_parts)"""


@pytest.fixture(scope="module")
def notebook():
    code = [SETUP, *(f"{answer}\ncheck({name})" for name, answer in ANSWERS.items()), ENDLESS]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, code)))
    return NotebookClient(notebook, timeout=120, allow_errors=True).execute()


def test_check_and_the_grade_agree(notebook, tmp_path):
    path = tmp_path / "ada.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=notebook.cells[:-1]), path)
    (result,) = grade_paths(MASTERS["lab1"], [path], tmp_path / "out", shared_runners("trusting"))
    for name, cell in zip(ANSWERS, notebook.cells[1:], strict=False):
        printed, note = cell.outputs
        assert printed.text == f"{result.marks[name].message}\n"
        assert (note.data, note.metadata) == ({}, {f"checked {name}": f"{ANSWERS[name]}\n"})
        assert result.marks[name].points > 0


def test_an_interrupt_stops_the_notebook_and_shows_her_line_and_the_input(notebook):
    (error,) = notebook.cells[-1].outputs
    assert "\n".join(error.traceback).splitlines() == [
        "three_parts: stopped. Does a loop never end on this input?",
        "    n = 5",
        "    seed = 0",
        "It was at this line:",
        "    while n > 0: seed += 1",
    ]
