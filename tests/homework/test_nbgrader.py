"""Stock nbgrader generates and grades the masters as they are."""

import copy
import os
import shutil
import subprocess
import sys

import nbformat
import pytest

from support.homework import ASSIGNMENTS, is_solution, master, template
from support.notebooks import NOTEBOOKS, cells

api = pytest.importorskip("nbgrader.api")

WARNING = '"""\n    np.log(np.zeros(1))\n'


def nbgrader(course, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    environment = os.environ | {"JUPYTER_PREFER_ENV_PATH": "1"}
    done = subprocess.run(command, cwd=course, env=environment, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode(errors="replace")


def hand_in(course, student, assignment, book):
    # The experiments carry no marks, and nbval runs them.
    setup = cells(book, "code")[0]
    book.cells = [cell for cell in book.cells if cell is setup or "nbgrader" in cell.metadata]
    folder = course / "submitted" / student / "homework"
    folder.mkdir(parents=True, exist_ok=True)
    nbformat.write(book, folder / f"{assignment.path.stem}.ipynb")


@pytest.mark.slow
def test_nbgrader_makes_our_templates_and_gives_the_right_marks(tmp_path):
    source = tmp_path / "source" / "homework"
    shutil.copytree(NOTEBOOKS / "solutions", source, ignore=shutil.ignore_patterns(".*"))
    nbgrader(tmp_path, "generate_assignment", "homework")

    for assignment in ASSIGNMENTS.values():
        path = tmp_path / "release" / "homework" / f"{assignment.path.stem}.ipynb"
        released, ours = nbformat.read(path, as_version=4), template(assignment)
        assert [cell.source.rstrip() for cell in released.cells] == [c.source for c in ours.cells]

        solved = copy.deepcopy(released)
        for cell, right in zip(solved.cells, master(assignment).cells, strict=True):
            if is_solution(cell):
                cell.source = right.source.replace('"""\n', WARNING, 1)
        hand_in(tmp_path, "solved", assignment, solved)
        hand_in(tmp_path, "blank", assignment, released)
    nbgrader(tmp_path, "autograde", "homework")

    with api.Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as gradebook:
        for assignment in ASSIGNMENTS.values():
            solved, blank = (
                gradebook.find_submission_notebook(assignment.path.stem, "homework", student)
                for student in ("solved", "blank")
            )
            possible = sum(exercise.points for exercise in assignment.exercises)
            assert (solved.code_score, solved.max_code_score, blank.score) == (
                possible,
                possible,
                0,
            )
            assert solved.max_written_score == sum(assignment.questions.values())
            assert solved.needs_manual_grade
            assert not blank.needs_manual_grade
