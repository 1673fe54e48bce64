"""The course's exercises, assignments and verdicts, for the tests of all three."""

import ast
import io
import linecache
from contextlib import redirect_stdout
from functools import cache

import numpy as np
import pytest

from course.assignments import course_masters, load_assignment, template_of
from helpers.homework import check
from helpers.homework.model import read_exercises
from helpers.homework.verdicts import AnswerKey
from support.notebooks import NOTEBOOKS, cells, read

MASTERS = course_masters()
ASSIGNMENTS = {name: load_assignment(path) for name, path in MASTERS.items()}
EXERCISE_FILES = {
    path.stem: read_exercises(path) for path in sorted(NOTEBOOKS.glob("exercises/[!_]*.py"))
}
EXERCISES = {each.name: each for exercises in EXERCISE_FILES.values() for each in exercises}
GRADED = {each.name: each for one in ASSIGNMENTS.values() for each in one.exercises}

every_assignment = pytest.mark.parametrize("assignment", ASSIGNMENTS.values(), ids=ASSIGNMENTS)
every_exercise = pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
every_graded_exercise = pytest.mark.parametrize("exercise", GRADED.values(), ids=GRADED)


def master(assignment):
    return read(MASTERS[assignment.name])


def template(assignment):
    return read(template_of(MASTERS[assignment.name]))


def is_solution(cell):
    return cell.metadata.get("nbgrader", {}).get("solution", False)


@cache
def answers(edition):
    """Return each graded function as the `master` or the `template` defines it."""
    functions = {}
    for assignment in ASSIGNMENTS.values():
        setup, *rest = cells(edition(assignment), "code")
        imports = [node for node in ast.parse(setup.source).body if not isinstance(node, ast.Expr)]
        namespace = {}
        exec(compile(ast.Module(imports, type_ignores=[]), assignment.name, "exec"), namespace)
        for cell in filter(is_solution, rest):
            exec(cell.source, namespace)
        functions |= {exercise.name: namespace[exercise.name] for exercise in assignment.exercises}
    return functions


@cache
def answer_key(name, seed=0):
    return AnswerKey(EXERCISES[name], seed)


def verdict(name, function, seed=0):
    key = answer_key(name, seed)
    return key.judge(key.outcomes(function))


def run_cell(code):
    """Run `code` as a notebook would, which keeps its source, and return its variables."""
    name = f"<cell {hash(code)}>"
    linecache.cache[name] = (len(code), None, f"{code}\n".splitlines(keepends=True), name)
    notebook = {"np": np, "check": check, "__name__": "__main__"}
    exec(compile(code, name, "exec"), notebook)
    return notebook


def told(code):
    with redirect_stdout(io.StringIO()) as printed:
        run_cell(code)
    return printed.getvalue()
