"""Stock nbgrader generates and grades the masters as they are.

It runs one lab and one homework. Of the others, it marks the outputs that nbval has confirmed, and
test_exercises.py shows that each hidden test fails a blank answer.
"""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest

from support.homework import ASSIGNMENTS, every_assignment, is_solution, master, template
from support.notebooks import NOTEBOOKS, cells

pytestmark = pytest.mark.slow

RUN = [ASSIGNMENTS["lab1"], ASSIGNMENTS["hw4"]]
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


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    pytest.importorskip("nbgrader")
    folder = tmp_path_factory.mktemp("nbgrader")
    source = folder / "source" / "homework"
    shutil.copytree(NOTEBOOKS / "solutions", source, ignore=shutil.ignore_patterns(".*"))
    nbgrader(folder, "generate_assignment", "homework")
    return folder


def gradebook_of(course):
    from nbgrader.api import Gradebook  # slow to import, so not while tests are collected

    return Gradebook(f"sqlite:///{course / 'gradebook.db'}")


def released(course, assignment):
    return nbformat.read(course / "release" / "homework" / assignment.path.name, as_version=4)


def possible(assignment):
    return sum(exercise.points for exercise in assignment.exercises)


@every_assignment
def test_nbgrader_makes_our_template_and_gives_the_master_its_points(course, assignment):
    from nbgrader.utils import determine_grade, is_grade

    theirs, ours = released(course, assignment), template(assignment)
    assert [cell.source.rstrip() for cell in theirs.cells] == [cell.source for cell in ours.cells]
    with gradebook_of(course) as gradebook:
        notebook = gradebook.find_notebook(assignment.path.stem, "homework")
        assert notebook.max_code_score == possible(assignment)
        assert notebook.max_written_score == sum(assignment.questions.values())
    tests = filter(is_grade, cells(master(assignment), "code"))
    assert sum(determine_grade(cell)[0] for cell in tests) == possible(assignment)


def test_nbgrader_gives_right_answers_that_warn_everything_and_blank_ones_nothing(course):
    for assignment in RUN:
        solved = released(course, assignment)
        for cell, right in zip(solved.cells, master(assignment).cells, strict=True):
            if is_solution(cell):
                cell.source = right.source.replace('"""\n', WARNING, 1)
        hand_in(course, "solved", assignment, solved)
        hand_in(course, "blank", assignment, released(course, assignment))
    nbgrader(course, "autograde", "homework")

    with gradebook_of(course) as gradebook:
        for assignment in RUN:
            solved, blank = (
                gradebook.find_submission_notebook(assignment.path.stem, "homework", student)
                for student in ("solved", "blank")
            )
            assert (solved.code_score, blank.score) == (possible(assignment), 0)
            assert solved.needs_manual_grade
            assert not blank.needs_manual_grade
